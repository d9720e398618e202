"""Plays a comparison's contrasts in turn, off the page's thread. It makes no Streamlit call."""

import logging
import time
from threading import BoundedSemaphore, RLock, Thread
from typing import TYPE_CHECKING, Any, Protocol

from arise_core.dashboard.worker import Worker
from arise_core.errors import AriseError, InputError
from arise_core.oracles.language.config import PROVIDERS
from arise_core.storage.comparison_store import ComparisonStore, run_id_of

if TYPE_CHECKING:
    from arise_core.enrichment.regulator_result import Regulators
    from arise_core.results.comparison import Comparison
    from arise_core.stepping import Loop

# Setting up a run takes far more memory than holding one.
_setting_up = BoundedSemaphore(2)


class Runs(Protocol):
    """What it needs of the workspace. Each run is played by its own worker, so that it never has two."""

    comparisons: ComparisonStore

    def open(self, run_id: str) -> Worker: ...
    def in_memory(self, run_id: str) -> Worker | None: ...
    def add_contrast(self, comparison_id: str, number: int, loop: "Loop") -> Worker: ...


class ComparisonWorker:
    """All tabs on a comparison share its worker."""

    def __init__(self, comparison_id: str, comparison: "Comparison", runs: Runs) -> None:
        self.id = comparison_id
        self.message: str | None = None
        self.seen = time.monotonic()
        # The language model whose budget all the runs share.
        self.oracle: Any = None
        self._comparison, self._runs = comparison, runs
        self._lock = RLock()
        self._thread: Thread | None = None
        self._current: Worker | None = None
        self._playing = self._closed = False

    @property
    def comparison(self) -> "Comparison":
        """With any rounds that its runs have gained, here or on their own pages."""
        self.seen = time.monotonic()
        with self._lock:
            for number, contrast in enumerate(self._comparison.contrasts):
                if worker := self._runs.in_memory(run_id_of(self.id, number)):
                    run, held = worker.run, contrast.run
                    if not held or (len(run.rounds), run.finished) != (len(held.rounds), held.finished):
                        self._comparison = self._comparison.with_contrast(number, run=run)
            return self._comparison

    @property
    def size(self) -> int:
        return len(self._comparison.contrasts)

    @property
    def active(self) -> bool:
        return self._thread is not None

    @property
    def uses_model(self) -> bool:
        return self._comparison.recipe.oracle.name in PROVIDERS

    def play(self, oracle: Any = None) -> None:
        """A comparison that uses a language model needs its `oracle`, now or from before."""
        with self._lock:
            if oracle is not None:
                self.oracle = oracle
                self._comparison = self._comparison.with_oracle(oracle.config.model_dump(mode="json"))
            if self._closed or self.active or (self.uses_model and self.oracle is None):
                return
            self._playing, self.message = True, None
            self._thread = Thread(target=self._work, name=f"arise-comparison-{self.id}", daemon=True)
            self._thread.start()

    def pause(self) -> None:
        with self._lock:
            self._playing = False
            if self._current:
                self._current.pause()

    def set_regulators(self, found: "dict[str, Regulators]") -> None:
        """`found` is by the contrasts' names."""
        for number, contrast in enumerate(self.comparison.contrasts):
            if contrast.name in found:
                worker = self._runs.open(run_id_of(self.id, number))
                worker.set_regulators(found[contrast.name])
                with self._lock:
                    self._comparison = self._comparison.with_contrast(number, run=worker.run)

    def rename(self, names: dict[str, str]) -> None:
        with self._lock:
            self._comparison = self._comparison.renamed(names)
            self._note_progress()

    def wait(self, seconds: float | None = None) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def close(self) -> None:
        """Stop for good, and write nothing more."""
        with self._lock:
            self._closed = True
            self.pause()

    def _work(self) -> None:
        try:
            while self._playing and (waiting := self.comparison.unsettled):
                self._play(waiting[0])
                self._note_progress()
            self._note_progress()
        except AriseError as error:
            self.message = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A contrast failed")
            self.message = (
                f"A contrast failed unexpectedly ({type(error).__name__}). The earlier ones are safe. "
                "Press Resume to try it again."
            )
        finally:
            with self._lock:
                self._playing, self._current, self._thread = False, None, None
                if self._comparison.finished:
                    self.oracle = None

    def _play(self, number: int) -> None:
        if (worker := self._worker_of(number)) is None:
            return
        with self._lock:
            self._current = worker
            if self._playing:
                worker.run_to_end()
        worker.wait()
        with self._lock:
            self._comparison = self._comparison.with_contrast(number, run=worker.run)
            self._comparison.release(worker.run)
            if worker.unsaved or not worker.run.finished:
                self._playing, self.message = False, worker.unsaved or worker.message

    def _worker_of(self, number: int) -> Worker | None:
        from arise_core.comparing import next_loop, oracle_for

        contrast = self._comparison.contrasts[number]
        if contrast.run:
            worker = self._runs.open(run_id_of(self.id, number))
            if self.oracle:
                oracle = oracle_for(contrast, self.oracle)
                worker.connect(oracle, oracle.config.model_dump(mode="json"))
            return worker
        try:
            with _setting_up:
                loop = next_loop(self._comparison.recipe, contrast, self.oracle)
        except InputError as error:
            with self._lock:
                self._comparison = self._comparison.with_contrast(number, problem=str(error))
            return None
        with self._lock:
            return None if self._closed else self._runs.add_contrast(self.id, number, loop)

    def _note_progress(self) -> None:
        with self._lock:
            if not self._closed:
                self._runs.comparisons.note_progress(self.id, self._comparison)
