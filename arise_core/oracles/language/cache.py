"""Answers on disk, one small file each, written as they arrive so that a kill loses none."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from arise_core.documents import Frozen, write_file
from arise_core.errors import InputError
from arise_core.oracles.language.prompts import to_json
from arise_core.oracles.language.replies import CUT_SHORT, REFUSED
from arise_core.oracles.protocol import Usage

# A failure is kept so that a repeat of the run is free, but never for good.
_MISHAP_SECONDS = 24 * 3600
_REFUSAL_SECONDS = 7 * _MISHAP_SECONDS


class Entry(Frozen):
    reply: str = ""
    failure: str | None = None
    # What it cost, until that has been reported in an answer, and the oracle that paid.
    unreported: Usage | None = None
    payer: str = ""
    thinking_tokens: int = 0
    time: float = Field(default_factory=time.time)


class AnswerCache:
    def __init__(self, folder: Path, identity: tuple[str, ...], thinking_tokens: int) -> None:
        self.folder, self.thinking_tokens = folder, thinking_tokens
        self._identity = identity
        # What the disk would not take. A full or read-only disk must not lose a paid answer.
        self._unsaved: dict[str, Entry] = {}

    def key(self, *question: object) -> str:
        return hashlib.sha256(to_json([self._identity, question]).encode(errors="replace")).hexdigest()

    def get(self, key: str) -> Entry | None:
        try:
            entry = self._unsaved.get(key) or Entry.model_validate_json((self.folder / key).read_bytes())
        except (OSError, ValueError):
            return None
        if entry.failure == CUT_SHORT and entry.thinking_tokens < self.thinking_tokens:
            return None
        kept_for = _REFUSAL_SECONDS if entry.failure == REFUSED else _MISHAP_SECONDS
        return None if entry.failure and time.time() - entry.time > kept_for else entry

    def put(self, key: str, entry: Entry) -> None:
        try:
            write_file(self.folder / key, entry.model_dump_json().encode())
            self._unsaved.pop(key, None)
        except InputError:
            self._unsaved[key] = entry

    def forget(self, key: str) -> None:
        self._unsaved.pop(key, None)
        with suppress(OSError):
            (self.folder / key).unlink()
