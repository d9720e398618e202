"""Everything about a round that is fixed before the oracle is asked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from arise_core.enrichment.sides import Side
from arise_core.loop.agenda import Agenda
from arise_core.loop.bandit import Bandit
from arise_core.loop.beliefs import Beliefs
from arise_core.loop.chance import above_floor, naming_chances
from arise_core.loop.duets import Consultation
from arise_core.loop.record import Advice, Chances, RoundKind
from arise_core.loop.sampling import draw_query, perturb, tilt
from arise_core.loop.shortlist import shortlist
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import Pathway, Query

# A favourite answer should be known before it can be called, so the first few rounds are decoys.
_FIRST_DECOYS = 3
_ROUNDS_PER_DECOY = 10
_ROUNDS_PER_UNTILTED = 5
# About what a clear pathway needs. More plays in one batch would be spent after it is settled.
_PLAYS_PER_BATCH = 3
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Plan:
    number: int
    kind: RoundKind
    genes: NDArray[np.intp]
    query: Query
    chances: Chances
    # What is left of the side that the genes were drawn from.
    side: Side | None = None
    arm: int | None = None
    consultation: Consultation | None = None
    advice: Advice | None = None


class Planner:
    def __init__(self, tally: Tally, agenda: Agenda, beliefs: Beliefs, bandit: Bandit) -> None:
        self._tally, self._agenda, self._beliefs, self._bandit = tally, agenda, beliefs, bandit
        self._study, self._settings = tally.study, tally.study.settings

    def plan_batch(self) -> list[Plan]:
        """The next rounds, all drawn from the present state."""
        tally, agenda, settings = self._tally, self._agenda, self._settings
        candidates, alternatives = agenda.candidates(), agenda.alternatives()
        # With no candidate, one round still carries the reverse passes and the statuses that are due.
        untilted_due = agenda.untilted_rounds_due() or int(not len(candidates))
        untilted = tally.answered[agenda.part, "untilted"]
        plays: Counter[int] = Counter()
        plans: list[Plan] = []
        played = tally.rounds_in[agenda.part]
        for place in range(
            played + 1, max(min(played + (settings.batch_size or 1), settings.rounds), played + 1) + 1
        ):
            waiting = set(candidates.tolist()).difference(alternatives)
            if not waiting and not untilted_due:
                break
            number = tally.rounds + len(plans) + 1
            rng = self.rng(number, 0)
            if self._is_decoy(place):
                plans.append(self._decoy(number, rng))
            elif untilted_due and (not waiting or place % _ROUNDS_PER_UNTILTED == 4):
                plans.append(self._from_list(number, untilted % min(len(self._study.sides), 2), None, rng))
                untilted_due, untilted = untilted_due - 1, untilted + 1
            else:
                arm, consultation = self._bandit.choose(candidates, alternatives, rng)
                advice = self._bandit.summary(consultation, arm, len(candidates))
                plan = self._from_list(number, int(tally.side[arm]), arm, rng)
                plans.append(replace(plan, consultation=consultation, advice=advice))
                plays[arm] += 1
                is_selected = tally.significant[arm] and arm not in alternatives
                if not is_selected or plays[arm] >= min(_PLAYS_PER_BATCH, tally.plays_left[arm]):
                    candidates = candidates[[alternatives.get(c, c) != arm and c != arm for c in candidates]]
        return plans

    def counterfactuals(self, plan: Plan, side: Side, named: Sequence[int]) -> list[tuple[int | None, Query]]:
        """Near copies of the query, each leaning toward a graph neighbour of a named pathway."""
        rng = self.rng(plan.number, 1)
        queries = []
        for copy in range(self._settings.counterfactuals):
            near = self._beliefs.graph.neighbours(named[copy % len(named)], _NEIGHBOURS)
            neighbour = near[rng.integers(len(near))] if near else None
            tilted = tilt(self._beliefs.mapping, neighbour, self._settings.query_size)
            query, _ = self._query(
                perturb(plan.genes, side, tilted, rng), named, f"{plan.number}.{copy + 1}", rng
            )
            queries.append((neighbour, query))
        return queries

    def rng(self, number: int, purpose: int) -> np.random.Generator:
        """A stream of its own for each part of each round, so that a resumed run draws the same."""
        return np.random.default_rng([self._settings.seed, number, purpose])

    def _is_decoy(self, place: int) -> bool:
        if self._study.offline or self._settings.null != "decoy":
            return False
        return place <= _FIRST_DECOYS or place % _ROUNDS_PER_DECOY == 0

    def _decoy(self, number: int, rng: np.random.Generator) -> Plan:
        genes = rng.choice(len(self._study.family.genes), self._study.query_size, replace=False)
        return Plan(number, "decoy", genes, self._query(genes, [], str(number), rng)[0], Chances())

    def _from_list(self, number: int, side: int, arm: int | None, rng: np.random.Generator) -> Plan:
        study, tally, size = self._study, self._tally, self._settings.query_size
        left = self._agenda.what_is_left(side)
        tilted = tilt(self._beliefs.mapping, arm, size, left.usual_weights(side))
        pool = study.sides[side].without(left.aside)
        genes = draw_query(pool, tilted, size, rng)
        query, offered = self._query(genes, [] if arm is None else [arm], str(number), rng)
        if self._settings.null == "posterior":
            rates = self._beliefs.mapping.presence(genes, study.base_rates)[offered]
        else:
            rates = naming_chances(left, side, tilted, tally.sets[offered], size, offline=study.offline)
        chances = above_floor(rates, offered, tally.chance_floor[offered])
        return Plan(number, "untilted" if arm is None else "tilted", genes, query, chances, pool, arm)

    def _query(
        self, genes: NDArray[np.intp], include: Sequence[int], key: str, rng: np.random.Generator
    ) -> tuple[Query, NDArray[np.intp]]:
        """With the pathways that it offers."""
        family = self._study.family
        offered = shortlist(self._tally, self._agenda, genes, include, rng)
        choices = tuple(Pathway(family.ids[pathway], family.names[pathway]) for pathway in offered.tolist())
        return Query(family.symbols(genes), choices, f"{self._settings.seed}/{key}"), offered
