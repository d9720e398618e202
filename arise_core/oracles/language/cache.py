"""Usable answers on disk, one small file each, written as they arrive so that a kill loses none."""

import hashlib
import tempfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from arise_core.documents import write_file
from arise_core.errors import InputError
from arise_core.oracles.language.prompts import to_json

# What the disk would not take. A full or read-only disk must not make this process pay twice.
_unsaved: dict[Path, "Entry"] = {}


class Entry(BaseModel):
    format_version: Literal[1] = 1
    reply: str = ""
    # The run that paid for it, and its share of the request.
    payer: str = ""
    counts: dict[str, NonNegativeInt] = {}
    # Files from before the version was written may hold a failure. Those are not read.
    failure: None = None


class AnswerCache:
    def __init__(self, folder: Path, identity: tuple[str, ...]) -> None:
        self.folder = folder
        self._identity = identity
        self._write_failed = False

    def key(self, *question: object) -> str:
        return hashlib.sha256(to_json([self._identity, question]).encode(errors="replace")).hexdigest()

    def get(self, key: str) -> Entry | None:
        path = self.folder / key
        try:
            return _unsaved.get(path) or Entry.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return None

    def put(self, key: str, entry: Entry) -> None:
        path = self.folder / key
        try:
            write_file(path, entry.model_dump_json(exclude={"failure"}).encode())
            _unsaved.pop(path, None)
        except InputError:
            _unsaved[path], self._write_failed = entry, True

    def remember(self, *fact: str) -> None:
        """Something about this model that must outlast a pause."""
        if not self.remembers(*fact):
            self.put(self.key("fact", *fact), Entry())

    def remembers(self, *fact: str) -> bool:
        return self.get(self.key("fact", *fact)) is not None

    @property
    def is_writable(self) -> bool:
        return not self._write_failed and can_write(self.folder)


def can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"?")
    except OSError:
        return False
    return True
