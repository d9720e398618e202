"""Playing a run in a terminal: progress, interruptions, and a model that falls silent."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from arise_core.cli.terminal import progress_display, tell
from arise_core.errors import Stopped

if TYPE_CHECKING:
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.run import Run
    from arise_core.stepping import Loop

_SAVE_SECONDS = 15
SILENT_SECONDS = 30.0


def play(
    loop: "Loop", model: "LanguageOracle | None", stop: threading.Event, save: Callable[["Run"], None]
) -> None:
    """To the end, unless it raises `OracleError` or `Stopped`. `save` is called now and then."""
    from arise_core.oracles.language.config import describe_bill

    saved_at = time.monotonic()
    with progress_display() as progress, watching(model):
        task = progress.add_task("Round 1", total=loop.study.settings.rounds, completed=len(loop.run.rounds))
        while played := loop.step(stop):
            used = f", {describe_bill(model.bill, model.config)}" if model else ""
            state = f"Round {played.number}, {played.candidates_left} pathways undecided{used}"
            progress.update(task, completed=played.number, description=state)
            if stop.is_set() and not loop.finished:
                raise Stopped("The run was stopped.")
            if time.monotonic() - saved_at > _SAVE_SECONDS:
                save(loop.run)
                saved_at = time.monotonic()


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """Ctrl-C, or a scheduler's SIGTERM, ends a run between rounds, and never in the middle of a write."""
    stop = threading.Event()
    handlers = {}
    # Only the main thread may set handlers.
    with suppress(ValueError):
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers[number] = signal.signal(number, lambda *_: stop.set())
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def watching(model: "LanguageOracle | None") -> Iterator[None]:
    """Say when the model is silent. On leaving, put the requests still in flight on the bill."""
    done = threading.Event()
    if model:
        threading.Thread(target=_report_silence, args=(model, done), daemon=True).start()
    try:
        yield
    finally:
        done.set()
        if model:
            model.account.abandon()


def _report_silence(model: "LanguageOracle", done: threading.Event) -> None:
    told = 0.0
    while not done.wait(SILENT_SECONDS / 30):
        silent = model.account.silent_seconds
        if silent < told:
            told = 0.0
        if silent >= max(SILENT_SECONDS, 2 * told):
            told = silent
            tell(
                f"The model has been silent for {silent:.0f} s. A request is given up after "
                f"{model.config.timeout:g} s (--timeout). Ctrl-C stops the run, and --resume asks again."
            )
