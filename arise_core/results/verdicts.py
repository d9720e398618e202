"""What a run concludes about each pathway. A saved run keeps this, so later versions show it unchanged."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arise_core.enrichment.list_test import ListTest
from arise_core.loop.record import Part
from arise_core.loop.tally import Tally
from arise_core.results.order import best_first, rank_scores

_DIRECTIONS = {"up": "up", "down": "down", "both": "mixed", "all": "none"}


@dataclass(frozen=True, eq=False)
class Verdicts:
    """After so many `rounds`. `order` has the pathways best first. The rest go by position in the family."""

    rounds: int
    order: NDArray[np.intp]
    status: NDArray[np.str_]
    # -1 for none.
    covered_by: NDArray[np.intp]
    direction: NDArray[np.str_]
    # The list test with the genes of the other calls set aside. NaN for a pathway that is not significant.
    p_added: NDArray[np.float64]
    rank_score: NDArray[np.float64]


def reach_verdicts(tally: Tally) -> Verdicts:
    study = tally.study
    everyone = np.arange(len(study.family))
    on_side = np.array([tally.sets @ side.gene_weights for side in study.sides])[tally.side, everyone]
    direction = np.array([_DIRECTIONS[side.name] for side in study.sides], dtype="U5")[tally.side]
    direction[on_side == 0] = "none"
    both_ways = [
        study.family.index[s.pathway] for part in tally.selection.values() for s in part if s.both_ways
    ]
    direction[both_ways] = "mixed"
    covered_by = np.full(len(everyone), -1)
    covered_by[list(tally.covered_by)] = list(tally.covered_by.values())

    p_added = np.where(tally.significant, tally.p_list, np.nan)
    for pathways, side, left in given_the_calls(tally):
        if (left.aside > study.test(study.part_of(pathways[0])).aside).any():
            p = left.overlaps(side, tally.sets[pathways], study.allowed_correlations[pathways]).p_values()
            p_added[pathways] = np.minimum(1.0, p * [study.choices(pathway) for pathway in pathways])
    scores = rank_scores(tally, study.settings)
    return Verdicts(
        tally.rounds, best_first(tally, scores), tally.status.copy(), covered_by, direction, p_added, scores
    )


def given_the_calls(tally: Tally) -> Iterator[tuple[NDArray[np.intp], int, ListTest]]:
    """Groups of significant pathways, each with its side and the list test without the other calls' genes."""
    study = tally.study
    for part in study.parts:
        pathways = study.pathways(part)
        for side in range(len(study.sides)):
            here = pathways[tally.significant[pathways] & (tally.side[pathways] == side)]
            is_call = tally.status[here] == "enriched"
            for group in filter(len, [here[~is_call], *here[is_call, None]]):
                yield group, side, tally.without(other_calls(tally, group[0]), part)


def other_calls(tally: Tally, pathway: int) -> list[int]:
    """Those on the pathway's side. A theme is set against the library's calls too, but never the reverse."""
    part: Part | None = "library" if tally.study.part_of(pathway) == "library" else None
    return [call for call in tally.calls_on(tally.side[pathway], part) if call != pathway]
