"""Whether another seed gives the same calls."""

from pathlib import Path

from arise_core import analyze
from arise_core.genesets.library import LIBRARIES
from benchmarks.cases import Table, called, genes_of, tables
from benchmarks.summary import estimate, in_parallel

# Every table for Hallmark, and an even sample for the slower libraries.
EVERY = {("hallmark", "offline"): 1} | {(key, "offline"): 8 for key in LIBRARIES if key != "hallmark"}
EVERY[("hallmark", "simulated")] = 1


def _agreement(case: tuple[Table, str, str]) -> float:
    table, key, oracle = case
    first, other = (set(called(analyze(genes_of(table), key, oracle, seed=seed))) for seed in range(2))
    return len(first & other) / len(first | other) if first | other else 1.0


def measure(shared: Path) -> dict:
    rows = []
    for (key, oracle), step in EVERY.items():
        found = in_parallel(
            _agreement, [(table, key, oracle) for table in tables(shared, "perturbation")[::step]]
        )
        same = {"Identical calls": f"{found.count(1)} of {len(found)}", "Agreement": estimate(found)}
        rows.append({"Library": LIBRARIES[key], "Oracle": oracle} | same)
    return {"seeds": rows}
