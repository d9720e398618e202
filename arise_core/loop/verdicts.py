"""From the evidence to a status for every pathway, and to what is still worth asking."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.record import Change, StopReason
from arise_core.loop.redundancy import Redundancy
from arise_core.loop.study import Study
from arise_core.loop.tally import Tally

# A pathway this close to passing may pass once the oracle has extended it.
WORTH_EXTENDING = 0.02
# With no more untestable pathways than this, each gets its reverse pass at the start.
FEW_NAMES = 60
_REVERSE_TRIES = 2
# Counterfactuals triple the cost of a round, and a pathway's stability is soon known.
_HITS_WITH_COUNTERFACTUALS = 2


def check_answers(tally: Tally, pathways: Iterable[int]) -> tuple[list[int], list[int]]:
    """Checks 1 and 2: those of `pathways` that newly pass both, and those that pass no longer."""
    passing = tally.passes_list_check
    tested = [pathway for pathway in pathways if passing[pathway] or pathway in tally.confirmed_after]
    clears = tally.intervals(tested)[0] > tally.base_rates[tested]
    confirmed, doubted = [], []
    for pathway, clear in zip(tested, clears, strict=True):
        if pathway in tally.confirmed_after:
            if not clear:
                doubted.append(pathway)
        elif clear and tally.p_answers(pathway) < tally.study.settings.alpha:
            confirmed.append(pathway)
    return confirmed, doubted


def plays_left(tally: Tally) -> NDArray[np.int64]:
    """How many more plays each pathway gets, if none of them is a hit."""
    settings = tally.study.settings
    limit = np.where(tally.times_named <= 1, min(settings.patience, settings.max_plays), settings.max_plays)
    return limit * np.where(tally.q_list < settings.patient_below, 2, 1) - tally.plays


def given_up(tally: Tally) -> NDArray[np.bool_]:
    return plays_left(tally) <= 0


def needs_reverse(tally: Tally, pathway: int) -> bool:
    return pathway not in tally.reverse and tally.failed_reverse[pathway] < _REVERSE_TRIES


def needs_counterfactuals(tally: Tally, pathway: int) -> bool:
    tried = sum(hit.atoms.counterfactual is not None for _, hit in tally.hits.get(pathway, ()))
    return tally.status[pathway] == "open" and tried < _HITS_WITH_COUNTERFACTUALS


def untestable(study: Study) -> NDArray[np.intp]:
    """The bare names and small sets, which only a reverse pass can bring up to size."""
    return np.flatnonzero(study.family.sizes < study.settings.min_set_size)


def candidates(tally: Tally) -> NDArray[np.intp]:
    """The pathways worth a query, strongest first."""
    settings = tally.study.settings
    wanted = tally.status == "open"
    if not settings.warm_start:
        wanted |= (tally.status == "not_enriched") & ~given_up(tally)
    if settings.extend_sets:
        near = (tally.study.library_evidence < WORTH_EXTENDING) | (tally.times_named > 0)
        near &= ~tally.passes_list_check
        wanted[[pathway for pathway in np.flatnonzero(near).tolist() if needs_reverse(tally, pathway)]] = True
    # A query that keeps failing says nothing: the pathway stays open, and the run moves on.
    wanted &= tally.failed_plays < settings.patience
    return tally.by_strength[wanted[tally.by_strength]]


def untilted_rounds_due(tally: Tally) -> int:
    """Untilted queries find what the library cannot point to. Many unasked names need more of them."""
    settings = tally.study.settings
    if not settings.extend_sets:
        return 0
    names = int((tally.study.family.sizes == 0).sum())
    wanted = settings.untilted_rounds * (4 if names > FEW_NAMES else 1)
    return max(0, max(wanted, int(names > 0)) - tally.kinds["untilted"])


def stop_reason(tally: Tally) -> StopReason | None:
    if not len(candidates(tally)) and not untilted_rounds_due(tally):
        return "settled"
    return "budget" if tally.rounds >= tally.study.settings.rounds else None


class Judge:
    """Gives the statuses. They depend on what is confirmed, and not on the order in which it was."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._judged: bytes | None = None
        self._prepare()

    def changes(self) -> tuple[Change, ...]:
        tally = self._tally
        if self._extensions != tally.extensions:
            self._prepare()
        passing = self._redundancy.pathways
        confirmed = np.zeros(len(tally.status), dtype=bool)
        confirmed[list(tally.confirmed_after)] = True
        confirmed, abandoned = confirmed[passing], given_up(tally)[passing]
        state = abandoned.tobytes() + confirmed.tobytes()
        if state == self._judged:
            return ()
        self._judged = state

        cover = np.full(len(passing), -1)
        if tally.study.settings.list_check:
            cover = self._redundancy.covers(confirmed, abandoned & ~confirmed)
        covered = cover >= 0
        status = tally.list_statuses()
        status[passing] = np.select(
            [covered, confirmed, abandoned], ["covered", "enriched", "unconfirmed"], "open"
        )
        covered_by = dict(zip(passing[covered].tolist(), passing[cover[covered]].tolist(), strict=True))
        moved = {pathway for pathway, by in covered_by.items() if tally.covered_by.get(pathway) != by}
        ids = tally.study.family.ids
        return tuple(
            Change(
                pathway=ids[pathway],
                status=status[pathway].item(),
                covered_by=ids[covered_by[pathway]] if pathway in covered_by else None,
            )
            for pathway in sorted(moved.union(np.flatnonzero(status != tally.status).tolist()))
        )

    def _prepare(self) -> None:
        self._extensions = self._tally.extensions
        self._redundancy = Redundancy(self._tally)
        self._judged = None
