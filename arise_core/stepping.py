"""A run in progress: the library's rounds, then the themes' proposal and their rounds."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Event

from arise_core.errors import InputError, OracleError, Stopped
from arise_core.loop.player import Player
from arise_core.loop.record import Round, Themes
from arise_core.loop.study import Study
from arise_core.loop.themes import join_themes
from arise_core.oracles.choice import gene_set_oracle, reads_gene_sets
from arise_core.oracles.proposals import Proposer
from arise_core.oracles.protocol import Oracle
from arise_core.results.run import Run


class Loop:
    """Steps a run one round at a time. Given the `rounds` of a saved run, it goes on to the same result.

    One thread steps it. Any thread may read `run`.
    """

    def __init__(self, study: Study, oracle: Oracle, rounds: Sequence[Round] = ()) -> None:
        self.oracle = oracle
        self._run = Run(study, tuple(rounds), getattr(oracle, "bill", None))
        part = self._run.part_in_play if rounds else None
        self._player = Player(study, part, rounds) if part else None

    @property
    def run(self) -> Run:
        """The run so far. It never changes: each step makes a new one."""
        return self._run

    @property
    def study(self) -> Study:
        return self._run.study

    @property
    def finished(self) -> bool:
        return self._run.finished

    def step(self, stop: Event | None = None) -> Round | None:
        """Play one round, or return None when the run is over.

        A step happens whole or not at all. After any exception, another step tries the same round again.
        """
        try:
            return self._step(stop or Event())
        finally:
            if (bill := getattr(self.oracle, "bill", None)) != self._run.bill:
                self._run = replace(self._run, bill=bill)

    def __iter__(self) -> Iterator[Round]:
        return iter(self.step, None)

    def finish(self) -> Run:
        deque(self, maxlen=0)
        return self.run

    def _step(self, stop: Event) -> Round | None:
        if (themes := self.study.themes) and not themes.joined and not self._run.part_in_play:
            self._join(themes, stop)
        if (part := self._run.part_in_play) is None:
            return None
        # The player is put back only once its round is recorded, so one that was interrupted is built anew.
        player, self._player = self._player, None
        if player is None or player.part != part:
            player = Player(self.study, part, self._run.rounds)
        try:
            player.ask(self.oracle, stop)
        except (OracleError, Stopped):
            self._player = player
            raise
        played = player.play()
        self._run = Run(self.study, (*self._run.rounds, played), self._run.bill)
        self._player = player
        return played

    def _join(self, themes: Themes, stop: Event) -> None:
        """Themes come after the library's rounds, so they cannot change any number of the library's."""
        if themes.proposal is None:
            if not isinstance(self.oracle, Proposer):
                raise InputError("This run's themes are still to be proposed. Resume it with its model.")
            themes = themes.model_copy(update={"proposal": self.oracle.propose(themes.request, stop)})
        study = join_themes(self.study, themes, len(self._run.rounds))
        if reads_gene_sets(self.oracle):
            self.oracle = gene_set_oracle(
                study.family, study.oracle, study.oracle_settings, study.settings.seed
            )
        self._player, self._run = None, Run(study, self._run.rounds, self._run.bill)
