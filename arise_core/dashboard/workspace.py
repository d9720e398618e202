"""One person's runs: those on disk, and the workers of those in memory. It makes no Streamlit call."""

import hashlib
import shutil
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock, RLock
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from arise_core.dashboard.comparison_worker import ComparisonWorker
from arise_core.dashboard.limits import is_shared, limits
from arise_core.dashboard.worker import Worker
from arise_core.errors import AriseError
from arise_core.paths import home
from arise_core.storage.comparison_store import ComparisonStore
from arise_core.storage.store import RunLog, RunStore, Summary

if TYPE_CHECKING:
    from arise_core.results.comparison import Comparison
    from arise_core.results.run import Run
    from arise_core.stepping import Loop

_Key = tuple[Path, str]
# A worker stays findable while anything holds it, so that a run never has two.
_alive: WeakValueDictionary[_Key, Worker] = WeakValueDictionary()
_kept: dict[_Key, Worker] = {}
_comparisons: dict[_Key, ComparisonWorker] = {}
_lock = RLock()
_opening = Lock()


class Workspace:
    """`visitor` is a browser's secret in shared mode, and None when the server is one person's own."""

    def __init__(self, visitor: str | None = None) -> None:
        name = visitor and hashlib.sha256(visitor.encode()).hexdigest()[:32]
        self.folder = home() / "visitors" / name if name else home()
        self.store = RunStore(self.folder / "runs")
        self.comparisons = ComparisonStore(self.folder / "comparisons")

    def summaries(self) -> list[Summary]:
        """Runs and comparisons, the most recently saved first."""
        return sorted([*self.store.summaries(), *self.comparisons.summaries()], key=lambda each: -each.saved)

    def add(self, run: "Run", loop: "Loop | None" = None) -> Worker:
        """Save a new or uploaded run, and give its worker, paused."""
        if is_shared():
            self._make_room(0 if run.finished else run.study.settings.rounds)
        worker = self._keep(run, self.store.new_log(), loop)
        worker.save()
        return worker

    def open(self, run_id: str) -> Worker:
        if (worker := self._known(run_id)) is None:
            with _opening:
                worker = self._known(run_id) or self._keep(*self._store_of(run_id).open(run_id))
        return worker

    def in_memory(self, run_id: str) -> Worker | None:
        worker = _alive.get((self.folder, run_id))
        return worker if worker and worker.in_memory else None

    def add_comparison(self, comparison: "Comparison") -> ComparisonWorker:
        """Save a new or uploaded comparison, and give its worker, paused."""
        if is_shared():
            if len(comparison.contrasts) > (most := limits().runs_in_memory):
                raise AriseError(f"This server compares at most {most} contrasts at once. Leave some out.")
            unfinished = (run.study.settings.rounds for run in comparison.runs.values() if not run.finished)
            self._make_room(max([comparison.recipe.settings.get("rounds", 0), *unfinished]))
        return self._keep_comparison(ComparisonWorker(self.comparisons.add(comparison), comparison, self))

    def add_contrast(self, comparison_id: str, number: int, loop: "Loop") -> Worker:
        worker = self._keep(loop.run, self.comparisons.new_run_log(comparison_id, number), loop)
        worker.save()
        return worker

    def open_comparison(self, comparison_id: str) -> ComparisonWorker:
        if (worker := _comparisons.get((self.folder, comparison_id))) is None:
            comparison = self.comparisons.load(comparison_id, lambda run_id: self.open(run_id).run)
            worker = ComparisonWorker(comparison_id, comparison, self)
        return self._keep_comparison(worker)

    def delete_comparison(self, comparison_id: str) -> None:
        if worker := _comparisons.pop((self.folder, comparison_id), None):
            worker.close()
        with _lock:
            held = [run_id for folder, run_id in _alive if folder == self.folder]
        for run_id in held:
            if self.comparisons.holding(run_id) == comparison_id:
                self._close(run_id)
        self.comparisons.delete(comparison_id)

    def _keep_comparison(self, worker: ComparisonWorker) -> ComparisonWorker:
        """Idle comparisons leave memory, least recently seen first, once they hold too many runs."""
        with _lock:
            worker = _comparisons.setdefault((self.folder, worker.id), worker)
            held = 0
            for key, other in sorted(_comparisons.items(), key=lambda item: -item[1].seen):
                held += other.size
                is_old = time.monotonic() - other.seen > limits().idle_seconds
                if (
                    (is_old or held > 3 * limits().runs_in_memory)
                    and other is not worker
                    and not other.active
                ):
                    del _comparisons[key]
        return worker

    def _store_of(self, run_id: str) -> RunStore:
        comparison_id = self.comparisons.holding(run_id)
        return self.comparisons.runs_of(comparison_id) if comparison_id else self.store

    def _known(self, run_id: str) -> Worker | None:
        with _lock:
            if worker := _alive.get((self.folder, run_id)):
                worker.seen = time.monotonic()
                _kept[self.folder, run_id] = worker
            _release_idle(but=worker)
            return worker

    def delete(self, run_id: str) -> None:
        self._close(run_id)
        self.store.delete(run_id)

    def _close(self, run_id: str) -> None:
        with _lock:
            _kept.pop((self.folder, run_id), None)
            worker = _alive.pop((self.folder, run_id), None)
        if worker:
            worker.close()

    def restore(self, run_id: str, store: RunStore | None = None) -> None:
        if is_shared():
            self._require_a_free_place()
        (store or self.store).restore(run_id)

    def _keep(self, run: "Run", log: RunLog, loop: "Loop | None" = None) -> Worker:
        worker = Worker(run, log, loop, self._store_of(log.id), self._admit)
        with _lock:
            _alive[self.folder, worker.id] = _kept[self.folder, worker.id] = worker
            _release_idle(but=worker)
        return worker

    def _admit(self, worker: Worker) -> None:
        with _lock:
            others = [
                (key, w) for key, w in _alive.items() if w is not worker and w.active and w.state == "playing"
            ]
        own = sorted((w for (folder, _), w in others if folder == self.folder), key=lambda w: w.seen)
        if len(own) >= limits().playing_runs_each:
            own[0].pause("This run paused when you started another. Press Play to go on.")
        elif len(others) >= limits().playing_runs:
            raise AriseError("The server is playing as many runs as it can. Press Play again in a minute.")

    def _make_room(self, rounds: int) -> None:
        if rounds > limits().rounds:
            raise AriseError(f"This server plays at most {limits().rounds} rounds a run. Allow fewer rounds.")
        self._require_a_free_place()
        _clear_old_visitors(self.folder)

    def _require_a_free_place(self) -> None:
        most = limits().saved_runs_each
        if len(self.summaries()) >= most:
            raise AriseError(
                f"This server keeps {most} runs a visitor. Delete one under Saved runs, then try again."
            )


