"""Recall of planted pathways, with whole libraries and with genes hidden from the library."""

from pathlib import Path

import pandas as pd

from arise_core import analyze
from arise_core.genesets.library import LIBRARIES, load_library
from benchmarks.cases import called, planted_list, with_hidden_genes
from benchmarks.summary import estimate, in_parallel

LISTS = 40
# A strong signal is found from a quarter of a set, so hiding genes shows only with a weak one.
WEAK_SHARES = (0.1, 0.15)


def _one(case: tuple[str, str | float, float, int]) -> dict[str, float]:
    key, oracle, share, seed = case
    library = load_library(key)
    genes, planted = planted_list(library, seed, share=share)
    setup = (key, oracle) if isinstance(oracle, str) else with_hidden_genes(key, oracle)
    run = analyze(genes, *setup, seed=seed)
    ours, results = set(called(run)), run.results.set_index("pathway")
    classical = set(results.index[results["q_classical"] < 0.05])
    alternatives = {other for pathway in ours for other in results.loc[pathway, "alternatives"]}
    signal = {gene for gene_set in library.sets if gene_set.id in planted for gene in gene_set.genes}
    from_noise = sum(2 * len(signal.intersection(held)) < len(held) for held in results["genes"][list(ours)])
    return {
        "recall": len(ours & planted) / len(planted),
        "with_alternatives": len((ours | alternatives) & planted) / len(planted),
        "calls": len(ours),
        "not_planted": len(ours - planted) / max(len(ours), 1),
        "from_noise": from_noise / max(len(ours), 1),
        "classical_recall": len(classical & planted) / len(planted),
        "classical_calls": len(classical),
    }


def _row(key: str, oracle: str | float, share: float) -> dict:
    lists = pd.DataFrame(in_parallel(_one, [(key, oracle, share, seed) for seed in range(LISTS)]))
    mean = lists.mean()
    return {
        "Recall": estimate(lists["recall"]),
        "With alternatives": f"{mean['with_alternatives']:.2f}",
        "Calls": f"{mean['calls']:.1f}",
        "Not planted": f"{mean['not_planted']:.0%}",
        "From noise": f"{mean['from_noise']:.0%}",
        "Classical: recall": estimate(lists["classical_recall"]),
        "Classical: calls": f"{mean['classical_calls']:.1f}",
    }


def measure(shared: Path) -> dict:
    return {
        "whole": [
            {"Library": LIBRARIES[key], "Oracle": oracle} | _row(key, oracle, 0.4)
            for key in ("reactome", "gobp")
            for oracle in ("offline", "simulated")
        ],
        "hidden": [
            {"The library has": has, "Genes planted": f"{share:.0%}"} | _row("hallmark", kept, share)
            for has, kept in {"a quarter of each set": 0.25, "names only": 0}.items()
            for share in WEAK_SHARES
        ],
    }
