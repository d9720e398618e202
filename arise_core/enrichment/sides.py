"""The list's sides (up, down, both), and check 3 across them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from arise_core.inputs.gene_list import GeneList
from arise_core.stats.list_check import ListNull, rank_weights
from arise_core.stats.ranking import inflate, variance_inflation

SideName = Literal["up", "down", "both", "all"]


@dataclass(frozen=True, eq=False)
class Side:
    """Genes by their position in the background, strongest first."""

    name: SideName
    genes: NDArray[np.intp]
    weights: NDArray[np.int64]
    background: int

    @cached_property
    def gene_weights(self) -> NDArray[np.float64]:
        """A weight for every background gene, 0 for those not on this side."""
        weights = np.zeros(self.background)
        weights[self.genes] = self.weights
        return weights

    @cached_property
    def null(self) -> ListNull:
        return ListNull(self.weights, self.background)

    def p_values(self, sets: csr_array) -> NDArray[np.float64]:
        return self.null.p_values(sets @ self.gene_weights, np.diff(sets.indptr))


class ListCheck(NamedTuple):
    p: NDArray[np.float64]
    side: NDArray[np.intp]


def make_sides(genes: GeneList) -> tuple[Side, ...]:
    """Up, down and both, leaving out any that is empty or repeats another. The last holds the whole list."""
    chosen = genes.table["chosen"].to_numpy(dtype=bool)
    ranks = genes.table["rank"].to_numpy()
    up, down = (chosen & (genes.table["direction"] == way).to_numpy(dtype=bool) for way in ("up", "down"))
    masks: dict[SideName, NDArray[np.bool_]] = {"up": up, "down": down}
    if chosen.sum() > max(up.sum(), down.sum()):
        masks["both" if up.any() or down.any() else "all"] = chosen
    return tuple(
        Side(name, np.flatnonzero(mask), rank_weights(ranks[mask]), len(chosen))
        for name, mask in masks.items()
        if mask.any()
    )


def check_list(sides: tuple[Side, ...], sets: csr_array, correlations: ArrayLike = 0.0) -> ListCheck:
    """Each set's best side, and that side's p-value times the number of sides.

    With no `correlations` between a set's genes, the p-value is exact.
    """
    p = np.array([side.p_values(sets) for side in sides])
    best = inflate(p.min(axis=0), variance_inflation(correlations, np.diff(sets.indptr)))
    return ListCheck(np.minimum(1.0, len(sides) * best), p.argmin(axis=0))


def classical_test(whole_list: Side, sets: csr_array) -> NDArray[np.float64]:
    """The usual over-representation test: one pooled list, every gene alike."""
    equal = np.ones(len(whole_list.genes), dtype=np.int64)
    return Side("all", whole_list.genes, equal, whole_list.background).p_values(sets)
