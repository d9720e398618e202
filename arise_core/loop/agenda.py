"""What is selected to explain the list, and what is still worth asking the oracle about."""

import numpy as np
from numpy.typing import NDArray

from arise_core.enrichment.list_test import ListTest
from arise_core.enrichment.selection import Selection, Significant, select
from arise_core.loop.record import Part, StopReason
from arise_core.loop.tally import Tally

# An oracle whose genes have made one call is likely to know more that the library lacks.
_TRIES_PER_SUCCESS = 3
# With no more untestable pathways than this, each gets its reverse pass at the start.
FEW_NAMES = 60


class Agenda:
    """For one part of the family. It holds no state of its own: all of it follows from the tally."""

    def __init__(self, tally: Tally, part: Part) -> None:
        self.part = part
        self._tally, self._study, self._settings = tally, tally.study, tally.study.settings
        self._in_part = np.zeros(len(tally.sizes), dtype=bool)
        self._in_part[tally.study.pathways(part)] = True
        self._selection = Selection((), {})
        self._seen: object = None
        self._inputs: object = (b"", b"", b"")

    @property
    def selection(self) -> Selection:
        """Made again whenever the oracle refuses a pathway or extends a significant one."""
        tally = self._tally
        if self._seen != (now := (tally.rounds, tuple(tally.confirmed_after))):
            rows = self._strongest_first(tally.significant & self._settings.list_check)
            refused = rows[self.refused[rows]]
            if self._inputs != (inputs := (rows.tobytes(), tally.sizes[rows].tobytes(), refused.tobytes())):
                self._inputs, self._selection = inputs, self._select(rows, refused.tolist())
            self._seen = now
        return self._selection

    @property
    def backed(self) -> NDArray[np.bool_]:
        """A lookup backs whatever has had its plays: a refusal of its own sets would be the seed's doing."""
        backed = (self._tally.plays_left <= 0) & self._study.offline & self._settings.list_check
        backed[list(self._tally.confirmed_after)] = True
        return backed

    @property
    def refused(self) -> NDArray[np.bool_]:
        return (self._tally.plays_left <= 0) & ~self.backed

    def undecided(self) -> NDArray[np.intp]:
        """The selected pathways that wait for the oracle, strongest first."""
        if not self._settings.list_check:
            return self._strongest_first(self._tally.status == "open")
        picked = np.array([pick.pathway for pick in self.selection.picks], dtype=np.intp)
        return picked[~self.backed[picked]]

    def alternatives(self) -> dict[int, int]:
        """Those of the undecided pathways, each with the one that it would replace."""
        backed, waiting = self.backed, self._tally.failed_plays < self._settings.patience
        return {
            other: pick.pathway
            for pick in self.selection.picks
            if not backed[pick.pathway] and waiting[pick.pathway]
            for other in pick.alternatives
            if not backed[other]
        }

    def candidates(self) -> NDArray[np.intp]:
        """The pathways worth a query, strongest first."""
        tally = self._tally
        wanted = (
            (tally.status == "not_enriched") & (self._tally.plays_left > 0) & (not self._settings.warm_start)
        )
        wanted[[*self.undecided(), *self.alternatives()]] = True
        # A query that keeps failing says nothing: the pathway stays open, and the run moves on.
        return self._strongest_first(wanted & (tally.failed_plays < self._settings.patience))

    def what_is_left(self, side: int) -> ListTest:
        """The list and the background without the genes that the calls explain, if that leaves a list."""
        calls = self._tally.calls_on(side, self.part) if self._settings.list_check else []
        left = self._tally.without(calls, self.part)
        return self._study.test(self.part) if left.aside[left.sides[side].genes].all() else left

    def genes_to_ask_for(self) -> list[int]:
        """The pathways that are not selected, and that the oracle's genes might yet make so.

        Those are the bare names and small sets, when they are few, and the nearest misses.
        """
        if not self._study.extends(self.part):
            return []
        sizes = self._study.family.sizes
        small = np.flatnonzero(self._in_part & (sizes < self._settings.min_set_size))
        if len(small) > FEW_NAMES:
            small = small[sizes[small] == 0]
        at_once = small.tolist() if len(small) <= FEW_NAMES else []
        return list(filter(self._tally.needs_reverse, at_once)) + self._near_misses(at_once)

    def untilted_rounds_due(self) -> int:
        """Untilted queries find what the library cannot point to. Many unasked names need more of them."""
        if not self._study.extends(self.part) or not self._in_part.any():
            return 0
        names = int((self._study.family.sizes[self._in_part] == 0).sum())
        wanted = max(self._settings.untilted_rounds * (8 if names > FEW_NAMES else 1), int(names > 0))
        return max(0, wanted - self._tally.answered[self.part, "untilted"])

    def stop_reason(self) -> StopReason | None:
        if not (len(self.candidates()) or self.untilted_rounds_due() or self.genes_to_ask_for()):
            return "settled"
        return "budget" if self._tally.rounds_in[self.part] >= self._settings.rounds else None

    def _select(self, rows: NDArray[np.intp], refused: list[int]) -> Selection:
        tally, study = self._tally, self._study
        is_first = not refused and tally.sets is study.family.matrix
        if is_first and self.part in study.first_selections:
            return study.first_selections[self.part]
        significant = Significant(rows, tally.sets[rows], tally.side[rows], study.allowed_correlations[rows])
        level = study.level(self.part) / self._in_part.sum() / max(map(study.choices, rows), default=1)
        selection = select(
            study.test(self.part), significant, level, refused, put_back=not self._settings.one_identity
        )
        return study.first_selections.setdefault(self.part, selection) if is_first else selection

    def _near_misses(self, at_once: list[int]) -> list[int]:
        """A few are tried, and as many again that the oracle has named. Each success earns more tries."""
        tally, study, (picks, covered) = self._tally, self._study, self.selection
        picked = [pick.pathway for pick in picks]
        missed = self._in_part & (study.family.sizes > 0) & ~self.refused
        missed[[*picked, *covered, *at_once]] = False
        successes = np.count_nonzero(study.q_library[picked] > self._settings.alpha)
        tried = {*tally.reverse, *tally.failed_reverse}.difference(picked, at_once)
        failures = np.count_nonzero(study.family.sizes[list(tried)])
        allowance = self._settings.near_misses + _TRIES_PER_SUCCESS * successes - failures
        named = tally.times_named > 0
        near = np.flatnonzero(missed & (named | (study.evidence.p < 1)))
        unexplained = ~tally.without(picked, self.part).aside
        found: list[int] = []
        for pathway in filter(
            tally.needs_reverse, near[np.lexsort((study.evidence.p[near], ~named[near]))].tolist()
        ):
            if len(found) >= allowance + self._settings.near_misses * named[pathway]:
                break
            weights = study.sides[tally.side[pathway]].gene_weights[tally.members[pathway]]
            # A relative of a selected pathway would only be covered by it.
            if 2 * weights @ unexplained[tally.members[pathway]] >= weights.sum():
                found.append(pathway)
        return found

    def _strongest_first(self, wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
        order = self._tally.by_strength
        return order[(wanted & self._in_part)[order]]
