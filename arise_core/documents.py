"""Versioned JSON files: read with a clear message for every fault, written whole or not at all."""

import gzip
import io
import uuid
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from arise_core.errors import InputError

LARGEST_DOCUMENT = 256 * 2**20
Document = TypeVar("Document", bound=BaseModel)
_KINDS = {"arise-run": "a saved ARISE run", "arise-priors": "an ARISE priors file"}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def parse_document(
    data: bytes,
    name: str,
    model: type[Document],
    *,
    kind: str,
    version: int,
    check: Callable[[Document], None],
) -> Document:
    """Plain or gzipped JSON. `check` raises ValueError when the parts do not fit together."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST_DOCUMENT + 1)
        if len(data) > LARGEST_DOCUMENT:
            raise InputError(f"{name} holds over {LARGEST_DOCUMENT >> 20} MB, too much for {_KINDS[kind]}.")
        content = from_json(data.removeprefix(b"\xef\xbb\xbf"))
    except InputError:
        raise
    except (ValueError, OSError, EOFError, zlib.error):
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
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def write_file(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
