"""Whether another seed gives the same leading calls."""

from pathlib import Path

import numpy as np

from arise_core import analyze
from arise_core.genesets.library import LIBRARIES
from benchmarks.cases import Table, genes_of, tables
from benchmarks.summary import estimate, in_parallel

# Every table for Hallmark, and an even sample for the slower libraries.
EVERY = {
    ("hallmark", "offline"): 1,
    ("hallmark", "simulated"): 1,
    ("reactome", "offline"): 2,
    ("gobp", "offline"): 4,
}


def _agreement(case: tuple[Table, str, str]) -> float:
    table, key, oracle = case
    leading = []
    for seed in range(3):
        results = analyze(genes_of(table), key, oracle, seed=seed).results
        leading.append(set(results.loc[results["status"] == "enriched", "pathway"].head(10)))
    first, *others = leading
    return np.mean(
        [len(first & other) / max(len(first), len(other)) if first | other else 1 for other in others]
    )


def measure(shared: Path) -> dict:
    rows = []
    for (key, oracle), step in EVERY.items():
        cases = [(table, key, oracle) for table in tables(shared, "perturbation")[::step]]
        agreement = estimate(in_parallel(_agreement, cases))
        rows.append(
            {"Library": LIBRARIES[key], "Oracle": oracle, "Tables": len(cases), "Agreement": agreement}
        )
    return {"seeds": rows}
