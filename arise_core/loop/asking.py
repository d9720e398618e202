"""Putting a batch of planned rounds to the oracle, with the follow-up questions that the atoms need."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event

from arise_core.loop.agenda import Agenda
from arise_core.loop.planning import Plan, Planner
from arise_core.loop.record import Counterfactual
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import MAX_NAMED, Answer, Oracle, Pathway, Query, ReverseAnswer


@dataclass
class Answered:
    plan: Plan
    answer: Answer
    counterfactuals: list[Counterfactual] = field(default_factory=list)
    reverse: dict[int, ReverseAnswer] = field(default_factory=dict)


class Batch:
    """Keeps what it has been told, so that a pause between the two waves of questions loses nothing.

    `recorded` are the answers of the batch's first rounds, when a saved run ends inside it. They are not
    asked again, but they decide which follow-ups fall to the later rounds.
    """

    def __init__(
        self, tally: Tally, agenda: Agenda, planner: Planner, recorded: Sequence[Answer] = ()
    ) -> None:
        self._tally, self._agenda, self._planner = tally, agenda, planner
        self._candidates = set(agenda.candidates().tolist())
        self.plans = planner.plan_batch()
        self._recorded = len(recorded)
        self._answers = list(recorded)
        self._reverse: list[ReverseAnswer] | None = None
        self._perturbed: list[Answer] | None = None

    def ask(self, oracle: Oracle, stop: Event) -> list[Answered]:
        """The rounds that were not yet recorded, in order."""
        if unasked := self.plans[len(self._answers) :]:
            self._answers += map(self._known_only, oracle.forward([plan.query for plan in unasked], stop))
        rounds = [Answered(plan, answer) for plan, answer in zip(self.plans, self._answers, strict=False)]
        owed = [(place, pathway) for place, pathway in self._reverse_owed(rounds) if place >= self._recorded]
        copies = [
            (answered, neighbour, query)
            for place, answered in self._worth_perturbing(rounds)
            if place >= self._recorded and answered.plan.side is not None
            for neighbour, query in self._planner.counterfactuals(
                answered.plan, answered.plan.side, self._named(answered)
            )
        ]
        self._follow_up(oracle, [pathway for _, pathway in owed], [query for _, _, query in copies], stop)

        ids = self._tally.study.family.ids
        for (place, pathway), reverse in zip(owed, self._reverse or (), strict=True):
            rounds[place].reverse[pathway] = reverse
        for (answered, neighbour, query), answer in zip(copies, self._perturbed or (), strict=True):
            answered.counterfactuals.append(
                Counterfactual(
                    neighbour=None if neighbour is None else ids[neighbour],
                    genes=query.genes,
                    answer=self._known_only(answer),
                )
            )
        return rounds[self._recorded :]

    def _follow_up(self, oracle: Oracle, pathways: list[int], queries: list[Query], stop: Event) -> None:
        study = self._tally.study

        def ask_reverse() -> None:
            if pathways and self._reverse is None:
                asked = [Pathway(study.family.ids[number], study.family.names[number]) for number in pathways]
                self._reverse = oracle.reverse(asked, study.settings.reverse_size, stop)

        def ask_perturbed() -> None:
            if queries and self._perturbed is None:
                self._perturbed = oracle.forward(queries, stop)

        if oracle.info.batch_size > 1:
            with ThreadPoolExecutor(1) as pool:
                reversing = pool.submit(ask_reverse)
                ask_perturbed()
                reversing.result()
        else:
            ask_reverse()
            ask_perturbed()

    def _reverse_owed(self, rounds: list[Answered]) -> list[tuple[int, int]]:
        """Each reverse pass that is due, with the place of the first round that needs it."""
        tally, study = self._tally, self._tally.study
        extends = study.extends(self._agenda.part)
        owed = dict.fromkeys(self._agenda.genes_to_ask_for(), 0)
        for place, answered in enumerate(rounds):
            named = self._named(answered) if extends or any(study.settings.atom_weights[2:]) else []
            wanted = [p for p in named if p in self._candidates or not study.family.sizes[p]]
            if extends and answered.plan.arm is not None:
                wanted.append(answered.plan.arm)
            for pathway in filter(tally.needs_reverse, wanted):
                owed.setdefault(pathway, place)
        return [(place, pathway) for pathway, place in owed.items()]

    def _worth_perturbing(self, rounds: list[Answered]) -> list[tuple[int, Answered]]:
        """Counterfactuals triple the cost of a round, so an undecided pathway gets them for one hit."""
        tally, worth = self._tally, []
        untried = {
            pathway
            for pathway in self._candidates
            if tally.status[pathway] == "open"
            and all(hit.atoms.counterfactual is None for _, hit in tally.hits.get(pathway, ()))
        }
        for place, answered in enumerate(rounds if tally.study.settings.atom_weights[0] else ()):
            if untried.intersection(named := self._named(answered)):
                worth.append((place, answered))
                untried.difference_update(named)
        return worth

    def _named(self, answered: Answered) -> list[int]:
        if answered.plan.kind == "decoy":
            return []
        return [self._tally.study.family.index[named.pathway] for named in answered.answer.named]

    def _known_only(self, answer: Answer) -> Answer:
        """Any object can be an oracle, so the loop holds answers to the protocol itself."""
        study = self._tally.study
        known = (named for named in answer.named if named.pathway in study.family.index)
        named = {
            n.pathway: n for n in known if study.part_of(study.family.index[n.pathway]) == self._agenda.part
        }
        kept = () if answer.failure is not None else tuple(named.values())[:MAX_NAMED]
        return answer if len(kept) == len(answer.named) else answer.model_copy(update={"named": kept})
