"""Recall of planted pathways, with whole libraries and with genes hidden from the library."""

from pathlib import Path

import numpy as np

from arise_core import analyze
from arise_core.knowledge.library import LIBRARIES, load_library
from benchmarks.cases import called, planted_list, with_hidden_genes
from benchmarks.summary import estimate, in_parallel

LISTS = 40
# A strong signal is found from a quarter of a set, so hiding genes shows only with a weak one.
WEAK_SHARES = (0.1, 0.15, 0.25)


def _one(case: tuple[str, str | float, float, int]) -> tuple[float, ...]:
    key, oracle, share, seed = case
    genes, planted = planted_list(load_library(key), seed, share=share)
    setup = (key, oracle) if isinstance(oracle, str) else with_hidden_genes(key, oracle)
    run = analyze(genes, *setup, seed=seed)
    ours, results = set(called(run)), run.results
    classical = set(results.loc[results["q_classical"] < 0.05, "pathway"])
    return (
        len(ours & planted) / len(planted),
        len(ours),
        len(ours - planted) / max(len(ours), 1),
        len(classical & planted) / len(planted),
        len(classical),
        len(classical - planted) / max(len(classical), 1),
        results.loc[results["pathway"].isin(planted), "status"].isin(["enriched", "covered"]).sum()
        / len(planted),
    )


def _row(key: str, oracle: str | float, share: float) -> dict:
    figures = np.array(in_parallel(_one, [(key, oracle, share, seed) for seed in range(LISTS)])).T
    return {
        "Recall": estimate(figures[0]),
        "With covered": f"{figures[6].mean():.2f}",
        "Calls": f"{figures[1].mean():.1f}",
        "Not planted": f"{figures[2].mean():.0%}",
        "Classical: recall": estimate(figures[3]),
        "Classical: calls": f"{figures[4].mean():.1f}",
        "Classical: not planted": f"{figures[5].mean():.0%}",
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
