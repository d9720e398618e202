"""The program that parses a workbook, in a process of its own with a limit on its memory.

It writes pickles: {sheet: whether it is visible}, and then for each sheet that is read, its name and
shape, batches of its rows, and an empty batch. It imports nothing of ARISE, so that it starts quickly.
"""

import contextlib
import io
import pickle
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

DAMAGED, TOO_MUCH_CONTENT, OUT_OF_MEMORY = 10, 11, 12
_LONGEST_CELL = 300


def _parts(data: bytes, wanted: list[str] | None) -> Iterator[object]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    yield {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}
    for name in wanted or [sheet.name for sheet in sheets if len(sheets) == 1]:
        sheet = book.get_sheet_by_name(name)
        yield name, sheet.height, sheet.width
        rows = sheet.iter_rows() if sheet.height else iter([])
        while batch := list(islice(rows, max(1, 2000 // max(1, sheet.width)))):
            yield _shortened(batch) if sheet.width > 1 and sheet.height > 10 else batch
        yield []


def _shortened(rows: list[list[Any]]) -> list[list[Any]]:
    """In a table, a long text is an annotation. In a lone row or column it may be the list itself."""
    return [[cell[:_LONGEST_CELL] if type(cell) is str else cell for cell in row] for row in rows]


def _limit_memory(most: int) -> None:
    # Windows has no such limit, and a lower one may be in force already.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def main() -> int:
    sys.path.append(sys.argv[1])
    data, wanted, memory, room = pickle.load(sys.stdin.buffer)
    _limit_memory(memory)
    try:
        for part in _parts(data, wanted):
            written = pickle.dumps(part)
            if (room := room - len(written)) < 0:
                return TOO_MUCH_CONTENT
            sys.stdout.buffer.write(written)
    except MemoryError:
        return OUT_OF_MEMORY
    except BaseException:  # A panic in the native parser is not an Exception.
        return DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main())
