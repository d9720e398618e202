"""Excel workbooks, xlsx and xls."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from arise_core.errors import AriseError, InputError
from arise_core.inputs.delimited import read_text
from arise_core.inputs.layout import HEAD_ROWS, assemble, find_layout, no_rows
from arise_core.inputs.plain_lists import is_loose_list, read_list
from arise_core.inputs.sources import MB, SAVE_AS_TABLE, ZIP_MAGIC, check_shape, check_unpacked_size
from arise_core.inputs.table import Table, text_array

_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]{0,99}?\br=[\"']([A-Za-z]+)(\d+)[\"'][^>]{0,99}(?<!/)>")
# A sheet within A1:Z99999 is small enough, and needs no closer look.
_FAR_ADDRESS = re.compile(rb"r=[\"'](?:[A-Za-z]{2,}\d|[A-Za-z]\d{6})")


@contextmanager
def _reporting_damage(source: str) -> Iterator[None]:
    try:
        yield
    except (AriseError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the native parser is not an Exception.
        raise InputError(
            f"{source} cannot be opened as an Excel workbook: it is damaged, has a password or is another "
            f"kind of document. {SAVE_AS_TABLE}"
        ) from error


class Workbook:
    """Sheets are read when first asked for."""

    def __init__(self, source: str, data: bytes) -> None:
        self.source = source
        self._data = data
        self._tables: dict[str, Table] = {}
        with _reporting_damage(source):
            if data.startswith(ZIP_MAGIC):
                _check_archive(source, data)
            with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
                sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)
        if not self.sheets:
            raise no_rows(source)

    def table(self, sheet: str) -> Table:
        if sheet not in self._tables:
            self._tables[sheet] = replace(self._read(sheet), format="Excel workbook")
        return self._tables[sheet]

    def _read(self, name: str) -> Table:
        with _reporting_damage(self.source), CalamineWorkbook.from_filelike(io.BytesIO(self._data)) as book:
            sheet = book.get_sheet_by_name(name)
            check_shape(self.source, sheet.height, sheet.width)
            cells = sheet.iter_rows() if sheet.height else iter([])
            head = list(islice((row for raw in cells if any(row := list(map(_text, raw)))), HEAD_ROWS))
            chunks = [[text_array(column)] for column in zip(*head, strict=True)]
            while batch := list(islice(cells, max(1, 50_000 // max(1, sheet.width)))):
                for chunk, column in zip(chunks, zip(*batch, strict=True), strict=True):
                    chunk.append(_text_column(column))
        if not head:
            raise no_rows(self.source)
        used = [j for j in range(len(chunks)) if any(row[j] for row in head) or len(chunks[j]) > 1]
        used = used[next(n for n, j in enumerate(used) if any(row[j] for row in head)) :]
        arrays = [pa.concat_arrays(chunks[j]) for j in used]
        head = [[row[j] for j in used] for row in head]
        if not any(any(row[1:]) for row in head):
            # A list, or the lines of a text table pasted into one column.
            return read_text(self.source, "\n".join(arrays[0].to_pylist()).replace("\r", "\n").encode())
        layout = find_layout(head)
        if not layout.has_header and is_loose_list(head[layout.start :]):
            return read_list(self.source, "\n".join(cell for array in arrays for cell in array.to_pylist()))
        return assemble(self.source, layout, [array[layout.start :] for array in arrays], "")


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
    """Refuse an oversized workbook before the parser, which holds each sheet as a full grid, sees it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if not any(member.filename.endswith("workbook.xml") for member in members):
            raise InputError(f"{source} is a document, but not an xlsx or xls workbook. {SAVE_AS_TABLE}")
        check_unpacked_size(source, sum(member.file_size for member in members))
        # Reading each member to its end also proves that its stated size is true.
        for member in members:
            if any(map(_FAR_ADDRESS.search, _chunks(archive, member))):
                _check_extent(source, _chunks(archive, member))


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
