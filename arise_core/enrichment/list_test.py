"""The list test: does the list hold more of a pathway than a random list of similar genes does?"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from arise_core.enrichment.sides import Side
from arise_core.inputs.gene_list import GeneList
from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.matched_null import MatchedNull
from arise_core.stats.ranking import inflate, variance_inflation


def coexpression_allowance(genes: GeneList, share: float) -> float:
    """`share` when genes that failed their own test were chosen, as those may be co-expressed noise."""
    return share if genes.exploratory and genes.table[["p", "padj"]].notna().to_numpy().any() else 0.0


class BestSides(NamedTuple):
    """For each set, the side on which it is reported, and that side's p-value times the number of sides."""

    p: NDArray[np.float64]
    side: NDArray[np.intp]


class Overlaps(NamedTuple):
    """Some gene sets laid over one side of the list."""

    null: MatchedNull
    # Each set's summed weights, and its genes in each stratum.
    scores: NDArray[np.int64]
    members: NDArray[np.int64]
    # How many times more each sum varies than one of independent genes.
    inflation: NDArray[np.float64]

    def p_values(self, which: NDArray[np.intp] | slice = slice(None)) -> NDArray[np.float64]:
        return inflate(self.null.p_values(self.scores[which], self.members[which]), self.inflation[which])

    def log_bounds(self) -> NDArray[np.float64]:
        """Quick upper bounds on log p, for ranking many sets."""
        return self.null.log_bounds(self.scores, self.members) / self.inflation


@dataclass(frozen=True, eq=False)
class ListTest:
    """`aside` marks the genes that are left out of both the list and the background."""

    sides: tuple[Side, ...]
    strata: NDArray[np.intp]
    aside: NDArray[np.bool_]

    @classmethod
    def of(cls, sides: tuple[Side, ...], strata: NDArray[np.intp]) -> "ListTest":
        return cls(sides, strata, np.zeros(len(strata), dtype=bool))

    def without(self, genes: NDArray[np.intp]) -> "ListTest":
        aside = self.aside.copy()
        aside[genes] = True
        return replace(self, aside=aside)

    @property
    def unmatched(self) -> "ListTest":
        return replace(self, strata=np.zeros_like(self.strata))

    @cached_property
    def side_index(self) -> dict[str, int]:
        return {side.name: number for number, side in enumerate(self.sides)}

    def weight_counts(self, side: int) -> NDArray[np.int64]:
        """The genes that remain, as a table [stratum, weight]."""
        listed, width = self.sides[side], int(self.sides[side].weights.max()) + 1
        cells = (self.strata[listed.genes] * width + listed.weights)[~self.aside[listed.genes]]
        counts = np.bincount(cells, minlength=len(self._stratum_sizes) * width).reshape(-1, width)
        counts[:, 0] = self._stratum_sizes - counts.sum(axis=1)
        return counts

    @cached_property
    def _stratum_sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.strata[~self.aside], minlength=self.strata.max() + 1)

    def chances(self, side: int) -> NDArray[np.float64]:
        """Each gene's chance of being on a random list like this side."""
        counts = self.weight_counts(side)
        return (counts[:, 1:].sum(axis=1) / np.maximum(counts.sum(axis=1), 1))[self.strata] * ~self.aside

    def usual_weights(self, side: int) -> NDArray[np.float64]:
        """Each gene's mean weight on a random list like this side."""
        counts = self.weight_counts(side)
        means = counts @ np.arange(counts.shape[1]) / np.maximum(counts.sum(axis=1), 1)
        return means[self.strata] * ~self.aside

    def overlaps(self, side: int, sets: csr_array, correlations: ArrayLike = 0.0) -> Overlaps:
        """With no `correlations` between a set's genes, the p-values are exact."""
        counts, weights = self.weight_counts(side), self.sides[side].gene_weights
        owner = np.repeat(np.arange(sets.shape[0]), np.diff(sets.indptr))
        kept = ~self.aside[sets.indices]
        owner, genes, total = owner[kept], sets.indices[kept], sets.shape[0]
        members = np.bincount(owner * len(counts) + self.strata[genes], minlength=total * len(counts))
        members, held = members.reshape(total, len(counts)), weights[genes]
        return Overlaps(
            null=MatchedNull(counts),
            scores=np.bincount(owner, held, total).astype(np.int64),
            members=members,
            inflation=variance_inflation(correlations, members.sum(axis=1)),
        )

    def best_sides(self, sets: csr_array, correlations: ArrayLike, alpha: float, tests: int) -> BestSides:
        """Up or down, whichever is stronger. "Both" is for a set that is significant on neither alone.

        `tests` is the size of the family that the correction runs over.
        """
        one_way, tests = len(self.sides) - ("both" in self.side_index), max(tests, 1)
        by_side = np.array([self.overlaps(side, sets, correlations).p_values() for side in range(one_way)])
        p, side = np.minimum(1.0, len(self.sides) * by_side.min(axis=0)), by_side.argmin(axis=0)
        if one_way < len(self.sides):
            # Those that pass any correction need no pooled test.
            weak, pooled = np.flatnonzero(p > alpha / tests), np.ones(len(p))
            pooled[weak] = len(self.sides) * self.overlaps(one_way, sets, correlations).p_values(weak)
            best = np.minimum(p, pooled)
            significant = int((benjamini_hochberg(best, tests) <= alpha).sum())
            is_pooled = (pooled < p) & (p > alpha * max(significant, 1) / tests)
            p, side = np.where(is_pooled, pooled, p), np.where(is_pooled, one_way, side)
        return BestSides(p, side)

    def classical(self, sets: csr_array) -> NDArray[np.float64]:
        """The usual over-representation test: one pooled list, every gene alike."""
        whole = replace(self.sides[-1], weights=np.ones_like(self.sides[-1].weights))
        return replace(self.unmatched, sides=(whole,)).overlaps(0, sets).p_values()
