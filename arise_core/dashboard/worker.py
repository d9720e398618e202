"""Plays a run off the page's thread and saves each round. It makes no Streamlit call."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock, RLock, Thread
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError

from arise_core.dashboard.limits import limits
from arise_core.errors import AriseError, Stopped
from arise_core.oracles.language.account import Account, open_account
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.storage.store import RunLog, RunStore, SaveError

if TYPE_CHECKING:
    from arise_core.enrichment.regulator_result import Regulators
    from arise_core.oracles.protocol import Oracle
    from arise_core.results.run import Run
    from arise_core.stepping import Loop

State = Literal["playing", "paused", "finished"]
DEFAULT_DELAY = 0.25
# A message names a setting in words, and then its flag for the command line.
_FLAG = re.compile(r" \(--[a-z-]+\)")
_NOT_CONNECTED = "This run uses a language model. Check the connection and the budget, then resume."


class Worker:
    """All tabs on a run share its worker. It has a thread only while there are rounds to play.

    `admit` is asked before it plays, and raises `AriseError` to refuse.
    """

    def __init__(
        self,
        run: "Run",
        log: RunLog,
        loop: "Loop | None",
        store: RunStore,
        admit: Callable[["Worker"], None],
    ) -> None:
        self.id = log.id
        self.message: str | None = None
        # Why the disk is behind the run, if it is.
        self.unsaved: str | None = None
        self.busy = False
        self.seen = time.monotonic()
        self._held: tuple[Run, RunLog] | None = (run, log)
        self._loop, self._store, self._admit = loop, store, admit
        self.oracle: Oracle | None = loop.oracle if loop else None
        # Held so that its journal is read once.
        self._account: Account | None = None
        self._delay = DEFAULT_DELAY
        self._playing = self._hurrying = self._closed = False
        self._steps = 0
        self._thread: Thread | None = None
        self._lock, self._saving = RLock(), RLock()
        # Held while the loop is rebuilt or stepped.
        self._using_loop = Lock()
        self._stop, self._wake = Event(), Event()
        if self.needs_oracle:
            self.message = _NOT_CONNECTED

    @property
    def run(self) -> "Run":
        """The latest run. Reading it shows that a tab is still watching."""
        self.seen = time.monotonic()
        self._update_bill()
        return self._run

    @property
    def state(self) -> State:
        return "finished" if self._run.finished else "playing" if self._playing else "paused"

    @property
    def in_memory(self) -> bool:
        return self._held is not None

    @property
    def active(self) -> bool:
        return self._thread is not None

    @property
    def needs_oracle(self) -> bool:
        """A reopened run never contacts a model until the user has seen where it would send the genes."""
        return self._run.study.oracle.name in PROVIDERS and self.oracle is None and not self._run.finished

    @property
    def delay(self) -> float:
        return self._delay

    @delay.setter
    def delay(self, seconds: float) -> None:
        if seconds != self._delay:
            self._delay = seconds
            self._wake.set()

    def play(self) -> None:
        self._start(playing=True)

    def run_to_end(self) -> None:
        self._start(playing=True, hurrying=True)

    def step(self) -> None:
        """Play one round, then stay paused."""
        self._start(playing=False)

    def pause(self, message: str | None = None) -> None:
        with self._lock:
            self._playing, self._steps = False, 0
            self.message = message or self.message
            self._stop.set()
            self._wake.set()

    def connect(self, oracle: "Oracle", settings: dict[str, Any]) -> None:
        """Pause, and use this oracle from now on. The run records its `settings`."""
        self.pause()
        self.wait()
        with self._lock:
            study = replace(self._run.study, oracle=oracle.info, oracle_settings=settings)
            self._held = replace(self._run, study=study), self._record[1]
            self.oracle, self._loop, self.message = oracle, None, None
        self.save()

    def reopen(self, edit: Callable[["Run"], "Run"]) -> None:
        """Put an edited run in place of this one, and save it. A run that was playing goes on."""
        was_playing, hurrying = self.state == "playing", self._hurrying
        self.pause()
        self.wait()
        with self._lock:
            self._held, self._loop = (edit(self._run), self._record[1]), None
            self.message = _NOT_CONNECTED if self.needs_oracle else self.message
        self.save()
        if was_playing:
            self._start(playing=True, hurrying=hurrying)

    def set_regulators(self, found: "Regulators") -> None:
        self.reopen(lambda run: run.with_regulators(found))

    def allow_more(self, rounds: int) -> None:
        """Reopen a run that ended at its limit of rounds. It is then paused."""
        from arise_core.api import with_more_rounds

        if self._run.stop_reason == "budget":
            self.reopen(lambda run: with_more_rounds(run, rounds))

    def prepare(self) -> None:
        """Rebuild a reopened run's loop in the background, ahead of its next round. No oracle is asked."""
        in_hand = self._loop or self.active or self._using_loop.locked()
        if not (in_hand or self._run.finished or self.needs_oracle):
            Thread(target=self._prepare, name=f"arise-prepare-{self.id}", daemon=True).start()

    def wait(self, seconds: float | None = None) -> None:
        """Until it pauses or finishes."""
        if thread := self._thread:
            thread.join(seconds)

    def save(self) -> None:
        with self._saving:
            if not self._closed:
                self._save(self._run)

    def release(self) -> None:
        """Forget the run and any key, unless it is playing. An open tab may hold a worker for days."""
        with self._lock:
            if not self.active:
                self._held = self._loop = self.oracle = self._account = None

    def close(self) -> None:
        """Stop for good, and write nothing more."""
        with self._saving:
            self._closed = True
        self.pause("This run was deleted.")

    @property
    def _record(self) -> "tuple[Run, RunLog]":
        with self._lock:
            if self._held is None:
                self._held = self._store.open(self.id)
                self.message = _NOT_CONNECTED if self.needs_oracle else self.message
            return self._held

    @property
    def _run(self) -> "Run":
        return self._record[0]

    def _update_bill(self) -> None:
        """Replies still land after a pause, and a kill leaves the saved run behind its account."""
        if self.active or self._run.study.oracle.name not in PROVIDERS or self._run.finished:
            return
        # An uploaded run's settings may be damaged. The page that resumes it says so.
        with self._saving, suppress(ValidationError):
            run, log = self._record
            config = ModelConfig(**run.study.oracle_settings)
            if config.run_id and not self.active:
                self._account = open_account(
                    self._store.folder.parent / "answers", config.run_id, config.part, run.usage
                )
                if (bill := self._account.bill(config.part)) != run.usage:
                    self._held = replace(run, bill=bill), log
                    self.save()

    def _start(self, *, playing: bool, hurrying: bool = False) -> None:
        self.seen = time.monotonic()
        if self._closed or self._run.finished or self.needs_oracle:
            return
        try:
            self._admit(self)
        except AriseError as error:
            self.message = str(error)
            return
        with self._lock:
            self._playing, self._hurrying, self.message = playing, hurrying, None
            self._steps = 0 if playing else self._steps + 1
            self.busy = True
            self._wake.set()
            if self._thread is None:
                self._thread = Thread(target=self._work, name=f"arise-run-{self.id}", daemon=True)
                self._thread.start()

    def _work(self) -> None:
        while self._take_turn():
            try:
                with self._using_loop:
                    self._play_round()
            except Stopped:
                pass
            except AriseError as error:
                self.pause(_FLAG.sub("", str(error)))
            except Exception as error:
                logging.getLogger(__name__).exception("A round failed")
                self.pause(
                    f"Round {len(self._run.rounds) + 1} failed unexpectedly ({type(error).__name__}). "
                    "The earlier rounds are safe. Press Play to try it again."
                )
            if time.monotonic() - self.seen > limits().unwatched_seconds and not self._run.finished:
                self.pause("The run paused because no tab was watching it. Press Play to go on.")
            if self._playing and not self._run.finished:
                self.busy = False
                # Even in a hurry, pages get a turn at the interpreter.
                self._wake.wait(0.001 if self._hurrying else self._delay)

    def _take_turn(self) -> bool:
        with self._lock:
            if self._run.finished:
                self._playing, self._steps = False, 0
                self._loop = self.message = None
                # With more rounds allowed, the same key must go on paying.
                if self._run.stop_reason != "budget":
                    self.oracle = None
            self.busy = self._playing or self._steps > 0
            if not self.busy:
                self._thread = None
                return False
            self._steps = max(self._steps - 1, 0)
            self._stop = Event()
            self._wake.clear()
            return True

    def _prepare(self) -> None:
        from arise_core.api import resume

        # If it fails, the next round fails in the same way, and says why.
        with self._using_loop, suppress(AriseError):
            if self._loop is None and (held := self._held):
                loop = resume(held[0], self.oracle)
                with self._lock:
                    if self._held is held:
                        self._loop = loop

    def _play_round(self) -> None:
        from arise_core.api import resume

        loop = self._loop = self._loop or resume(self._run, self.oracle)
        try:
            loop.step(self._stop)
        finally:
            with self._saving:
                # A pause may have moved the bill, or added the themes.
                if not self._closed and loop.run is not self._run:
                    # Saved before it is shown, so that no round on screen can be lost.
                    self._save(loop.run)
                    self._held = loop.run, self._record[1]

    def _save(self, run: "Run") -> None:
        try:
            self._record[1].save(run)
            self.unsaved = None
        except SaveError as error:
            if self.unsaved is None:
                self.pause("The run paused because it cannot be saved. Press Play to go on in memory.")
            self.unsaved = str(error)
