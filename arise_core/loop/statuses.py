"""From the selection and the oracle's answers to a status for every pathway."""

from collections.abc import Iterable

import numpy as np

from arise_core.loop.agenda import Agenda
from arise_core.loop.record import Change, Selected
from arise_core.loop.tally import Tally


def check_answers(tally: Tally, pathways: Iterable[int]) -> tuple[list[int], list[int]]:
    """The naming test and the interval: the pathways that newly pass both, and those that no longer do."""
    tested = [
        pathway for pathway in pathways if tally.significant[pathway] or pathway in tally.confirmed_after
    ]
    if not tested:
        return [], []
    clears = tally.intervals(tested)[0] > tally.base_rates[tested]
    confirmed, doubted = [], []
    for pathway, clear in zip(tested, clears, strict=True):
        if pathway in tally.confirmed_after:
            if not clear:
                doubted.append(pathway)
        elif clear and tally.p_answers(pathway) < tally.study.settings.alpha:
            confirmed.append(pathway)
    return confirmed, doubted


def status_changes(tally: Tally, agenda: Agenda) -> tuple[Change, ...]:
    """Statuses depend on what is backed and refused, and not on the order in which it was.

    A pathway that a selected one accounts for stays open until that one is called.
    """
    status, backed, covered_by = tally.list_statuses(), agenda.backed, {}
    if tally.study.settings.list_check:
        picks, covers = agenda.selection
        status[tally.significant] = "unconfirmed"
        for pick in picks:
            status[pick.pathway] = "enriched" if backed[pick.pathway] else "open"
        covered_by = {pathway: call for pathway, call in covers.items() if backed[call]}
        status[list(covers)] = "open"
        status[agenda.refused & tally.significant] = "unconfirmed"
        status[list(covered_by)] = "covered"
    else:
        status[agenda.refused], status[backed] = "unconfirmed", "enriched"

    moved = status != tally.status
    moved[[pathway for pathway, call in covered_by.items() if tally.covered_by.get(pathway) != call]] = True
    ids, pathways = tally.study.family.ids, tally.study.pathways(agenda.part)
    return tuple(
        Change(
            pathway=ids[pathway],
            status=status[pathway].item(),
            covered_by=ids[covered_by[pathway]] if pathway in covered_by else None,
        )
        for pathway in pathways[np.flatnonzero(moved[pathways])].tolist()
    )


def selected(tally: Tally, agenda: Agenda) -> tuple[Selected, ...]:
    ids = tally.study.family.ids
    return tuple(
        Selected(pathway=ids[pathway], both_ways=both_ways, alternatives=tuple(ids[o] for o in alternatives))
        for pathway, _, both_ways, alternatives in agenda.selection.picks
    )
