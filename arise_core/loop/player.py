"""Playing the rounds of one part of the family: advise, draw, ask, confirm, learn, test."""

from collections import deque
from collections.abc import Sequence
from itertools import groupby
from threading import Event

from arise_core.loop.agenda import Agenda
from arise_core.loop.asking import Answered, Batch
from arise_core.loop.bandit import Bandit
from arise_core.loop.beliefs import Beliefs
from arise_core.loop.confirming import read_reverse, score_hits
from arise_core.loop.planning import Plan, Planner
from arise_core.loop.record import Part, Round
from arise_core.loop.shortlist import Guessing
from arise_core.loop.statuses import check_answers, selected, status_changes
from arise_core.loop.study import Study
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import Oracle


class Player:
    """The loop's working state. Built from the same `rounds`, it goes on in the same way."""

    def __init__(self, study: Study, part: Part, rounds: Sequence[Round]) -> None:
        self.study, self.part = study, part
        self._tally, self._beliefs = Tally(study), Beliefs(study)
        self._agenda = Agenda(self._tally, part)
        earlier = [played.noise_weight for played in rounds if part == "themes" and played.part == "library"]
        self._bandit = Bandit(self._tally, self._beliefs, *earlier[-1:])
        self._planner = Planner(self._tally, self._agenda, self._beliefs, self._bandit)
        self._guessing = Guessing(self._tally)
        self._batch: Batch | None = None
        self._batch_start = 1
        self._answered: deque[Answered] = deque()
        # Recorded rounds of an unfinished batch. The rest of it must be asked from the state before them.
        self._held: list[Round] = []
        self._replay(rounds)

    def ask(self, oracle: Oracle, stop: Event) -> None:
        """Get the next round's answers, unless they are in hand. After a pause, it can be called again."""
        if self._answered:
            return
        self._batch = self._batch or Batch(self._tally, self._agenda, self._planner)
        self._answered.extend(self._batch.ask(oracle, stop))
        self._batch_start = self._tally.rounds + 1
        self._absorb(self._batch.plans, self._held)
        self._batch, self._held = None, []

    def play(self) -> Round:
        answered = self._answered.popleft()
        tally, agenda, plan, ids = self._tally, self._agenda, answered.plan, self.study.family.ids
        reverse = tuple(read_reverse(tally, *asked) for asked in answered.reverse.items())
        played = Round(
            number=plan.number,
            part=self.part,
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
        expert_losses = self._learn(plan, played)

        # A miss can confirm nothing. A decoy or an extension moves base rates, and so bears on every hit.
        rates_moved = plan.kind == "decoy" or any(new.extension for new in reverse)
        named = list(tally.hits) if rates_moved else [self.study.family.index[h.pathway] for h in played.hits]
        named = [pathway for pathway in named if self.study.part_of(pathway) == self.part]
        confirmed, doubted = (tuple(ids[p] for p in found) for found in check_answers(tally, named))
        tally.confirm(confirmed, doubted)
        changes, selection = status_changes(tally, agenda), selected(tally, agenda)
        tally.change(changes)
        is_new, tally.selection[self.part] = tally.selection.get(self.part) != selection, selection
        return played.model_copy(
            update={
                "confirmed": confirmed,
                "doubted": doubted,
                "changes": changes,
                "selection": selection if is_new else None,
                "expert_losses": expert_losses,
                "noise_weight": round(self._bandit.duets.noise_weight, 4),
                "candidates_left": len(agenda.candidates()),
                "stop_reason": None if self._answered else agenda.stop_reason(),
            }
        )

    def _replay(self, rounds: Sequence[Round]) -> None:
        for (_, part), group in groupby(rounds, lambda played: (played.batch, played.part)):
            recorded = list(group)
            if part != self.part:
                self._absorb([], recorded)
                continue
            batch = Batch(self._tally, self._agenda, self._planner, [played.answer for played in recorded])
            same = [plan.query.genes for plan in batch.plans[: len(recorded)]] == [r.genes for r in recorded]
            if same and recorded[-1] is rounds[-1] and len(recorded) < len(batch.plans):
                self._batch, self._held = batch, recorded
            else:
                self._absorb(batch.plans, recorded)

    def _absorb(self, plans: Sequence[Plan], recorded: Sequence[Round]) -> None:
        for place, played in enumerate(recorded):
            self._tally.add(played)
            self._learn(plans[place] if place < len(plans) else None, played)

    def _learn(self, plan: Plan | None, played: Round) -> tuple[float, float] | None:
        expert_losses = None
        if plan is not None:
            self._guessing.learn(plan.query.choices, played)
            if plan.consultation is not None:
                expert_losses = self._bandit.learn(plan.consultation, played)
        self._beliefs.learn(played)
        return expert_losses
