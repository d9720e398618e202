"""From a path or an upload to bytes, and from bytes to text, within fixed limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arise_core.errors import InputError

MB = 1 << 20
MAX_FILE_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 300 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 30_000_000

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"
ARCHIVE_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_PACKED: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x89HDF": "an HDF5 file, such as .h5ad",
    b"RDX": "an R data file",
    b"X\n\x00\x00\x00": "an R data file",
    b"PAR1\x15": "a Parquet file",
    b"{\\rtf": "a rich-text document",
}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_CONTROLS = bytes(set(range(1, 32)) - set(b"\t\n\r\x0b\x0c\x1a"))
SAVE_AS_TABLE = "Save the table as CSV, TSV or xlsx."


@dataclass(frozen=True)
class Upload:
    """A file held in memory. Pasted text is one too: `Upload("pasted list", text.encode())`."""

    name: str
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", savable(self.name))


def savable(text: str) -> str:
    """Python keeps the bytes of a name that is not UTF-8 as surrogates, which cannot be saved or shown."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def load(source: str | os.PathLike[str] | Upload) -> Upload:
    """The bytes of a file, as they are."""
    if not isinstance(source, Upload):
        path = Path(source)
        shown = savable(str(path)[:200])
        try:
            with path.expanduser().open("rb") as file:
                source = Upload(path.name, _read_at_most(file, MAX_FILE_BYTES))
        except FileNotFoundError:
            raise InputError(f"There is no file {shown}. Check the path.") from None
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {shown}: {cause}. Give the path of a file.") from None
    if len(source.data) > MAX_FILE_BYTES:
        raise too_large(source.name, f"is larger than {MAX_FILE_BYTES // MB} MB")
    return source


def too_large(name: str, excess: str) -> InputError:
    return InputError(f"{name} {excess}, which is the limit. Keep only the results of one comparison.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, unit in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise too_large(name, f"has more than {limit:,} {unit}")


def check_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise too_large(name, f"unpacks to more than {MAX_UNPACKED_BYTES // MB} MB")


def unpack(upload: Upload) -> bytes:
    """The content, out of any gzip, bzip2, xz or one-file zip. A workbook stays as it is."""
    data = upload.data
    try:
        # Browsers sometimes compress a compressed download again.
        for _ in range(3):
            opener = next((opener for magic, opener in _PACKED.items() if data.startswith(magic)), None)
            if opener:
                stream = opener(io.BytesIO(data))
            elif data.startswith(ZIP_MAGIC) and (member := _only_member(upload.name, data)):
                stream = zipfile.Path(io.BytesIO(data), member).open("rb")
            else:
                break
            with stream:
                data = _read_at_most(stream, MAX_UNPACKED_BYTES)
            check_unpacked_size(upload.name, len(data))
    except InputError:
        raise
    except ARCHIVE_ERRORS:
        raise InputError(
            f"{upload.name} is compressed, but damaged, cut short or locked. Download or save it again."
        ) from None
    return data


def _only_member(name: str, data: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
    if {"[Content_Types].xml", "content.xml"}.intersection(names):
        return None
    files = [path for path in names if not path.endswith(("/", ".DS_Store")) and "__MACOSX" not in path]
    if len(files) != 1:
        raise InputError(f"{name} is an archive of {len(files)} files. Unpack it, and give one of them.")
    return files[0]


def _read_at_most(stream: Any, limit: int) -> bytes:
    """Stops just past the limit, so that an oversized stream is never held whole."""
    buffer = io.BytesIO()
    while buffer.tell() <= limit and (chunk := stream.read(4 * MB)):
        buffer.write(chunk)
    return buffer.getvalue()


def to_utf8(name: str, data: bytes) -> bytes:
    """Text in any usual encoding as UTF-8, with plain line feeds and no byte-order mark."""
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {kind}, not a text table. {SAVE_AS_TABLE}")
    from charset_normalizer import from_bytes

    # The first encoding that fits. A longer sample would be scored as prose, which a table is not.
    text = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10, preemptive_behaviour=False
    ).best()
    data = str(text or "").replace("\ufeff", "").encode().replace(b"\x00", b"").rstrip(b"\x1a")
    head = data[:8192]
    if len(head) - len(head.translate(None, _CONTROLS)) > 0.02 * len(head):
        raise InputError(f"{name} is a binary file, not a text table. {SAVE_AS_TABLE}")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError(f"{name} is empty. Check that it was saved with its contents.")
    check_shape(name, data.count(b"\n") - 1, 1)
    return data
