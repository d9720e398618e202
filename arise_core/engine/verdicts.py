"""From the evidence to a status for every pathway, and to what is still worth asking."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from arise_core.engine.ledger import Ledger
from arise_core.engine.record import Change, StopReason
from arise_core.engine.redundancy import Redundancy
from arise_core.engine.study import Study

# A pathway this close to passing may pass once the oracle has extended it.
WORTH_EXTENDING = 0.02
# With no more untestable pathways than this, each gets its reverse pass at the start.
FEW_NAMES = 60
_REVERSE_TRIES = 2
# Counterfactuals triple the cost of a round, and a pathway's stability is soon known.
_HITS_WITH_COUNTERFACTUALS = 2


def check_answers(ledger: Ledger, pathways: Iterable[int]) -> tuple[list[int], list[int]]:
    """Checks 1 and 2: those of `pathways` that newly pass both, and those that pass no longer."""
    passing = ledger.passes_list_check
    tested = [pathway for pathway in pathways if passing[pathway] or pathway in ledger.confirmed_after]
    clears = ledger.intervals(tested)[0] > ledger.base_rates[tested]
    confirmed, doubted = [], []
    for pathway, clear in zip(tested, clears, strict=True):
        if pathway in ledger.confirmed_after:
            if not clear:
                doubted.append(pathway)
        elif clear and ledger.p_answers(pathway) < ledger.study.settings.alpha:
            confirmed.append(pathway)
    return confirmed, doubted


def plays_left(ledger: Ledger) -> NDArray[np.int64]:
    """How many more plays each pathway gets, if none of them is a hit."""
    settings = ledger.study.settings
    limit = np.where(ledger.times_named <= 1, min(settings.patience, settings.max_plays), settings.max_plays)
    return limit * np.where(ledger.q_list < settings.patient_below, 2, 1) - ledger.plays


def given_up(ledger: Ledger) -> NDArray[np.bool_]:
    return plays_left(ledger) <= 0


def needs_reverse(ledger: Ledger, pathway: int) -> bool:
    return pathway not in ledger.reverse and ledger.failed_reverse[pathway] < _REVERSE_TRIES


def needs_counterfactuals(ledger: Ledger, pathway: int) -> bool:
    tried = sum(hit.atoms.counterfactual is not None for _, hit in ledger.hits.get(pathway, ()))
    return ledger.status[pathway] == "open" and tried < _HITS_WITH_COUNTERFACTUALS


def untestable(study: Study) -> NDArray[np.intp]:
    """The bare names and small sets, which only a reverse pass can bring up to size."""
    return np.flatnonzero(study.family.sizes < study.settings.min_set_size)


def candidates(ledger: Ledger) -> NDArray[np.intp]:
    """The pathways worth a query, strongest first."""
    settings = ledger.study.settings
    wanted = ledger.status == "open"
    if not settings.warm_start:
        wanted |= (ledger.status == "not_enriched") & ~given_up(ledger)
    if settings.extend_sets:
        near = (ledger.study.library_evidence < WORTH_EXTENDING) | (ledger.times_named > 0)
        near &= ~ledger.passes_list_check
        wanted[[pathway for pathway in np.flatnonzero(near).tolist() if needs_reverse(ledger, pathway)]] = (
            True
        )
    # A query that keeps failing says nothing: the pathway stays open, and the run moves on.
    wanted &= ledger.failed_plays < settings.patience
    return ledger.by_strength[wanted[ledger.by_strength]]


def untilted_rounds_due(ledger: Ledger) -> int:
    """Untilted queries find what the library cannot point to. Many unasked names need more of them."""
    settings = ledger.study.settings
    if not settings.extend_sets:
        return 0
    names = int((ledger.study.family.sizes == 0).sum())
    wanted = settings.untilted_rounds * (4 if names > FEW_NAMES else 1)
    return max(0, max(wanted, int(names > 0)) - ledger.kinds["untilted"])


def stop_reason(ledger: Ledger) -> StopReason | None:
    if not len(candidates(ledger)) and not untilted_rounds_due(ledger):
        return "settled"
    return "budget" if ledger.rounds >= ledger.study.settings.rounds else None


class Judge:
    """Gives the statuses. They depend on what is confirmed, and not on the order in which it was."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._judged: bytes | None = None
        self._prepare()

    def changes(self) -> tuple[Change, ...]:
        ledger = self._ledger
        if self._extensions != ledger.extensions:
            self._prepare()
        passing = self._redundancy.pathways
        confirmed = np.zeros(len(ledger.status), dtype=bool)
        confirmed[list(ledger.confirmed_after)] = True
        confirmed, abandoned = confirmed[passing], given_up(ledger)[passing]
        state = abandoned.tobytes() + confirmed.tobytes()
        if state == self._judged:
            return ()
        self._judged = state

        cover = np.full(len(passing), -1)
        if ledger.study.settings.list_check:
            cover = self._redundancy.covers(confirmed, abandoned & ~confirmed)
        covered = cover >= 0
        status = ledger.list_statuses()
        status[passing] = np.select(
            [covered, confirmed, abandoned], ["covered", "enriched", "unconfirmed"], "open"
        )
        covered_by = dict(zip(passing[covered].tolist(), passing[cover[covered]].tolist(), strict=True))
        moved = {pathway for pathway, by in covered_by.items() if ledger.covered_by.get(pathway) != by}
        ids = ledger.study.family.ids
        return tuple(
            Change(
                pathway=ids[pathway],
                status=status[pathway].item(),
                covered_by=ids[covered_by[pathway]] if pathway in covered_by else None,
            )
            for pathway in sorted(moved.union(np.flatnonzero(status != ledger.status).tolist()))
        )

    def _prepare(self) -> None:
        self._extensions = self._ledger.extensions
        self._redundancy = Redundancy(self._ledger)
        self._judged = None
