"""Which pathways the live graph shows, and where.

There are few seats, far enough apart for their labels, and a pathway never moves while it has one. The seating
follows from the record, so a round looks the same however one got to it.
"""

from functools import partial

import numpy as np

from arise_core.engine.ledger import Ledger
from arise_core.engine.record import Round
from arise_core.engine.run import Run
from arise_core.knowledge.graph import Graph

Seat = tuple[float, float]

# Staggered rows of four and three, from the middle outwards.
SEATS: list[Seat] = sorted(
    ((column + row % 2 / 2 - 1.5, row - 2.0) for row in range(5) for column in range(4 - row % 2)),
    key=lambda seat: seat[0] ** 2 + seat[1] ** 2,
)
_KEPT_CALLS = 6
_SEATED_ADVICE = 2
# Pathways with a weaker link than this are seated apart.
_NEUTRAL_LINK = 0.15


def seating(run: Run) -> dict[int, Seat]:
    """The strongest pathways start. One that a round involves takes the seat of one that matters less."""
    index, start = run.study.family.index, Ledger(run.study)
    status = start.status.tolist()
    strength = np.argsort(start.by_strength).tolist()
    seats = _first_seats(run, start.having("open")[: len(SEATS)].tolist())
    last_seen = dict.fromkeys(seats, 0)

    def claim(kept: list[int], pathway: int) -> tuple[bool, bool, int, int]:
        return (
            pathway in kept,
            status[pathway] in ("open", "enriched"),
            last_seen[pathway],
            -strength[pathway],
        )

    for played in run.rounds:
        involved = [index[pathway] for pathway in _involved(played)]
        last_seen |= dict.fromkeys(involved, played.number)
        for newcomer in involved:
            if newcomer in seats:
                continue
            if len(seats) < len(SEATS):
                seats[newcomer] = next(seat for seat in SEATS if seat not in seats.values())
                continue
            calls = sorted((p for p in seats if status[p] == "enriched"), key=strength.__getitem__)
            leaving = min((p for p in seats if p not in involved), key=partial(claim, calls[:_KEPT_CALLS]))
            seats[newcomer] = seats.pop(leaving)
        for change in played.changes:
            status[index[change.pathway]] = change.status
    return seats


def _involved(played: Round) -> list[str]:
    involved = [hit.pathway for hit in played.hits]
    if played.arm is not None:
        involved.insert(0, played.arm)
    if played.advice is not None:
        involved += [*list(played.advice.graph)[:_SEATED_ADVICE], *list(played.advice.noise)[:_SEATED_ADVICE]]
    return involved


def _first_seats(run: Run, pathways: list[int]) -> dict[int, Seat]:
    """Each in turn takes the free seat nearest to those that it is linked with."""
    chances = Graph(run.study.graph_prior).edge_chances(pathways)
    pull = np.maximum(chances, chances.T) - _NEUTRAL_LINK
    places = np.array(SEATS[: len(pathways)]).reshape(-1, 2)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    taken: list[int] = []
    for turn in range(len(pathways)):
        strain = distances[:, taken] @ pull[turn, :turn]
        strain[taken] = np.inf
        taken.append(int(strain.argmin()))
    return {pathway: SEATS[seat] for pathway, seat in zip(pathways, taken, strict=True)}