def _release_idle(*, but: Worker | None) -> None:
    """Least recently seen first. A run that is playing, or that the disk does not have, stays."""
    now, bounds = time.monotonic(), limits()
    held = sorted((item for item in _alive.items() if item[1].in_memory), key=lambda item: item[1].seen)
    count = len(held)
    for key, worker in held:
        spare = count > bounds.runs_in_memory or now - worker.seen > bounds.idle_seconds
        irreplaceable = worker.unsaved and now - worker.seen < bounds.kept_days * 86400
        if spare and worker is not but and not worker.active and not irreplaceable:
            worker.release()
            _kept.pop(key, None)
            count -= 1


def _clear_old_visitors(own: Path) -> None:
    """Delete the folders of visitors who are long gone, then of the least recent until the rest fit."""
    with _lock:
        present = {own, *(folder for folder, _ in _kept)}
    folders = sorted((*_last_use_and_size(folder), folder) for folder in own.parent.glob("*/"))
    total = sum(size for _, size, _ in folders)
    for used, size, folder in folders:
        expired = time.time() - used > limits().kept_days * 86400
        if folder not in present and (expired or total > limits().disk_bytes):
            shutil.rmtree(folder, ignore_errors=True)
            total -= size
    if total > limits().disk_bytes:
        raise AriseError("The server has no room for another run. Delete one under Saved runs, or try later.")


def _last_use_and_size(folder: Path) -> tuple[float, int]:
    used, size = 0.0, 0
    for path in folder.rglob("*"):
        with suppress(OSError):
            status = path.stat()
            used, size = max(used, status.st_mtime), size + status.st_size
    return used, size
