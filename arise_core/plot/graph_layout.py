"""Which pathways the live graph shows, and where.

The few seats are far enough apart for their labels, and a pathway never moves while it has one. The seating
follows from the record, so a round looks the same however one got to it.
"""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.graph import Graph
from arise_core.loop.record import Round
from arise_core.loop.tally import Tally
from arise_core.results.run import Run

Seat = tuple[float, float]

# Staggered rows of four and three, from the middle outwards.
SEATS: list[Seat] = sorted(
    ((column + row % 2 / 2 - 1.5, row - 2.0) for row in range(5) for column in range(4 - row % 2)),
    key=lambda seat: seat[0] ** 2 + seat[1] ** 2,
)
_DISTANCES = np.linalg.norm(np.array(SEATS)[:, None] - np.array(SEATS), axis=2)
_KEPT_CALLS = 6
_SEATED_ADVICE = 2
# A newcomer picks among this many of the seats that are easiest to give up.
_CHOICE_OF_SEATS = 3


def seating(run: Run) -> dict[int, Seat]:
    """The strongest pathways start. One that a round involves takes the seat of one that matters less."""
    index, start = run.study.family.index, Tally(run.study)
    status = start.status.tolist()
    strength = np.argsort(start.by_strength).tolist()
    first = start.having("open")[: len(SEATS)].tolist()
    involved = [[index[pathway] for pathway in _involved(played)] for played in run.rounds]
    everyone = {pathway: row for row, pathway in enumerate(dict.fromkeys(chain(first, *involved)))}
    chances = Graph(run.study.graph_prior).edge_chances(list(everyone))
    # Cubed, so that one strong link counts for more than many weak ones.
    pull = np.maximum(chances, chances.T) ** 3
    seated = [first[row] for row in _arrange(pull[: len(first), : len(first)])]
    last_seen = dict.fromkeys(first, 0)

    def easiest_seats(needed: list[int]) -> list[int]:
        calls = sorted((p for p in seated if status[p] == "enriched"), key=strength.__getitem__)[:_KEPT_CALLS]
        claims = sorted(
            ((p in calls) + (status[p] in ("open", "enriched")), last_seen[p], -strength[p], seat)
            for seat, p in enumerate(seated)
            if p not in needed
        )
        return [claim[-1] for claim in claims[:_CHOICE_OF_SEATS] if claim[0] == claims[0][0]]

    for played, needed in zip(run.rounds, involved, strict=True):
        last_seen |= dict.fromkeys(needed, played.number)
        for newcomer in needed:
            if newcomer in seated:
                continue
            if len(seated) < len(SEATS):
                seated.append(newcomer)
            elif choices := easiest_seats(needed):
                strain = _DISTANCES[choices] @ pull[everyone[newcomer], [everyone[p] for p in seated]]
                seated[choices[strain.argmin()]] = newcomer
        for change in played.changes:
            status[index[change.pathway]] = change.status
    return dict(zip(seated, SEATS, strict=False))


def _involved(played: Round) -> list[str]:
    involved = [hit.pathway for hit in played.hits]
    if played.arm is not None:
        involved.insert(0, played.arm)
    if played.advice is not None:
        involved += [*list(played.advice.graph)[:_SEATED_ADVICE], *list(played.advice.noise)[:_SEATED_ADVICE]]
    return involved


def _arrange(pull: NDArray[np.float64]) -> list[int]:
    """Who takes each seat: swap two at a time while that shortens the links."""
    order = list(range(len(pull)))
    distances = _DISTANCES[: len(pull), : len(pull)]
    while order:
        links = pull[np.ix_(order, order)] * (distances > 0)
        moves = links @ distances
        moves -= np.diag(moves).copy()[:, None]
        swaps = moves + moves.T + 2 * links * distances
        one, other = divmod(int(swaps.argmin()), len(order))
        if swaps[one, other] > -1e-9:
            break
        order[one], order[other] = order[other], order[one]
    return order
