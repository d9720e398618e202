"""Choosing the few pathways that together explain a list.

On each side, the best pathway is taken and its genes are set aside, from the list and from the background.
The rest are tested again on what remains, until none passes. Then each chosen pathway is put back in turn
and the best is chosen again, given the others. That lets a true set replace the large parent that came first.

It is a pure function of the list, the sets, and which of them may be chosen.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.enrichment.list_test import ListTest
from arise_core.stats.matched_null import SMALLEST_P

# A pathway whose p-value in a call's place is within this factor of the call's is its alternative.
NEARLY_AS_WELL = 30.0
_MOST_ALTERNATIVES = 5
# Exact p-values are worked out for the sets whose quick bound is this near the best one.
_BOUND_SHARE, _BOUND_MARGIN, _MOST_CONTENDERS = 0.8, 5.0, 24
# A pathway is covered when setting the calls' genes aside takes this share of its log p-value.
_EVIDENCE_TAKEN = 0.5


class Pick(NamedTuple):
    pathway: int
    side: int
    # It is selected on the opposite side too.
    both_ways: bool
    alternatives: tuple[int, ...]


class Selection(NamedTuple):
    picks: tuple[Pick, ...]
    # For each significant pathway that the picks account for, the one that takes most of its evidence.
    covered_by: dict[int, int]


@dataclass(frozen=True, eq=False)
class Significant:
    """The pathways that pass the list test, strongest first. Row i of every field is `pathways[i]`."""

    pathways: NDArray[np.intp]
    sets: csr_array
    sides: NDArray[np.intp]
    correlations: NDArray[np.float64]


def select(
    test: ListTest,
    significant: Significant,
    level: float,
    refused: Collection[int] = (),
    *,
    put_back: bool = True,
) -> Selection:
    """The (k + 1)th pick of a side needs p ≤ (k + 1) * `level`, which is alpha over the number of tests."""
    allowed = ~np.isin(significant.pathways, list(refused))
    pooled = test.side_index.get("both", -1)
    searches = [
        _Search(test, side, significant, level, allowed & (significant.sides != pooled))
        for side in range(len(test.sides))
        if side != pooled
    ]
    # A q-value is about one side. So a pathway may be picked on its weaker side only as well as on that one.
    while True:
        chosen = [search.choose(put_back) for search in searches]
        strays = [
            (search, row)
            for search, rows in zip(searches, chosen, strict=True)
            for row in rows
            if row not in chosen[significant.sides[row]]
        ]
        if not strays:
            break
        for search, row in strays:
            search.allowed[row] = False
    if pooled >= 0:
        given = frozenset(row for rows in chosen for row in rows)
        searches.append(
            _Search(test, pooled, significant, level, allowed & (significant.sides == pooled), given)
        )
        chosen.append(searches[-1].choose(put_back))

    ids, taken = significant.pathways.tolist(), [row for rows in chosen for row in rows]
    picks: dict[int, Pick] = {}
    covered_by: dict[int, int] = {}
    for search, rows in zip(searches, chosen, strict=True):
        covered_by |= search.covers(rows, taken)
        for row in (row for row in rows if significant.sides[row] == search.side):
            others = [other for other in search.alternatives(row, rows) if other not in taken]
            covered_by |= dict.fromkeys(others, row)
            picks[row] = Pick(ids[row], search.side, taken.count(row) > 1, tuple(ids[o] for o in others))
    return Selection(
        tuple(picks[row] for row in sorted(picks)), {ids[row]: ids[by] for row, by in covered_by.items()}
    )


class _Search:
    """The selection on one side. Pathways go by their row, and those in `given` are set aside throughout."""

    def __init__(
        self,
        test: ListTest,
        side: int,
        significant: Significant,
        level: float,
        allowed: NDArray[np.bool_],
        given: frozenset[int] = frozenset(),
    ) -> None:
        self.side, self.allowed = side, allowed
        self._test, self._all, self._level, self._given = test, significant, level, given
        self._alone = test.overlaps(side, significant.sets, significant.correlations).log_bounds()
        # A set with no sign of enrichment on this side is not worth testing again at every step.
        self._rows = np.flatnonzero(allowed & ((significant.sides == side) | (self._alone < -2)))
        self._sets = significant.sets[self._rows]
        self._ranked: dict[frozenset[int], dict[int, float]] = {}

    def choose(self, put_back: bool) -> list[int]:
        chosen: list[int] = []
        seen: set[frozenset[int]] = set()
        while frozenset(chosen) not in seen:
            seen.add(frozenset(chosen))
            while best := self._passing(chosen):
                chosen.append(next(iter(best)))
            for row in list(chosen) if put_back else ():
                chosen.remove(row)
                chosen += list(self._passing(chosen))[:1]
        return chosen

    def alternatives(self, row: int, chosen: list[int]) -> list[int]:
        passing = self._passing([other for other in chosen if other != row])
        limit = NEARLY_AS_WELL * passing.get(row, 0.0)
        near = [other for other, p in passing.items() if p <= limit and self._all.sides[other] == self.side]
        listed = self._genes([row])[self._test.sides[self.side].gene_weights[self._genes([row])] > 0]
        twins = [other for other in near if other != row and np.isin(self._genes([other]), listed).any()]
        return twins[:_MOST_ALTERNATIVES]

    def covers(self, chosen: list[int], taken: list[int]) -> dict[int, int]:
        """The pick that covers each of this side's other pathways, where the picks take enough of it."""
        calls = sorted([*self._given, *chosen])
        rows = np.setdiff1d(np.flatnonzero(self._all.sides == self.side), taken)
        if not calls or not len(rows):
            return {}
        sets = self._all.sets[rows]
        rest = self._test.without(self._genes(calls))
        left = rest.overlaps(self.side, sets, self._all.correlations[rows]).log_bounds()
        weights = self._test.sides[self.side].gene_weights * ~self._test.aside
        held = (sets @ self._all.sets[calls].multiply(weights).T).toarray()
        covered = (left > (1 - _EVIDENCE_TAKEN) * self._alone[rows]) & held.any(axis=1)
        return dict(
            zip(rows[covered].tolist(), np.array(calls)[held.argmax(axis=1)][covered].tolist(), strict=True)
        )

    def _passing(self, chosen: list[int]) -> dict[int, float]:
        """The best of the pathways that pass, given these, with their p-values. The first is the best."""
        aside = self._given.union(chosen)
        if aside not in self._ranked or not self.allowed[list(self._ranked[aside])].all():
            self._ranked[aside] = self._rank(aside)
        level = self._level * (len(aside) + 1)
        # The list test is enough for the strongest side's first pick, but for no other's: a strong cause and
        # its many relatives loosen the correction so much that noise passes on the opposite side.
        is_first = not aside and self.side in self._all.sides[:1]
        return {
            row: p
            for row, p in self._ranked[aside].items()
            if p <= level or (is_first and self._all.sides[row] == self.side)
        }

    def _rank(self, aside: frozenset[int]) -> dict[int, float]:
        rows = self._rows
        found = self._test.without(self._genes(aside)).overlaps(
            self.side, self._sets, self._all.correlations[rows]
        )
        bounds = np.where(self.allowed[rows] & (found.scores > 0), found.log_bounds(), np.inf)
        near = np.argsort(bounds, kind="stable")[:_MOST_CONTENDERS]
        near = near[bounds[near] < min(_BOUND_SHARE * bounds.min(initial=0) + _BOUND_MARGIN, -1)]
        # One clear winner passes by its bound alone.
        is_clear = len(near) == 1 and bounds[near[0]] < np.log(self._level) - _BOUND_MARGIN
        p = np.exp(bounds[near]) if is_clear else found.p_values(near)
        # Sets that tie must not be told apart by rounding error, which differs between machines.
        order = np.lexsort(
            (near, np.round(np.where(p > SMALLEST_P, np.log(np.maximum(p, SMALLEST_P)), bounds[near]), 8))
        )
        return dict(zip(rows[near[order]].tolist(), p[order].tolist(), strict=True))

    def _genes(self, rows: Iterable[int]) -> NDArray[np.intp]:
        sets = self._all.sets
        parts = [sets.indices[sets.indptr[row] : sets.indptr[row + 1]] for row in rows]
        return np.concatenate([np.zeros(0, dtype=np.intp), *parts])
