"""The rows of a comparison: the calls of all its contrasts, twins as one row, related rows together."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.genesets.cell_types import CELL_TYPES


class Row(NamedTuple):
    pathway: str
    # For each contrast with a call in this row, the pathway that it called: the row's own, or a twin.
    called: dict[str, str]


def merge_twins(results: Mapping[str, pd.DataFrame]) -> list[Row]:
    """`results` are each contrast's significant rows, indexed by pathway."""
    callers: dict[str, dict[str, float]] = {}
    stands_for: dict[tuple[str, str], set[str]] = {}
    for contrast, table in results.items():
        for call in table[table["status"] == "enriched"].itertuples():
            callers.setdefault(call.Index, {})[contrast] = call.p_list
            covered = table.index[(table["covered_by"] == call.Index) & (table["side"] == call.side)]
            # Each cell type is an answer of its own, however many markers it shares with another.
            stands_for[contrast, call.Index] = set() if call.library == CELL_TYPES else set(covered)

    def replaces(call: str, other: str) -> bool:
        return all(other in stands_for[contrast, call] for contrast in callers[call])

    rows: dict[str, Row] = {}
    for call in sorted(callers, key=lambda call: (-len(callers[call]), min(callers[call].values()), call)):
        twins = (
            row
            for kept, row in rows.items()
            if replaces(call, kept) and replaces(kept, call) and row.called.keys().isdisjoint(callers[call])
        )
        row = next(twins, None) or rows.setdefault(call, Row(call, {}))
        row.called.update(dict.fromkeys(callers[call], call))
    return list(rows.values())


def related_order(scores: NDArray[np.float64], sets: csr_array) -> list[int]:
    """Rows that share genes, or rise and fall together, become neighbours. Early contrasts' rows come first.

    `scores` is rows by contrasts, and `sets` rows by genes.
    """
    from scipy.cluster.hierarchy import linkage

    if len(scores) < 2:
        return list(range(len(scores)))
    profiles = scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-12)
    shared = (sets @ sets.T).toarray()
    sizes = np.maximum(shared.diagonal(), 1)
    distances = np.maximum(1 - profiles @ profiles.T, 0) + 0.5 * (1 - shared / np.minimum.outer(sizes, sizes))
    peaks, strengths = abs(scores).argmax(axis=1), abs(scores).max(axis=1)
    is_down = scores[np.arange(len(scores)), peaks] < 0
    groups = [[row] for row in range(len(scores))]
    for first, second in linkage(distances[np.triu_indices(len(scores), 1)], "average")[:, :2].astype(int):
        early, late = sorted(
            (groups[first], groups[second]),
            key=lambda rows: (round(is_down[rows].mean()), round(peaks[rows].mean()), -strengths[rows].max()),
        )
        groups.append(early + late)
    return groups[-1]
