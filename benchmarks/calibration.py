"""How often a list with no pathway behind it gets any call."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from arise_core import analyze, start
from benchmarks.cases import (
    FOUR,
    Table,
    biased_list,
    called,
    genes_of,
    random_list,
    tables,
    with_favourites,
    with_hidden_genes,
)
from benchmarks.summary import in_parallel, share

BIASED_LISTS = 150
# The library, the oracle, the number of lists, and the arguments of `analyze`.
SETUPS = [
    ("Hallmark", "Offline", 1000, lambda: ("hallmark", "offline")),
    (
        "Hallmark",
        "Simulated, three favourite answers",
        300,
        lambda: ("hallmark", with_favourites("hallmark")),
    ),
    ("Hallmark", "Simulated, knows the hidden 3/4", 200, lambda: with_hidden_genes("hallmark", 0.25)),
    ("Hallmark", "Simulated, names only", 100, lambda: with_hidden_genes("hallmark", 0)),
    ("Reactome", "Offline", 200, lambda: ("reactome", "offline")),
    ("The four pathway libraries", "Offline", 100, lambda: (FOUR, "offline")),
]


def _outcome(case: tuple[int, int]) -> tuple[bool, bool]:
    """Any call, and any significant pathway. Half the lists run in batches, as a model's do."""
    setup, seed = case
    run = analyze(random_list(seed), *SETUPS[setup][3](), seed=seed, batch_size=16 if seed % 4 < 2 else 1)
    return bool(called(run)), bool(run.tally.significant.any())


def _biased(case: tuple[float, int]) -> list[bool]:
    """Offline, a list gets a call exactly when something is selected."""
    genes = biased_list(case[1], case[0])
    bare = replace(genes, table=genes.table.drop(columns="expression"))
    runs = start(genes).run, start(bare).run, start(genes, matched=False).run
    return [bool(run.selected) for run in runs]


def _beside_a_real_side(case: tuple[Table, str, str | list[str]]) -> tuple[bool, bool]:
    """One side of a real table is kept, and all other names are shuffled. Is anything found on the other?"""
    table, kept, library = case
    genes = genes_of(table)
    names = np.array(genes.background, dtype=object)
    others = ~(genes.table["chosen"] & (genes.table["direction"] == kept)).to_numpy(dtype=bool)
    names[others] = np.random.default_rng(len(names)).permutation(names[others])
    run = start(replace(genes, table=genes.table.assign(gene=names)), library).run
    is_noise = run.tally.side == run.study.side_index.get("down" if kept == "up" else "up", -1)
    selected = [run.study.family.index[pathway] for pathway in run.selected]
    return bool(is_noise[selected].any()), bool((is_noise & run.tally.significant).any())


def measure(shared: Path) -> dict:
    random, biased = [], []
    for setup, (library, oracle, lists, _) in enumerate(SETUPS):
        calls, passes = zip(*in_parallel(_outcome, [(setup, seed) for seed in range(lists)]), strict=True)
        found = {"Any call": share(calls), "Any q ≤ 0.05": share(passes)}
        random.append({"Library": library, "Oracle": oracle, "Lists": lists} | found)
    for bias, power in {"in proportion to its percentile": 1, "as its percentile cubed": 3}.items():
        found = zip(*in_parallel(_biased, [(power, seed) for seed in range(BIASED_LISTS)]), strict=True)
        ways = ("With the table's expression", "With no expression column", "Matching off")
        biased.append({"A gene is listed": bias} | dict(zip(ways, map(share, found), strict=True)))
    one_side = []
    for title, library in (("Hallmark", "hallmark"), ("The four pathway libraries", FOUR)):
        cases = [
            (table, kept, library) for table in tables(shared, "perturbation") for kept in ("up", "down")
        ]
        calls, passes = zip(*in_parallel(_beside_a_real_side, cases), strict=True)
        found = {"A call on the random side": share(calls), "A q ≤ 0.05 there": share(passes)}
        one_side.append({"Library": title, "Lists": len(cases)} | found)
    return {"random": random, "biased": biased, "one_side": one_side}
