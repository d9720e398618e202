"""Runs on disk, saved as they go.

Each run has a folder: `start.json.gz` is the run as it was added, `rounds.jsonl` gains a line for each later
round, `latest.json` holds the bill and the final verdicts, `summary.json` is what a list of runs shows,
and `name.txt` holds the name that the user gave it.
"""

import gzip
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from filelock import FileLock
from pydantic import BaseModel, Field

from arise_core.documents import read_file, write_file
from arise_core.errors import AriseError, InputError

# The engine is imported on first use: the first page lists runs, and must not wait for SciPy.
if TYPE_CHECKING:
    from arise_core.inputs import GeneList
    from arise_core.results.run import Run
    from arise_core.storage import format_2

_RUN_ID = re.compile(r"[0-9a-f]{16}")
_START, _ROUNDS, _SUMMARY = "start.json.gz", "rounds.jsonl", "summary.json"
_LATEST, _NAME, _LOCK, _DELETED = "latest.json", "name.txt", "lock", "deleted"
_LOCK_SECONDS = 10
UNDO_SECONDS = 3600
LONGEST_NAME = 80


class SaveError(AriseError):
    """The disk did not take the latest rounds. The next save tries them again."""


class Summary(BaseModel):
    id: str
    name: str = ""
    source: str = "Saved run"
    # What "up" means, when the conditions are named.
    comparison: str = ""
    genes: int = 0
    up: int = 0
    down: int = 0
    library: str = ""
    oracle: str = ""
    rounds: int = 0
    enriched: int = 0
    finished: bool = False
    exploratory: bool = False
    saved: float = Field(default_factory=time.time)


class RunLog:
    """Keeps one run's folder up to date. One thread uses it at a time."""

    def __init__(self, folder: Path, saved: "Run | None" = None, size: int = 0, start: object = None) -> None:
        self.id = folder.name
        self._folder = folder
        self._saved = saved
        # The bytes of whole lines. What lies beyond them was torn by a crash or a full disk.
        self._size = size
        self._start = start

    def save(self, run: "Run") -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with _locked(self._folder):
                self._write(run)
                write_file(self._folder / _SUMMARY, _summarise(self.id, run).model_dump_json().encode())
        except (OSError, InputError) as error:
            cause = getattr(error.__context__ if isinstance(error, InputError) else error, "strerror", None)
            raise SaveError(
                f"This run cannot be saved ({cause or 'the disk refused it'}). It is still in memory: "
                "download it, or free some space and it will be saved with the next round."
            ) from None

    def _write(self, run: "Run") -> None:
        from arise_core.storage.runs import dump_round, dump_run, latest_of

        start, rounds = self._folder / _START, self._folder / _ROUNDS
        if self._saved and start.exists():
            new = run.rounds[len(self._saved.rounds) :]
            lines = b"".join(dump_round(played) + b"\n" for played in new)
            with rounds.open("a+b") as file:
                self._require_current(file, lines)
                if _continues(run, self._saved):
                    file.truncate(self._size)
                    file.write(lines)
                    file.flush()
                    self._saved, self._size = run, self._size + len(lines)
                    if run.bill or run.finished:
                        latest = latest_of(run, with_verdicts=run.finished)
                        write_file(self._folder / _LATEST, latest.model_dump_json().encode())
                    return
        (self._folder / _LATEST).unlink(missing_ok=True)
        write_file(start, gzip.compress(dump_run(run), compresslevel=1))
        self._saved, self._size, self._start = run, 0, _identity(start)
        rounds.unlink(missing_ok=True)

    def _require_current(self, file: BinaryIO, lines: bytes) -> None:
        """The disk may hold nothing that this copy lacks."""
        file.seek(self._size)
        beyond = file.read()
        is_ours = lines.startswith(beyond[: beyond.rfind(b"\n") + 1]) and file.seek(0, 2) >= self._size
        if not is_ours or _identity(self._folder / _START) != self._start:
            raise SaveError(
                "Another ARISE server has changed this run on disk, so this copy is no longer saved. "
                "Download it, or go on in the other server."
            )


