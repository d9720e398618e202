"""From the evidence to a status for every pathway, and to what is still worth asking."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from arise_core.engine.ledger import Ledger
from arise_core.engine.record import Change, StopReason

MOST_GENES = 0.5
# Evidence this strong, beyond what a called pathway explains, earns a pathway its own call.
OWN_EVIDENCE = 1e-3
# A pathway this close to passing may pass once the oracle has extended it.
WORTH_EXTENDING = 0.02
# With no more bare names than this, each gets its reverse pass at the start.
FEW_NAMES = 60
_REVERSE_TRIES = 2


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


def given_up(ledger: Ledger) -> NDArray[np.bool_]:
    settings = ledger.study.settings
    ignored = (ledger.plays >= settings.patience) & (ledger.times_named <= 1)
    return ignored | (ledger.plays >= settings.max_plays)


def needs_reverse(ledger: Ledger, pathway: int) -> bool:
    return pathway not in ledger.reverse and ledger.failed_reverse[pathway] < _REVERSE_TRIES


def unasked_names(ledger: Ledger) -> list[int]:
    """The pathways that have no gene at all, and no reverse pass yet."""
    return [int(pathway) for pathway in np.flatnonzero(ledger.sizes == 0) if needs_reverse(ledger, pathway)]


def candidates(ledger: Ledger) -> NDArray[np.intp]:
    """The pathways worth a query, strongest first."""
    settings = ledger.study.settings
    wanted = ledger.status == "open"
    if not settings.warm_start:
        wanted |= (ledger.status == "not_enriched") & ~given_up(ledger)
    if settings.extend_sets:
        near = (ledger.study.list_check.p < WORTH_EXTENDING) | (ledger.times_named > 0)
        near &= ~ledger.passes_list_check
        wanted[[pathway for pathway in np.flatnonzero(near) if needs_reverse(ledger, pathway)]] = True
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
        self._prepare()

    def changes(self) -> tuple[Change, ...]:
        ledger = self._ledger
        if self._extensions != ledger.extensions:
            self._prepare()
        abandoned = given_up(ledger)[self._passing]
        confirmed = np.isin(self._passing, list(ledger.confirmed_after))
        state = abandoned.tobytes() + confirmed.tobytes()
        if state == self._judged:
            return ()
        self._judged = state

        called, cover = self._call(confirmed, abandoned)
        status = ledger.list_statuses()
        status[self._passing] = np.select(
            [called, cover >= 0, abandoned], ["enriched", "covered", "unconfirmed"], "open"
        )
        covered_by = dict(zip(self._passing[cover >= 0], self._passing[cover[cover >= 0]], strict=True))
        moved = {pathway for pathway, by in covered_by.items() if ledger.covered_by.get(pathway) != by}
        ids = ledger.study.family.ids
        return tuple(
            Change(
                pathway=ids[pathway],
                status=status[pathway].item(),
                covered_by=ids[covered_by[pathway]] if pathway in covered_by else None,
            )
            for pathway in sorted(moved.union(np.flatnonzero(status != ledger.status)))
        )

    def _prepare(self) -> None:
        ledger = self._ledger
        self._extensions = ledger.extensions
        self._judged: bytes | None = None
        self._passing = ledger.by_strength[ledger.passes_list_check[ledger.by_strength]]
        self._sets = ledger.sets[self._passing]
        self._on_side = np.array([side.gene_weights > 0 for side in ledger.study.sides], dtype=float).T
        self._side = ledger.side[self._passing]
        self._listed = self._count(self._on_side)
        self._explained: dict[int, tuple[NDArray[np.float64], NDArray[np.bool_]]] = {}

    def _call(
        self, confirmed: NDArray[np.bool_], abandoned: NDArray[np.bool_]
    ) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        """Which passing pathways are called, and for the others the place of their cover, or -1.

        A call covers a weaker pathway that adds nothing to it. It also covers any pathway that the oracle
        did not back, when it holds most of that pathway's genes.
        """
        cover = np.full(len(self._passing), -1)
        if not self._ledger.study.settings.list_check:
            return confirmed, cover
        called = np.zeros(len(cover), dtype=bool)
        largest = np.zeros(len(cover))
        for place in np.flatnonzero(confirmed):
            if cover[place] >= 0:
                continue
            called[place] = True
            share, adds_nothing = self._explained_by(int(place))
            eligible = (adds_nothing & (np.arange(len(cover)) > place)) | (abandoned & ~confirmed)
            better = eligible & (share > MOST_GENES) & (share > largest)
            cover[better], largest[better] = place, share[better]
        return called, cover

    def _explained_by(self, place: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The share of each pathway's list genes that this call holds, and whether that is the whole story.

        It is not when the genes outside the call are enriched by themselves, or when those inside are listed
        far more often than the call's other genes.
        """
        if place not in self._explained:
            background = len(self._on_side)
            in_call = np.zeros(background)
            in_call[self._ledger.members[self._passing[place]]] = 1
            listed_in_call = self._on_side * in_call[:, None]
            inside, shared = self._count(listed_in_call), (self._sets @ in_call).astype(int)
            size, listed = in_call.sum(), listed_in_call.sum(axis=0)[self._side]
            inside_rate = listed / max(size, 1)
            outside_rate = (self._on_side.sum(axis=0)[self._side] - listed) / max(background - size, 1)
            outside = bdtrc(self._listed - inside - 1, np.diff(self._sets.indptr) - shared, outside_rate)
            denser = bdtrc(inside - 1, shared, inside_rate)
            share = inside / np.maximum(self._listed, 1)
            self._explained[place] = share, np.minimum(outside, denser) > OWN_EVIDENCE
        return self._explained[place]

    def _count(self, by_side: NDArray[np.float64]) -> NDArray[np.int64]:
        """How many marked genes each passing pathway has, on its own side."""
        return (self._sets @ by_side)[np.arange(len(self._side)), self._side].astype(int)
