"""The one account of what a run was billed. The budget, the page and the report all read it.

It is a journal on disk, apart from the answers. A request is entered at its worst case before it is sent,
and entered again when its real cost is known. So a kill leaves nothing out.
"""

import time
import uuid
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Condition, Event, Lock
from typing import Literal
from weakref import WeakValueDictionary

from pydantic import NonNegativeInt

from arise_core.documents import Frozen
from arise_core.oracles.protocol import Usage


class _Line(Frozen):
    """The last line of a request stands."""

    format_version: Literal[1] = 1
    request: str
    part: str
    # False when the server broke off: the budget allows for it, but a provider does not bill its own failure.
    billed: bool = True
    counts: dict[str, NonNegativeInt]


@dataclass(eq=False)
class Pending:
    """A request in flight."""

    part: str
    most: Usage
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    sent_at: float = field(default_factory=time.monotonic)
    abandoned: Event = field(default_factory=Event)

    @property
    def unanswered(self) -> Usage:
        """What it counts for if its reply never comes."""
        return self.most + Usage(calls=1, unconfirmed_tokens=self.most.tokens)


class Account:
    """Runs that share a budget share an account, each as a `part` of it. Get one from `open_account`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.changed = Condition()
        self.in_flight: list[Pending] = []
        self.held = Usage()
        self._parts: defaultdict[str, Usage] = defaultdict(Usage)
        self._heard_at = 0.0
        for line in _read(path):
            self._add(line)

    @property
    def total(self) -> Usage:
        with self.changed:
            return sum(self._parts.values(), Usage())

    @property
    def silent_seconds(self) -> float:
        """How long requests have been in flight with no reply to any."""
        with self.changed:
            if not self.in_flight:
                return 0.0
            return time.monotonic() - max(self.in_flight[0].sent_at, self._heard_at)

    def bill(self, part: str) -> Usage:
        with self.changed:
            return self._parts[part]

    def catch_up(self, part: str, known: Usage) -> None:
        """A run that was moved from another machine knows more than this journal."""
        with self.changed:
            lacking = {name: n - getattr(self._parts[part], name) for name, n in known}
            if counts := {name: n for name, n in lacking.items() if n > 0}:
                self._add(self._write(uuid.uuid4().hex, part, Usage(**counts)))

    def count_reused(self, part: str, answers: int) -> None:
        """These cost nothing, so they need no line in the journal."""
        with self.changed:
            self._parts[part] += Usage(reused_answers=answers)

    def begin(self, part: str, most: Usage) -> Pending:
        request = Pending(part, most)
        with self.changed:
            self._write(request.id, part, request.unanswered)
            self.in_flight.append(request)
        return request

    def settle(self, request: Pending, usage: Usage, *, billed: bool = True) -> None:
        """Only the first word on a request counts."""
        with self.changed:
            if request in self.in_flight:
                self.in_flight.remove(request)
                self._add(self._write(request.id, request.part, usage, billed=billed))
                if not usage.unconfirmed_tokens:
                    self._heard_at = time.monotonic()
                self.changed.notify_all()

    def abandon(self) -> None:
        """Hang up on the requests in flight."""
        with self.changed:
            for request in list(self.in_flight):
                request.abandoned.set()
                self.settle(request, request.unanswered)

    def _add(self, line: _Line) -> None:
        if line.billed:
            self._parts[line.part] += Usage(**line.counts)
        else:
            self.held += Usage(**line.counts)

    def _write(self, request: str, part: str, usage: Usage, *, billed: bool = True) -> _Line:
        line = _Line(request=request, part=part, billed=billed, counts={name: n for name, n in usage if n})
        # The oracle warns of a folder that cannot be written. The account then lives in memory.
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as journal:
                # The break comes first, so that a line which a kill cut short spoils no other.
                journal.write(b"\n" + line.model_dump_json().encode())
        return line


_open: WeakValueDictionary[Path, Account] = WeakValueDictionary()
_opening = Lock()


def open_account(folder: Path, run_id: str, part: str, saved: Usage) -> Account:
    """One object for each journal, so that a resumed run sees the requests that are still in flight."""
    path = folder / "accounts" / f"{run_id}.jsonl"
    with _opening:
        account = _open.get(path) or _open.setdefault(path, Account(path))
    account.catch_up(part, saved)
    # Runs of format 1 kept their total in a file of its own.
    with suppress(OSError, ValueError):
        account.catch_up(part, Usage.model_validate_json((folder / "spent" / run_id).read_bytes()))
    return account


def _read(path: Path) -> list[_Line]:
    lines = {}
    with suppress(OSError):
        for text in path.read_bytes().splitlines():
            with suppress(ValueError):
                line = _Line.model_validate_json(text)
                Usage(**line.counts)
                lines[line.request] = line
    return list(lines.values())
