"""Everything about a round that is fixed before the oracle is asked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arise_core.enrichment.sides import Side
from arise_core.loop import verdicts
from arise_core.loop.bandit import Selector
from arise_core.loop.beliefs import Beliefs
from arise_core.loop.chance import DecoyLists, above_floor
from arise_core.loop.duets import Consultation
from arise_core.loop.record import Advice, Chances, RoundKind
from arise_core.loop.sampling import draw_query, perturb, tilt
from arise_core.loop.shortlist import Shortlister
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import Query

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
    side: Side | None = None
    arm: int | None = None
    consultation: Consultation | None = None
    advice: Advice | None = None


class Planner:
    def __init__(self, tally: Tally, beliefs: Beliefs, selector: Selector) -> None:
        self._tally, self._beliefs, self._selector = tally, beliefs, selector
        self._study = study = tally.study
        self._settings = settings = study.settings
        self._decoys = DecoyLists(study.sides, settings.query_size, settings.seed, offline=study.offline)
        self._shortlister = Shortlister(tally)
        self._known_chances: dict[int, tuple[tuple[bytes, int], NDArray[np.intp], NDArray[np.float64]]] = {}

    def plan_batch(self) -> list[Plan]:
        """The next rounds, all drawn from the present state."""
        tally, settings = self._tally, self._settings
        candidates = verdicts.candidates(tally)
        untilted_due = verdicts.untilted_rounds_due(tally)
        plays: Counter[int | None] = Counter()
        plans: list[Plan] = []
        last = min(tally.rounds + (settings.batch_size or 1), settings.rounds)
        for number in range(tally.rounds + 1, last + 1):
            if not len(candidates) and not untilted_due:
                break
            rng = self.rng(number, 0)
            if self._is_decoy(number):
                plans.append(self._decoy(number, rng))
            elif untilted_due and (not len(candidates) or number % _ROUNDS_PER_UNTILTED == 4):
                untilted_due -= 1
                side = (tally.kinds["untilted"] + plays[None]) % min(len(self._study.sides), 2)
                plays[None] += 1
                plans.append(self._from_list(number, side, rng))
            else:
                arm, consultation = self._selector.choose(candidates, rng)
                advice = self._selector.summary(consultation, arm, len(candidates))
                plans.append(self._from_list(number, int(tally.side[arm]), rng, arm, consultation, advice))
                plays[arm] += 1
                if plays[arm] >= self._plays_in_batch(arm):
                    candidates = candidates[candidates != arm]
        return plans

    def counterfactuals(self, plan: Plan, side: Side, named: Sequence[int]) -> list[tuple[int | None, Query]]:
        """Near copies of the query, each leaning toward a graph neighbour of a named pathway."""
        rng = self.rng(plan.number, 1)
        queries = []
        for copy in range(self._settings.counterfactuals):
            near = self._beliefs.graph.neighbours(named[copy % len(named)], _NEIGHBOURS)
            neighbour = near[rng.integers(len(near))] if near else None
            genes = perturb(plan.genes, side, self._tilt(neighbour), rng)
            queries.append((neighbour, self._query(genes, named, f"{plan.number}.{copy + 1}", rng)))
        return queries

    def rng(self, number: int, purpose: int) -> np.random.Generator:
        """A stream of its own for each part of each round, so that a resumed run draws the same."""
        return np.random.default_rng([self._settings.seed, number, purpose])

    def _is_decoy(self, number: int) -> bool:
        if self._study.offline or self._settings.null != "decoy":
            return False
        return number <= _FIRST_DECOYS or number % _ROUNDS_PER_DECOY == 0

    def _plays_in_batch(self, arm: int) -> int:
        if self._tally.status[arm] != "open":
            return 1
        return min(_PLAYS_PER_BATCH, int(verdicts.plays_left(self._tally)[arm]))

    def _decoy(self, number: int, rng: np.random.Generator) -> Plan:
        genes = rng.choice(len(self._study.family.genes), self._study.query_size, replace=False)
        return Plan(number, "decoy", genes, self._query(genes, [], str(number), rng), Chances())

    def _from_list(
        self,
        number: int,
        side: int,
        rng: np.random.Generator,
        arm: int | None = None,
        consultation: Consultation | None = None,
        advice: Advice | None = None,
    ) -> Plan:
        tilted = self._tilt(arm)
        genes = draw_query(self._study.sides[side], tilted, self._settings.query_size, rng)
        return Plan(
            number=number,
            kind="untilted" if arm is None else "tilted",
            genes=genes,
            query=self._query(genes, [] if arm is None else [arm], str(number), rng),
            chances=self._chances(arm, side, tilted, genes),
            side=self._study.sides[side],
            arm=arm,
            consultation=consultation,
            advice=advice,
        )

    def _chances(
        self, arm: int | None, side: int, tilted: NDArray[np.float64], genes: NDArray[np.intp]
    ) -> Chances:
        tally = self._tally
        if self._settings.null == "posterior":
            rates = self._beliefs.mapping.presence(genes, self._study.base_rates)
            return above_floor(rates, np.arange(len(rates)), tally.chance_floor)
        if arm is None:
            return Chances()
        state = tilted[tilted > 1].tobytes(), tally.extensions
        if arm not in self._known_chances or self._known_chances[arm][0] != state:
            self._known_chances[arm] = state, *self._decoys.naming_chances(side, tilted, tally.sets)
        _, pathways, rates = self._known_chances[arm]
        return above_floor(rates, pathways, tally.chance_floor[pathways])

    def _tilt(self, pathway: int | None) -> NDArray[np.float64]:
        return tilt(self._beliefs.mapping, pathway, self._settings.query_size)

    def _query(
        self, genes: NDArray[np.intp], include: Sequence[int], key: str, rng: np.random.Generator
    ) -> Query:
        choices = self._shortlister.choices(genes, include, rng)
        return Query(self._study.family.symbols(genes), choices, f"{self._settings.seed}/{key}")
