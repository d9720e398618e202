"""Workbooks: xlsx, xls, xlsb and ods."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from arise_core.errors import InputError
from arise_core.inputs.files import workbook_parser
from arise_core.inputs.files.delimited import read_text
from arise_core.inputs.files.layout import HEAD_ROWS, assemble, find_layout, no_rows
from arise_core.inputs.files.plain_lists import is_grid, read_grid
from arise_core.inputs.files.sources import (
    ARCHIVE_ERRORS,
    MB,
    SAVE_AS_TABLE,
    ZIP_MAGIC,
    check_shape,
    check_unpacked_size,
    too_large,
)
from arise_core.inputs.files.table import Table, text_array

MAX_PARSER_BYTES = 600 * MB
MAX_CONTENT_BYTES = 60 * MB
_MOST_SECONDS = 120
_MAIN_PARTS = ("workbook.xml", "workbook.bin", "content.xml")
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]{0,99}?\br=[\"']([A-Za-z]+)(\d+)[\"'][^>]{0,99}(?<!/)>")
# A sheet within A1:Z99999 is small enough, and needs no closer look.
_FAR_ADDRESS = re.compile(rb"r=[\"'](?:[A-Za-z]{2,}\d|[A-Za-z]\d{6})")


class Workbook:
    """Sheets are read when first asked for. A lone sheet is read at once."""

    def __init__(self, source: str, data: bytes) -> None:
        self.source = source
        self._data = data
        self._tables: dict[str, Table | str] = {}
        self._room = MAX_CONTENT_BYTES
        if data.startswith(ZIP_MAGIC):
            _check_archive(source, data)
        visibility = self._parse(None)
        self.sheets = tuple(visibility)
        self.visible = tuple(name for name in visibility if visibility[name]) or self.sheets
        if not self.sheets:
            raise no_rows(source)

    def load(self, sheets: Sequence[str]) -> None:
        """Read several sheets in one go, which is quicker than one by one."""
        if unread := [sheet for sheet in sheets if sheet not in self._tables]:
            self._parse(unread)

    def table(self, sheet: str) -> Table:
        self.load([sheet])
        if isinstance(table := self._tables[sheet], str):
            raise InputError(table)
        return table

    def _parse(self, sheets: list[str] | None) -> dict[str, bool]:
        output = _run_parser(self.source, self._data, sheets, self._room)
        self._room -= len(output)
        stream = io.BytesIO(output)
        visibility = pickle.load(stream)
        while stream.tell() < len(output):
            name, height, width = pickle.load(stream)
            batches = _batches(stream)
            try:
                check_shape(self.source, height, width)
                self._tables[name] = replace(_table(self.source, batches), format="Excel workbook")
            except InputError as error:
                self._tables[name] = str(error)
            for _ in batches:
                pass
        return visibility


def _run_parser(source: str, data: bytes, sheets: list[str] | None, room: int) -> bytes:
    """A tiny workbook can ask for any amount of memory, and the native parser then ends its process."""
    library = find_spec("python_calamine")
    assert library and library.origin
    command = [sys.executable, "-I", "-S", workbook_parser.__file__, str(Path(library.origin).parents[1])]
    request = pickle.dumps((data, sheets, MAX_PARSER_BYTES, room))
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=_MOST_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise too_large(source, f"takes more than {_MOST_SECONDS} seconds to open") from None
    if done.returncode == workbook_parser.DAMAGED:
        raise _damaged(source)
    if done.returncode == workbook_parser.TOO_MUCH_CONTENT:
        raise too_large(source, f"holds more than {MAX_CONTENT_BYTES // MB} MB in its cells")
    if done.returncode:
        raise too_large(source, f"needs more than {MAX_PARSER_BYTES // MB} MB of memory to open")
    return done.stdout


def _damaged(source: str) -> InputError:
    return InputError(
        f"{source} cannot be opened as a workbook: it is damaged, has a password or is another kind of "
        f"document. {SAVE_AS_TABLE}"
    )


def _batches(stream: io.BytesIO) -> Iterator[list[list[Any]]]:
    while batch := pickle.load(stream):
        yield batch


def _table(source: str, batches: Iterator[list[list[Any]]]) -> Table:
    cells = chain.from_iterable(batches)
    head = list(islice((row for raw in cells if any(row := list(map(_text, raw)))), HEAD_ROWS))
    if not head:
        raise no_rows(source)
    chunks = [[text_array(column)] for column in zip(*head, strict=True)]
    while batch := list(islice(cells, max(1, 50_000 // len(chunks)))):
        for chunk, column in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(_text_column(column))
    used = [j for j in range(len(chunks)) if any(row[j] for row in head) or len(chunks[j]) > 1]
    used = used[next(n for n, j in enumerate(used) if any(row[j] for row in head)) :]
    arrays = [pa.concat_arrays(chunks[j]) for j in used]
    head = [[row[j] for j in used] for row in head]
    if not any(any(row[1:]) for row in head):
        # A list, or the lines of a text table pasted into one column.
        return read_text(source, "\n".join(arrays[0].to_pylist()).replace("\r", "\n").encode())
    layout = find_layout(head)
    if is_grid(head, layout):
        return read_grid(source, list(zip(*(array.to_pylist() for array in arrays), strict=True)))
    return assemble(source, layout, [array[layout.start :] for array in arrays], "")


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).strip()


def _text_column(cells: tuple[object, ...]) -> pa.Array:
    """As `_text`, but Arrow writes the numbers, which is several times quicker."""
    numbers = pa.array([cell if type(cell) is float else None for cell in cells], pa.float64())
    others = ["" if type(cell) is float else str(cell) for cell in cells]
    return numbers.cast(pa.string()).fill_null(text_array(others))


def _check_archive(source: str, data: bytes) -> None:
    """Refuse by its stated size and its extent what can be refused without parsing it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if not any(member.filename.endswith(_MAIN_PARTS) for member in members):
                raise InputError(f"{source} is a document, but not a workbook. {SAVE_AS_TABLE}")
            check_unpacked_size(source, sum(member.file_size for member in members))
            # Reading each member to its end also proves that its stated size is true.
            for member in members:
                if any(map(_FAR_ADDRESS.search, _chunks(archive, member))):
                    _check_extent(source, _chunks(archive, member))
    except InputError:
        raise
    except ARCHIVE_ERRORS:
        raise _damaged(source) from None


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Overlapping pieces, so that no tag is cut in two."""
    tail = b""
    with archive.open(member) as stream:
        while chunk := stream.read(4 * MB):
            yield tail + chunk
            tail = chunk[-300:]


def _check_extent(source: str, chunks: Iterator[bytes]) -> None:
    rows = columns = 0
    for chunk in chunks:
        if cells := _FILLED_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            check_shape(source, rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))
