"""Where GSEApy ranks the known pathway in the same experiments. It takes a quarter of an hour."""

from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.cases import Table, genes_of, library_of, tables
from benchmarks.ranking import score_targets
from benchmarks.summary import estimate, in_parallel


def _one(table: Table) -> tuple[int, bool, int]:
    return score_targets(peers.prerank(genes_of(table).table, library_of(table.library), threads=1), table)


def measure(shared: Path) -> dict:
    cases = tables(shared, "perturbation", "disease")
    ranks, hit, calls = np.array(in_parallel(_one, cases)).T
    studies, disease = np.array([t.study for t in cases]), np.array([t.kind == "disease" for t in cases])
    row = {
        "Method": "GSEApy prerank",
        "Perturbation: mean reciprocal rank": estimate(1 / ranks[~disease], groups=studies[~disease]),
        "Target called": f"{hit[~disease].sum()} of {(~disease).sum()}",
        "Median calls": f"{np.median(calls[~disease]):g}",
        "Disease: median rank": estimate(ranks[disease], 1, np.median, studies[disease]),
    }
    return {"targets": [row]}
