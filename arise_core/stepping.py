"""The loop: advise, draw, ask, confirm, learn, test."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from threading import Event

from arise_core.loop import verdicts
from arise_core.loop.asking import Answered, Batch
from arise_core.loop.bandit import Selector
from arise_core.loop.beliefs import Beliefs
from arise_core.loop.confirming import read_reverse, score_hits
from arise_core.loop.planning import Plan, Planner
from arise_core.loop.record import Round
from arise_core.loop.shortlist import Guessing
from arise_core.loop.study import Study
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import Oracle
from arise_core.results.run import Run


class Loop:
    """Steps a run one round at a time. Given the `rounds` of a saved run, it goes on to the same result.

    One thread steps it. Any thread may read `run`.
    """

    def __init__(self, study: Study, oracle: Oracle, rounds: Sequence[Round] = ()) -> None:
        self.study, self.oracle = study, oracle
        self._tally = Tally(study)
        self._beliefs = Beliefs(study)
        self._selector = Selector(self._tally, self._beliefs)
        self._planner = Planner(self._tally, self._beliefs, self._selector)
        self._guessing = Guessing(self._tally)
        self._judge = verdicts.Judge(self._tally)
        self._run = Run(study, tuple(rounds))
        self._batch: Batch | None = None
        self._batch_start = 1
        self._answered: deque[Answered] = deque()
        # Recorded rounds of an unfinished batch. The rest of it must be asked from the state before them.
        self._held: list[Round] = []
        if not self.finished:
            self._replay(rounds)

    @property
    def run(self) -> Run:
        """The run so far. It never changes: each step makes a new one."""
        return self._run

    @property
    def finished(self) -> bool:
        return self._run.finished

    def step(self, stop: Event | None = None) -> Round | None:
        """Play one round, or return None when the run is over.

        After an `OracleError`, or `Stopped` because `stop` was set, another step tries the same round again.
        """
        if self.finished:
            return None
        if not self._answered:
            self._ask(stop or Event())
        if not self._answered:
            self._close()
            return None
        played = self._play(self._answered.popleft())
        self._run = Run(self.study, (*self._run.rounds, played))
        return played

    def __iter__(self) -> Iterator[Round]:
        return iter(self.step, None)

    def finish(self) -> Run:
        deque(self, maxlen=0)
        return self.run

    def _ask(self, stop: Event) -> None:
        if self._batch is None:
            self._batch = Batch(self._tally, self._planner)
        self._answered.extend(self._batch.ask(self.oracle, stop))
        self._batch_start = self._tally.rounds + 1
        self._absorb(self._batch.plans, self._held)
        self._batch, self._held = None, []

    def _close(self) -> None:
        """A run saved by another version may have nothing left to ask under this one."""
        *earlier, last = self._run.rounds
        reason = verdicts.stop_reason(self._tally)
        self._run = Run(self.study, (*earlier, last.model_copy(update={"stop_reason": reason})))

    def _replay(self, rounds: Sequence[Round]) -> None:
        for _, group in groupby(rounds, lambda played: played.batch):
            recorded = list(group)
            batch = Batch(self._tally, self._planner, [played.answer for played in recorded])
            if recorded[-1] is rounds[-1] and len(recorded) < len(batch.plans):
                self._batch, self._held = batch, recorded
            else:
                self._absorb(batch.plans, recorded)

    def _absorb(self, plans: Sequence[Plan], recorded: Sequence[Round]) -> None:
        for place, played in enumerate(recorded):
            self._tally.add(played)
            self._learn(plans[place] if place < len(plans) else None, played)

    def _learn(self, plan: Plan | None, played: Round) -> None:
        if plan is not None:
            self._guessing.learn(plan.query.choices, played)
            if plan.consultation is not None:
                self._selector.learn(plan.consultation, played)
        self._beliefs.learn(played)

    def _play(self, answered: Answered) -> Round:
        tally, plan, ids = self._tally, answered.plan, self.study.family.ids
        reverse = tuple(read_reverse(self.study, *asked) for asked in answered.reverse.items())
        played = Round(
            number=plan.number,
            batch=self._batch_start,
            kind=plan.kind,
            advice=plan.advice,
            arm=None if plan.arm is None else ids[plan.arm],
            side=None if plan.side is None else plan.side.name,
            genes=plan.query.genes,
            chances=self._guessing.raise_chances(plan.chances, plan.query.choices),
            answer=answered.answer,
            counterfactuals=tuple(answered.counterfactuals),
            reverse=reverse,
            hits=score_hits(tally, self._beliefs.graph, answered, reverse, self._planner.rng(plan.number, 2)),
        )
        tally.add_evidence(played)
        self._learn(plan, played)

        # A miss can confirm nothing. A decoy or an extension moves base rates, and so bears on every hit.
        rates_moved = plan.kind == "decoy" or any(new.extension for new in reverse)
        named = (
            list(tally.hits) if rates_moved else [tally.study.family.index[h.pathway] for h in played.hits]
        )
        confirmed, doubted = (tuple(ids[p] for p in found) for found in verdicts.check_answers(tally, named))
        tally.confirm(confirmed, doubted)
        changes = self._judge.changes()
        tally.change(changes)
        return played.model_copy(
            update={
                "confirmed": confirmed,
                "doubted": doubted,
                "changes": changes,
                "noise_weight": round(self._selector.duets.noise_weight, 4),
                "candidates_left": len(verdicts.candidates(tally)),
                "stop_reason": None if self._answered else verdicts.stop_reason(tally),
            }
        )