class RunStore:
    first_file, summary_type = _START, Summary

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def new_log(self) -> RunLog:
        return RunLog(self.folder / secrets.token_hex(8))

    def open(self, run_id: str) -> "tuple[Run, RunLog]":
        from arise_core.storage.runs import parse_run

        folder = self._folder_of(run_id)
        if not (folder / _START).exists():
            raise _no_such_run()
        # Noted before the files are read, so that a later change is never taken for this copy's own.
        identity = _identity(folder / _START)
        lines = read_file(folder / _ROUNDS) if (folder / _ROUNDS).exists() else b""
        size = lines.rfind(b"\n") + 1
        start = read_file(folder / _START)
        try:
            later = _parse_rounds(lines[:size])
        except InputError:
            # A newer version's rounds look damaged. Its start file says which it is.
            parse_run(start, "This run")
            raise
        run = parse_run(start, "This run", later, _read_latest(folder))
        return run, RunLog(folder, run, size, identity)

    def summaries(self) -> list[Summary]:
        """The most recently saved first."""
        self._forget_deleted()
        found = []
        for start in self.folder.glob(f"*/{self.first_file}"):
            if not _RUN_ID.fullmatch(run_id := start.parent.name):
                continue
            try:
                summary = self.summary_type.model_validate_json((start.parent / _SUMMARY).read_bytes())
                found.append(summary.model_copy(update={"id": run_id, "name": self.name(run_id)}))
            except (OSError, ValueError):
                with suppress(OSError):
                    found.append(self.summary_type(id=run_id, saved=start.stat().st_mtime))
        return sorted(found, key=lambda summary: -summary.saved)

    def has(self, run_id: str) -> bool:
        return (self._folder_of(run_id) / self.first_file).exists()

    def name(self, run_id: str) -> str:
        path = self._folder_of(run_id) / _NAME
        return path.read_text("utf-8", "replace") if path.is_file() else ""

    def rename(self, run_id: str, name: str) -> None:
        if not self.has(run_id):
            raise _no_such_run()
        write_file(
            self._folder_of(run_id) / _NAME, " ".join(name.split())[:LONGEST_NAME].encode(errors="replace")
        )

    def delete(self, run_id: str) -> None:
        """`restore` can undo it for `UNDO_SECONDS`."""
        folder, deleted = self._folder_of(run_id), self.folder / _DELETED / run_id
        try:
            if folder.exists():
                shutil.rmtree(deleted, ignore_errors=True)
                deleted.parent.mkdir(exist_ok=True)
                os.utime(folder.rename(deleted))
        except OSError as error:
            raise SaveError(f"The run cannot be deleted ({error.strerror}). Check its folder.") from None

    def restore(self, run_id: str) -> None:
        folder = self._folder_of(run_id)
        try:
            (self.folder / _DELETED / run_id).rename(folder)
        except OSError:
            if not folder.exists():
                raise InputError("That run was deleted too long ago to be brought back.") from None

    def _forget_deleted(self) -> None:
        for folder in self.folder.glob(f"{_DELETED}/*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > UNDO_SECONDS:
                    shutil.rmtree(folder)

    def _folder_of(self, run_id: str) -> Path:
        """Ids come from the address bar."""
        if not _RUN_ID.fullmatch(run_id):
            raise _no_such_run()
        return self.folder / run_id


def data_name(genes: "GeneList") -> str:
    """The file, and which part of it was read: one file often gives several runs."""
    return " · ".join(filter(None, [genes.source, genes.contrast]))


def _locked(folder: Path) -> FileLock:
    return FileLock(folder / _LOCK, timeout=_LOCK_SECONDS)


def _identity(path: Path) -> object:
    """Changes whenever the file is written anew."""
    found = path.stat()
    return found.st_ino, found.st_mtime_ns, found.st_size


def _continues(run: "Run", saved: "Run") -> bool:
    """False once a run has other inputs: new oracle settings, a higher limit, themes or regulators."""
    return run.study is saved.study and run.rounds[: len(saved.rounds)][-1:] == saved.rounds[-1:]


def _no_such_run() -> InputError:
    return InputError("There is no saved run at this address. It may have been deleted, or made elsewhere.")


def _parse_rounds(lines: bytes) -> "list[format_2.Round]":
    from arise_core.storage.format_2 import Round

    rounds = []
    for number, line in enumerate(lines.splitlines(), start=1):
        try:
            rounds.append(Round.model_validate_json(line))
        except ValueError:
            raise InputError(
                f"This run is damaged (line {number} of {_ROUNDS} cannot be read). "
                "Upload a copy that you downloaded, or start it again."
            ) from None
    return rounds


def _read_latest(folder: Path) -> "format_2.Latest | None":
    """Nothing is lost without it: the rounds give the verdicts, and a model's own journal the bill."""
    from arise_core.storage.format_2 import Latest

    try:
        return Latest.model_validate_json(read_file(folder / _LATEST))
    except ValueError:
        return None


def _summarise(run_id: str, run: "Run") -> Summary:
    statuses = {change.pathway: change.status for played in run.rounds for change in played.changes}
    genes = run.study.genes
    chosen = genes.table["direction"].to_numpy()[genes.table["chosen"].to_numpy(dtype=bool)].tolist()
    return Summary(
        id=run_id,
        comparison=" against ".join(genes.conditions or ())
        or (f"up is {up}" if (up := genes.reading.get("Up means")) else ""),
        genes=len(chosen),
        up=chosen.count("up"),
        down=chosen.count("down"),
        source=data_name(run.study.genes),
        library=run.study.library.title,
        oracle=run.study.oracle.label,
        rounds=len(run.rounds),
        enriched=list(statuses.values()).count("enriched"),
        finished=run.finished,
        exploratory=run.exploratory,
    )
