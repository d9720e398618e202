"""Get answers from the cache or by requests in parallel, and account for every token once."""

import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock, Thread
from typing import NamedTuple

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.account import Account
from arise_core.oracles.language.budget import POLL_SECONDS, Budget
from arise_core.oracles.language.cache import AnswerCache, Entry
from arise_core.oracles.language.faults import PassingFault
from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.language.replies import CUT_SHORT, GARBAGE, REFUSED
from arise_core.oracles.language.sender import Sender
from arise_core.oracles.protocol import Usage

# The run pauses at five bad replies in a row, or two requests that failed every try.
_MOST_STRIKES = 5
_STRIKES_FOR_NO_REPLY = 3
_LANDING_SECONDS = 10.0
_LONGEST_BAD_REPLY = 2000
ADVICE = {
    REFUSED: "Try another model.",
    CUT_SHORT: "Allow more thinking tokens, or lower the queries per request.",
    GARBAGE: "Check the address, or use a model that supports structured output.",
}

# A stopped request goes on in the background. Whichever oracle resumes waits for it rather than pay again.
_under_way: dict[Path, Future[None]] = {}


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    # The cache keys of its questions, and what cuts a reply into one part for each.
    keys: Sequence[str]
    split: Callable[[str, int], list[str | None]]


class Outcome(NamedTuple):
    reply: str
    failure: str | None
    usage: Usage


class Dispatcher:
    def __init__(self, sender: Sender, cache: AnswerCache, budget: Budget, account: Account) -> None:
        self._sender, self._cache, self._budget, self._account = sender, cache, budget, account
        self._name = uuid.uuid4().hex
        self._lock = Lock()
        self._strikes = 0
        self._struck_keys: list[str] = []
        # Paid for, but part of no answer: it is reported with the next one.
        self._owed = account.unrecorded

    def resolve(
        self, keys: Sequence[str], plan: Callable[[list[int]], list[Request]], stop: Event
    ) -> list[Outcome]:
        """`plan` makes the requests for the positions that the cache lacks."""
        _wait_for([job for key in keys if (job := _under_way.get(self._cache.folder / key))], stop, each=True)
        entries = {key: entry for key in keys if (entry := self._cache.get(key))}
        requests = plan([position for position, key in enumerate(keys) if key not in entries])
        with self._lock:
            if self._strikes >= _MOST_STRIKES:
                self._strikes = 0
        cancel = Event()
        jobs = [self._start(request, entries, cancel) for request in requests]
        try:
            _wait_for(jobs, stop)
        finally:
            cancel.set()
        if errors := [error for job in jobs if job.done() and (error := job.exception())]:
            # Requests in flight are paid for, so let them reach the cache.
            _wait_for(jobs, stop, each=True, seconds=_LANDING_SECONDS)
            raise next((error for error in errors if not isinstance(error, Stopped)), errors[0])
        with self._lock:
            outcomes = [self._collect(key, entries[key]) for key in keys]
            self._account.book(sum((outcome.usage for outcome in outcomes), Usage()))
            if outcomes:
                outcomes[0] = outcomes[0]._replace(usage=outcomes[0].usage + self._owed)
                self._owed = Usage()
        return outcomes

    def owe(self, usage: Usage) -> None:
        with self._lock:
            self._owed += usage

    def _start(self, request: Request, entries: dict[str, Entry], cancel: Event) -> Future[None]:
        job: Future[None] = Future()
        places = [self._cache.folder / key for key in request.keys]
        _under_way.update(dict.fromkeys(places, job))

        def work() -> None:
            try:
                entries.update(self._ask(request, cancel))
                job.set_result(None)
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

    def _ask(self, request: Request, cancel: Event) -> dict[str, Entry]:
        try:
            reply = self._sender.send(request.prompt, cancel)
        except PassingFault as fault:
            self._strike(_STRIKES_FOR_NO_REPLY, (), f"{fault}. Resume once that is put right.")
            return dict.fromkeys(request.keys, Entry(failure=str(fault), unreported=Usage()))
        count = len(request.keys)
        parts: list[str | None] = [None] * count if reply.failure else request.split(reply.text, count)
        failure = reply.failure or GARBAGE
        entries = {
            key: Entry(
                reply=part or reply.text[:_LONGEST_BAD_REPLY],
                failure=None if part else failure,
                unreported=usage,
                payer=self._name,
                thinking_tokens=self._cache.thinking_tokens,
            )
            for key, part, usage in zip(request.keys, parts, _shares(reply.usage, count), strict=True)
        }
        for key, entry in entries.items():
            self._cache.put(key, entry)
        if any(parts):
            with self._lock:
                self._strikes, self._struck_keys = 0, []
        else:
            self._strike(1, request.keys, f"{failure}. {ADVICE[failure]}")
        return entries

    def _strike(self, strikes: int, keys: Sequence[str], cause: str) -> None:
        """Failures in a run say nothing about their questions, so those are asked again on resuming."""
        with self._lock:
            self._strikes += strikes
            self._struck_keys += keys
            if self._strikes < _MOST_STRIKES:
                return
            for key in self._struck_keys:
                entry = self._cache.get(key)
                if entry and entry.unreported:
                    self._owed += entry.unreported
                    self._account.book(entry.unreported)
                self._cache.forget(key)
            self._struck_keys = []
        raise OracleError(f"Several requests in a row failed: {cause}")

    def _collect(self, key: str, entry: Entry) -> Outcome:
        """Move the cost out of the cache. The caller holds the lock."""
        if (usage := entry.unreported) is None:
            return Outcome(entry.reply, entry.failure, Usage(reused_answers=1))
        if self._cache.get(key):
            self._cache.put(key, entry.model_copy(update={"unreported": None, "payer": ""}))
        elif entry.payer:
            # The other thread's run of failures took this entry, and its cost is owed already.
            usage = Usage()
        if entry.payer != self._name:
            self._budget.add(usage)
        return Outcome(entry.reply, entry.failure, usage)


def _wait_for(
    jobs: list[Future[None]], stop: Event, *, each: bool = False, seconds: float = float("inf")
) -> None:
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
