"""Versioned JSON files: read with a clear message for every fault, written whole or not at all."""

import glob
import gzip
import io
import secrets
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, from_json

from arise_core.errors import InputError

LARGEST_DOCUMENT = 256 * 2**20
# What a document may take in memory while it is opened.
MOST_MEMORY = 800 * 2**20
# The bytes of memory that each mark stands for: a value, a key, half a string, a list, and an object.
_MEMORY_OF_MARK = {b",": 48, b":": 100, b'"': 12, b"[": 130, b"{": 800}
_CHUNK = 2**16
_MOST_FIELDS = 1000
Document = TypeVar("Document", bound=BaseModel)
_KINDS = {
    "arise-comparison": "a saved ARISE comparison",
    "arise-run": "a saved ARISE run",
    "arise-priors": "an ARISE priors file",
}


def _fail_fast(schema: object) -> None:
    if isinstance(schema, dict) and schema.get("type") in ("list", "tuple", "set", "frozenset", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            _fail_fast(part)


class Saved(BaseModel):
    """The base of whatever is read from a file. A list is checked up to its first fault only, since a report
    of each of a million faults would take gigabytes."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        _fail_fast(schema)
        return schema

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and len(fields) > _MOST_FIELDS:
            raise ValueError("it has far too many fields")
        return fields


class Frozen(Saved):
    model_config = ConfigDict(frozen=True, extra="forbid")


def unpack(data: bytes, name: str, most_memory: int = MOST_MEMORY) -> bytes:
    """The text of a plain or gzipped document, refused as soon as it is known to be too much to open."""
    is_packed = data.startswith(b"\x1f\x8b")
    stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if is_packed else io.BytesIO(data)
    memory = 0
    try:
        while chunk := stream.read(_CHUNK):
            memory += _memory_for(chunk)
            if stream.tell() > LARGEST_DOCUMENT:
                raise _too_large(name)
            if memory > most_memory:
                raise InputError(
                    f"{name} holds too much to open: it would take over {most_memory >> 20} MB of memory. "
                    "Check that it is the file you meant."
                )
        return gzip.decompress(data) if is_packed else data
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is damaged or cut short. Copy or download it again.") from None


def _memory_for(chunk: bytes) -> int:
    """An upper estimate. Three bytes, `{},`, can become several hundred."""
    marks = chunk.replace(b'\\"', b"")
    # One wide character makes its whole string four times as large, and a long string may hide one elsewhere.
    may_be_wide = not chunk.isascii() or b"\\u" in chunk or b'"' not in marks
    text = len(chunk) * (6 if may_be_wide else 2)
    return text + sum(marks.count(mark) * size for mark, size in _MEMORY_OF_MARK.items())


def _too_large(name: object) -> InputError:
    return InputError(
        f"{name} holds over {LARGEST_DOCUMENT >> 20} MB, more than ARISE opens. Is it the right file?"
    )


def parse_document(
    data: bytes,
    name: str,
    model: type[Document],
    *,
    kind: str,
    version: int,
    check: Callable[[Document], None],
    migrations: Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]] | None = None,
) -> Document:
    """Plain or gzipped JSON. `check` raises ValueError when the parts do not fit together.

    `migrations` turn the content of each earlier version into that of the next.
    """
    text = unpack(data, name).removeprefix(b"\xef\xbb\xbf")
    try:
        content = from_json(text)
    except ValueError:
        raise InputError(
            f"{name} is damaged, cut short, or not {_KINDS[kind]}: it is not valid JSON. "
            "Copy or download it again."
        ) from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise InputError(f"{name} is not {_KINDS[kind]}. Choose a file that ARISE wrote.")
    found = content.get("format_version")
    if isinstance(found, int) and found > version:
        raise InputError(
            f"{name} was saved by a newer ARISE (format {found}; this one reads up to {version}). "
            "Upgrade ARISE to open it."
        )
    try:
        while migrations and type(found) is int and found in migrations:
            content, found = migrations[found](content), found + 1
        if found != version:
            raise ValueError("its format version is missing or unknown")
        document = model.model_validate(content)
        check(document)
    except ValueError as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else error
        raise InputError(f"{name} is damaged ({fault}). Copy or download it again.") from None
    return document


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


def read_file(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if size > LARGEST_DOCUMENT:
            raise _too_large(path)
        with path.open("rb") as file:
            # A pipe has no size.
            data = file.read(size or LARGEST_DOCUMENT + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > LARGEST_DOCUMENT:
        raise _too_large(path)
    return data


def write_file(path: Path, data: bytes) -> None:
    write_files({path: data})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """All of them, or none. Nothing is replaced until every file is on the disk under a name of its own."""
    drafts = {path: _draft_name(path) for path in contents}
    # One file is replaced in one move. Several make way first, so that new and old never stand side by side.
    former = {path: _draft_name(path) for path in contents if len(contents) > 1}
    try:
        with ExitStack() as undo:
            for path, data in contents.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path].write_bytes(data)
            for path in filter(Path.is_file, former):
                undo.callback(path.replace(former[path]).replace, path)
            for path in contents:
                drafts[path].replace(path)
                if former:
                    undo.callback(path.unlink)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        _remove(drafts.values())
    _remove(former.values())


def remove_drafts(path: Path) -> None:
    """Those that a kill left behind while `path` was being written."""
    _remove(path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"))


def _draft_name(path: Path) -> Path:
    return path.parent / f"{path.name}.{secrets.token_hex(4)}.partial"


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
