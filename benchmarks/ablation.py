"""What each part of the method adds, with a simulated model that misses, invents and has favourites."""

from functools import cache
from pathlib import Path

import numpy as np

from arise_core import analyze
from arise_core.genesets.library import load_library
from arise_core.oracles.simulated import Simulation
from arise_core.settings import Settings
from benchmarks.cases import (
    called,
    genes_of,
    planted_list,
    random_list,
    tables,
    with_favourites,
    with_hidden_genes,
)
from benchmarks.summary import estimate, in_parallel

PLANTED_LISTS = 15
RANDOM_LISTS = 20
BUDGET = 20


def _without_atom(place: int) -> dict:
    return {"atom_weights": tuple(w * (n != place) for n, w in enumerate(Settings().atom_weights))}


VARIANTS = {
    "ARISE": {},
    "No counterfactual atom": _without_atom(0),
    "No cohesion atom": _without_atom(1),
    "No round-trip atom": _without_atom(2),
    "No grounding atom": _without_atom(3),
    "Raw Jaccard atoms": {"scale_atoms": False},
    "No warm start": {"warm_start": False},
    "Loss as printed": {"loss": "printed"},
    "Posterior as the null": {"null": "posterior"},
    "No matching": {"matched": False},
    "Weights by fifths": {"gene_weights": "fifths"},
    "No list test": {"list_check": False},
    "No corpus prior": {"priors": None},
    "No online updates": {"online_updates": False},
    "Closed-world similarity": {"similarity": "closed"},
    "No prior at all (names only)": {"priors": None},
    "As published": {"method": "paper"},
}


@cache
def _faulty_model() -> Simulation:
    """It also mixes up every fifth pathway with the next, which only the library can reveal."""
    sets = load_library("hallmark").sets
    knowledge = {gene_set.id: gene_set.genes for gene_set in sets}
    for confused, other in zip(sets[::5], sets[1::5], strict=True):
        knowledge[confused.id] += other.genes
    faults = {"misses": 0.1, "inventions": 0.2, "reverse_errors": 0.2, "knowledge": knowledge}
    return with_favourites("hallmark").model_copy(update=faults)


def _run(genes, variant: str, seed: int, **options):
    names_only = "names only" in variant
    library = with_hidden_genes("hallmark", 0)[0] if names_only else "hallmark"
    return analyze(
        genes, library, _faulty_model(), seed=seed, extend_sets=names_only, **VARIANTS[variant], **options
    )


def _row(case: tuple[str, Path]) -> dict:
    variant, shared = case
    recalls, runs = [], []
    for seed in range(PLANTED_LISTS):
        genes, planted = planted_list(load_library("hallmark"), seed, share=0.2)
        runs.append(_run(genes, variant, seed))
        recalls.append(len(planted.intersection(called(runs[-1]))) / len(planted))
    real = tables(shared, "perturbation")[::2]
    real_runs = [_run(genes_of(table), variant, seed, rounds=BUDGET) for seed, table in enumerate(real)]
    early = [len(called(run)) for run in real_runs]
    false = sum(bool(called(_run(random_list(seed), variant, seed))) for seed in range(RANDOM_LISTS))
    return {
        "Variant": variant,
        "Planted recall": estimate(recalls),
        "Rounds": f"{np.median([len(run.rounds) for run in runs]):.0f}",
        f"Real tables: calls by round {BUDGET}": estimate(early, 1, groups=[table.study for table in real]),
        "Random lists called": f"{false} of {RANDOM_LISTS}",
    }


def measure(shared: Path) -> dict:
    return {"parts": in_parallel(_row, [(variant, shared) for variant in VARIANTS])}
