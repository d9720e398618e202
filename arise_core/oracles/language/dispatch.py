"""Send requests in parallel, and put each usable answer in the cache as it arrives."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.budget import POLL_SECONDS
from arise_core.oracles.language.cache import AnswerCache, Entry
from arise_core.oracles.language.faults import GARBAGE, TOO_LONG, advice
from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.language.sender import Sender
from arise_core.oracles.protocol import Usage

_LANDING_SECONDS = 10.0
_LONGEST_BAD_REPLY = 2000


class Outcome(NamedTuple):
    reply: str
    failure: str | None
    usage: Usage


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    # The cache keys of its questions, and what cuts a reply into one part for each: None for an unusable one.
    keys: Sequence[str]
    split: Callable[[str, int], list[str | None]]


_Job = Future[dict[str, Outcome]]
# A stopped request goes on in the background. Whichever oracle resumes waits for it rather than pay again.
_under_way: dict[Path, _Job] = {}


class Dispatcher:
    """`payer` marks the answers that this run bought, to tell them from those that it reuses."""

    def __init__(self, sender: Sender, cache: AnswerCache, payer: str) -> None:
        self._sender, self._cache, self._payer = sender, cache, payer

    def recall(self, keys: Sequence[str], stop: Event) -> dict[str, Outcome]:
        """The answers that need no new request."""
        _wait_for([job for key in keys if (job := _under_way.get(self._cache.folder / key))], stop, each=True)
        return {
            key: Outcome(entry.reply, None, self._cost(entry))
            for key in keys
            if (entry := self._cache.get(key))
        }

    def send(self, requests: Sequence[Request], stop: Event) -> dict[str, Outcome]:
        if stop.is_set():
            raise Stopped("The run was stopped.")
        cancel = Event()
        jobs = [self._start(request, cancel) for request in requests]
        try:
            _wait_for(jobs, stop)
        finally:
            cancel.set()
        if errors := [error for job in jobs if job.done() and (error := job.exception())]:
            # Requests in flight are paid for, so let them reach the cache.
            _wait_for(jobs, stop, each=True, seconds=_LANDING_SECONDS)
            errors = [error for job in jobs if job.done() and (error := job.exception())]
            raise next((error for error in errors if not isinstance(error, Stopped)), errors[0])
        return {key: outcome for job in jobs for key, outcome in job.result().items()}

    def _cost(self, entry: Entry) -> Usage:
        return Usage(**entry.counts) if entry.payer == self._payer else Usage(reused_answers=1)

    def _start(self, request: Request, cancel: Event) -> _Job:
        job = _Job()
        places = [self._cache.folder / key for key in request.keys]
        _under_way.update(dict.fromkeys(places, job))

        def work() -> None:
            try:
                job.set_result(self._ask(request, cancel))
            except Exception as error:
                job.set_exception(error)
                cancel.set()
            finally:
                for place in places:
                    if _under_way.get(place) is job:
                        _under_way.pop(place, None)

        # Not a pool: its threads would hold up the program's exit until their requests ended.
        Thread(target=work, daemon=True).start()
        return job

    def _ask(self, request: Request, cancel: Event) -> dict[str, Outcome]:
        reply, count = self._sender.send(request.prompt, cancel), len(request.keys)
        if reply.failure == TOO_LONG and count == 1:
            raise OracleError(f"Even with one question, {TOO_LONG}. {advice(TOO_LONG)}")
        parts: list[str | None] = [None] * count if reply.failure else request.split(reply.text, count)
        outcomes = {}
        for key, part, usage in zip(request.keys, parts, _shares(reply.usage, count), strict=True):
            if part is None:
                outcomes[key] = Outcome(reply.text[:_LONGEST_BAD_REPLY], reply.failure or GARBAGE, usage)
            else:
                self._cache.put(key, Entry(reply=part, payer=self._payer, counts=usage.model_dump()))
                outcomes[key] = Outcome(part, None, usage)
        return outcomes


def _wait_for(jobs: list[_Job], stop: Event, *, each: bool = False, seconds: float = float("inf")) -> None:
    """Until all are done or, unless `each`, one has failed."""
    deadline = time.monotonic() + seconds
    while not stop.is_set():
        pending = [job for job in jobs if not job.done()]
        failed = not each and any(job.exception() for job in jobs if job.done())
        if not pending or failed or time.monotonic() > deadline:
            return
        wait(pending, POLL_SECONDS, FIRST_EXCEPTION)
    raise Stopped("The run was stopped.")


def _shares(usage: Usage, count: int) -> list[Usage]:
    """Whole numbers that add up to `usage`."""
    return [
        Usage(**{name: total // count + (position < total % count) for name, total in usage})
        for position in range(count)
    ]
