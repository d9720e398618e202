"""A run: its inputs, and the rounds played so far."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from arise_core.enrichment.regulator_result import Regulators
from arise_core.loop.agenda import Agenda
from arise_core.loop.beliefs import learn_graph
from arise_core.loop.graph import Graph
from arise_core.loop.record import Part, Round, Selected, StopReason
from arise_core.loop.statuses import selected
from arise_core.loop.study import Study
from arise_core.loop.tally import Tally
from arise_core.notebook import summary_html
from arise_core.oracles.protocol import Usage
from arise_core.results import coverage
from arise_core.results.cautions import cautions
from arise_core.results.decoys import Habits, measure_habits
from arise_core.results.explanation import Explanation, explain
from arise_core.results.table import own_copy, results_table
from arise_core.results.verdicts import Verdicts, reach_verdicts


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Everything here is read from the record. Looking at a run never calls the oracle."""

    study: Study
    rounds: tuple[Round, ...]
    # All that a model billed for it, which is more than its rounds hold when answers were lost or unusable.
    bill: Usage | None = None
    saved_verdicts: Verdicts | None = None

    def __repr__(self) -> str:
        state = "finished" if self.finished else "unfinished"
        calls = len(self.tally.having("enriched"))
        return f"<Run on {self.study.genes.source!r}: {len(self.rounds)} rounds, {calls} enriched, {state}>"

    def _repr_html_(self) -> str:
        study, calls, found = self.study, self.calls, self.study.regulators
        named = [f"{call.name} {found.activity(call) or ''}".strip() for call in found.calls] if found else []
        state = "." if self.finished else ", unfinished."
        lines = [
            f"{study.library.title}. Oracle: {study.oracle.label}. {len(self.rounds):,} rounds{state}",
            f"The calls hold {self.explained.genes:,} of the list's {self.explained.of:,} genes.",
            f"Regulators: {', '.join(named) or 'none called'}." if found else "",
        ]
        title = f"{study.genes.source}: {len(calls):,} of {len(study.family):,} pathways enriched"
        return summary_html(title, lines, calls[["name", "direction", "q_list", "genes"]], self.warnings)

    @property
    def results(self) -> pd.DataFrame:
        """One row for each tested pathway, best first. It is a copy, which you may edit."""
        return own_copy(self._table)

    @property
    def calls(self) -> pd.DataFrame:
        """The rows of `results` that are enriched."""
        return own_copy(self._table[self._table["status"] == "enriched"])

    @property
    def unexplained(self) -> pd.DataFrame:
        """The list's genes that are in no call, strongest first, with their names."""
        return coverage.unexplained(self.tally)

    @cached_property
    def explained(self) -> coverage.Explained:
        """How many of the list's genes, and of its strongest, are in a call."""
        return coverage.explained(self.tally)

    @property
    def explained_by_round(self) -> list[float]:
        return coverage.explained_by_round(self.tally, self.rounds)

    @property
    def exploratory(self) -> bool:
        """True when the genes were not chosen by significance."""
        return self.study.genes.exploratory

    @property
    def finished(self) -> bool:
        return self.stop_reason is not None

    @property
    def stop_reason(self) -> StopReason | None:
        if self.part_in_play or (self.study.themes and not self.study.themes.joined):
            return None
        return "budget" if "budget" in self._stop_reasons.values() else "settled"

    @property
    def part_in_play(self) -> Part | None:
        """The part of the family that the next round is about."""
        return next((part for part, reason in self._stop_reasons.items() if reason is None), None)

    def at(self, rounds: int) -> "Run":
        """The run as it stood after this many rounds."""
        if rounds >= len(self.rounds):
            return self
        themes, rounds = self.study.themes, max(rounds, 0)
        too_early = themes is not None and rounds < (themes.after_round or 0)
        return Run(self.study.before_themes if too_early else self.study, self.rounds[:rounds])

    def with_regulators(self, found: Regulators) -> "Run":
        return replace(self, study=replace(self.study, regulators=found))

    def explain(self, pathway: str) -> Explanation:
        return explain(self.tally, self.rounds, self._table, pathway)

    @property
    def selected(self) -> list[str]:
        """The pathways that are chosen to explain the list, whether or not the oracle has backed them yet."""
        return [chosen.pathway for chosen in self.selection]

    @cached_property
    def selection(self) -> tuple[Selected, ...]:
        tally = self.tally
        found: list[Selected] = []
        for part in self.study.parts:
            if part in tally.selection:
                found += tally.selection[part]
            elif tally.rounds_in[part]:
                # Format 1 had no selection.
                calls = (call for call in tally.having("enriched") if self.study.part_of(call) == part)
                found += [Selected(pathway=self.study.family.ids[call]) for call in calls]
            else:
                found += selected(tally, Agenda(tally, part))
        return tuple(found)

    @cached_property
    def verdicts(self) -> Verdicts:
        saved = self.saved_verdicts
        if saved and (saved.rounds, len(saved.order)) == (len(self.rounds), len(self.study.family)):
            return saved
        return reach_verdicts(self.tally)

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.study, self.rounds)

    @cached_property
    def graph(self) -> Graph:
        graph = Graph(self.study.graph_prior)
        for played in self.rounds:
            learn_graph(graph, self.study, played)
        return graph

    @cached_property
    def usage(self) -> Usage:
        proposal = self.study.themes and self.study.themes.proposal
        recorded = sum((played.usage for played in self.rounds), Usage())
        recorded = sum((asked.usage for asked in proposal.exchanges), recorded) if proposal else recorded
        return (
            self.bill.model_copy(update={"reused_answers": recorded.reused_answers})
            if self.bill
            else recorded
        )

    @cached_property
    def habits(self) -> Habits:
        return measure_habits(self.study, self.rounds)

    @property
    def warnings(self) -> list[str]:
        """What must be said wherever the results appear."""
        return cautions(self.tally, self.rounds, self.habits, self.stop_reason)

    @cached_property
    def _table(self) -> pd.DataFrame:
        return results_table(self.tally, self.verdicts, finished=self.finished)

    @cached_property
    def _stop_reasons(self) -> dict[Part, StopReason | None]:
        last = {played.part: played.stop_reason for played in self.rounds}
        return {
            part: last[part] if part in last else self._settled_at_once(part) for part in self.study.parts
        }

    def _settled_at_once(self, part: Part) -> StopReason | None:
        tally = Tally(self.study)
        return (
            None if tally.significant[self.study.pathways(part)].any() else Agenda(tally, part).stop_reason()
        )
