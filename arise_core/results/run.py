"""A run: its inputs, and the rounds played so far."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from arise_core.loop import verdicts
from arise_core.loop.beliefs import learn_graph
from arise_core.loop.graph import Graph
from arise_core.loop.record import Round, StopReason
from arise_core.loop.study import Study
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import Usage
from arise_core.results.decoys import Habits, measure_habits
from arise_core.results.explanation import Explanation, explain
from arise_core.results.table import results_table


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Everything here is read from the record. Looking at a run never calls the oracle."""

    study: Study
    rounds: tuple[Round, ...]

    def __repr__(self) -> str:
        state = "finished" if self.finished else "unfinished"
        calls = len(self.tally.having("enriched"))
        return f"<Run on {self.study.genes.source!r}: {len(self.rounds)} rounds, {calls} enriched, {state}>"

    @cached_property
    def results(self) -> pd.DataFrame:
        """One row for each tested pathway, best first."""
        return results_table(self.tally, finished=self.finished)

    @property
    def exploratory(self) -> bool:
        """True when the genes were not chosen by significance."""
        return self.study.genes.exploratory

    @cached_property
    def stop_reason(self) -> StopReason | None:
        return self.rounds[-1].stop_reason if self.rounds else verdicts.stop_reason(self.tally)

    @property
    def finished(self) -> bool:
        return self.stop_reason is not None

    def at(self, rounds: int) -> "Run":
        """The run as it stood after this many rounds."""
        return self if rounds >= len(self.rounds) else Run(self.study, self.rounds[: max(rounds, 0)])

    def explain(self, pathway: str) -> Explanation:
        return explain(self.tally, self.rounds, self.results, pathway)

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
        return sum((played.usage for played in self.rounds), Usage())

    @cached_property
    def habits(self) -> Habits:
        return measure_habits(self.study, self.rounds)

    @property
    def warnings(self) -> list[str]:
        """What must be said wherever the results appear."""
        settings, warnings = self.study.settings, []
        if self.exploratory:
            warnings.append(
                "Exploratory: these genes were not chosen by significance, so the q-values do not carry "
                "their usual guarantee. Treat the calls as leads to follow up."
            )
        if settings.method == "paper" or not settings.list_check:
            warnings.append(
                "This run follows the method as published, for teaching and comparison. It can miss real "
                "pathways and report an oracle's habits as biology. Do not report its calls."
            )
        if self.habits.no_better_than_decoys:
            warnings.append(
                f"The oracle does no better on your genes than on random ones. {self.habits.summary} "
                "Its answers add little: rely on the q-values, or choose a stronger model."
            )
        if failed := sum(played.failed for played in self.rounds):
            warnings.append(
                f"{failed} of {len(self.rounds)} rounds got no usable answer and count in no check."
            )
        if self.stop_reason == "budget" and (left := len(self.tally.having("open"))):
            warnings.append(
                f"The run used all {settings.rounds} rounds with {left} of its candidate pathways still "
                "undecided. Allow more rounds to settle them."
            )
        return warnings
