"""Where the header and the data are, below any titles and comments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arise_core.errors import InputError
from arise_core.genes.detection import stable_id_species
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.directions import direction_in
from arise_core.inputs.files.headers import STATISTICS, read_header
from arise_core.inputs.files.numbers import MISSING, is_number, is_text
from arise_core.inputs.files.table import DIRECTION, SECTION, STACKED, Column, Table, make_columns, text_array
from arise_core.inputs.options import counted

HEAD_ROWS = 300
_LIST_HEADING = re.compile(
    r"0|x|v\d|var\d|list|degs?|hits?|(up|down)( ?regulated)?|background|universe|value"
)
_FIRST_HALF = re.compile(r"(?i)adj(?:usted|\.)?|corrected|fdr|bh|-? ?log ?(?:2|10)?")

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """`names` has one entry a column ("" for none), and `start` is the first row of data."""

    names: list[str]
    start: int
    has_header: bool
    titles: int
    # The last title, which may be the heading of the table's first section.
    heading: str = ""


def is_comment(cell: str) -> bool:
    return cell.startswith("#") and cell not in MISSING


def is_heading(cell: str) -> bool:
    """Whether a cell on top of a column of ids names the column."""
    header = read_header(cell)
    if _LIST_HEADING.fullmatch(header.words):
        return True
    return header.role != "unknown" and not any(c.isdigit() for c in cell) and not _is_symbol(cell)


def _is_symbol(cell: str) -> bool:
    return bool(cell) and gene_index("human").map([cell]).genes[0] == cell.upper()


def _is_gene(cell: str) -> bool:
    return _is_symbol(cell) or bool(stable_id_species([cell]))


def find_layout(rows: Sequence[Row]) -> Layout:
    """Find the header among the first rows. Cells are stripped, and some row is not empty."""
    filled = [n for n, row in enumerate(rows) if any(row)]
    plain = [n for n in filled if not is_comment(rows[n][0])] or filled
    body = [rows[n] for n in plain[len(plain) // 2 :]][:60]
    # The widest usual row, since some tools leave out empty cells at the end.
    lengths = Counter(map(len, body))
    width = lengths.most_common(1)[0][0]
    numeric = [j for j in range(max(lengths)) if _holds_numbers([row[j] for row in body if j < len(row)])]

    if len(plain) > 2 and _numbers_the_columns(rows[plain[0]], rows[plain[1]]):
        header: int | None = plain[0]
    elif numeric:
        header = _header_over_numbers(rows, filled, numeric)
    else:
        header = _header_over_text(rows, plain, body)
    if header is None:
        start = next((n for n in plain if _starts_data(rows[n], numeric, width)), plain[0])
        width = max(len(rows[n]) for n in plain if n >= start)
        return Layout([""] * width, start, False, sum(n < start for n in filled))

    names = _aligned([rows[header][0].lstrip("# "), *rows[header][1:]], body, numeric, width)
    above = [rows[n] for n in filled if n < header]
    if above:
        names = _with_spanning_labels(_with_first_halves(names, above[-1]), above[-1])
    # Rows of units or column types may follow the header.
    start = next((n for n in plain if n > header and not _is_wording(rows[n], numeric)), header + 1)
    if below := [rows[n] for n in plain if header < n < start]:
        names = _with_sublabels(names, below[0], numeric)
    lone = [rows[n][0] for n in filled if n < start and n != header and not any(rows[n][1:])]
    return Layout(names, start, True, len(above), lone[-1] if lone else "")


def _holds_numbers(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) > sum(map(is_text, cells))


def _numbers_the_columns(row: Row, below: Row) -> bool:
    """Whether a row is a header such as "0,1,2", as pandas and scanpy write it, and no row of data."""
    has_corner = not row[0] or (is_heading(row[0]) and not row[0].isdigit())
    cells = [cell.removesuffix(".0") for cell in row[has_corner:] if cell]
    if len(cells) + has_corner < 2 or not all(cell.isdecimal() and len(cell) < 4 for cell in cells):
        return False
    numbers = list(map(int, cells))
    is_counting = numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    # Numbers that repeat span the names below them.
    is_distinct = len(set(numbers)) == len(numbers)
    return is_counting or (is_distinct and all(map(is_text, filter(None, below[1:]))) and any(below[1:]))


def _is_wording(row: Row, numeric: list[int]) -> bool:
    """Whether a row has words where the rows below have numbers."""
    cells = [row[j] for j in numeric if j < len(row)]
    words = sum(is_text(cell) and cell.lower() not in ("ns", "n.s.") for cell in cells)
    return words > sum(map(is_number, cells))


def _header_over_numbers(rows: Sequence[Row], filled: list[int], numeric: list[int]) -> int | None:
    best, best_score, data_rows = None, (0, 0), 0
    for n in filled:
        row = rows[n]
        # R's header is one field short, so its names may lie to the left of their numbers.
        is_short = len(row) < len(rows[filled[-1]])
        over_row_numbers = numeric == [0] and not row[0] and (n == filled[0] or any(map(is_heading, row)))
        if _is_wording(row, numeric) or (is_short and _is_wording(["", *row], numeric)) or over_row_numbers:
            names = [cell for cell in row if cell]
            known = sum(read_header(name).role != "unknown" for name in names if len(name) < 80)
            spans = len(names) >= (len(numeric) + 1) // 2 and (known or not is_comment(row[0]))
            lone_title = len(names) == 1 and row[0] and read_header(row[0]).label
            is_gene = not known and _is_gene(row[0]) and len(row) == len(rows[filled[-1]])
            if (
                spans
                and not (lone_title or is_gene)
                and (known, len(names)) >= best_score
                and (known or not data_rows)
            ):
                best, best_score = n, (known, len(names))
        elif sum(is_number(row[j]) for j in numeric if j < len(row)) > len(numeric) / 2:
            data_rows += 1
            # A few rows of numbers above the header are settings, such as "alpha, 0.05".
            if best_score[0] > 1 or data_rows > 5 or (best is not None and len(rows[best]) >= len(row) > 2):
                break
    return best


def _header_over_text(rows: Sequence[Row], plain: list[int], body: list[Row]) -> int | None:
    usual = min(2, max(sum(map(bool, row)) for row in body))
    first = next(n for n in plain if sum(map(bool, rows[n])) >= usual)
    names = [cell for cell in rows[first] if cell]
    if any(map(is_heading, names)):
        return first
    index = gene_index("human")
    above, below = index.map(names), index.map([cell for row in body for cell in row if cell])
    # Names such as "B", "T" and "NK" may be old symbols or aliases, and a few may be current ones.
    is_unlike = above.is_direct.mean() < 0.5 * below.is_direct.mean() and below.is_direct.mean() > 0.6
    is_unlike = is_unlike and len(body) > 1
    return (
        first
        if len(names) > 1 and (is_unlike or (below.found.mean() > 0.3 and not above.found.any()))
        else None
    )


def _starts_data(row: Row, numeric: list[int], width: int) -> bool:
    if any(is_number(row[j]) for j in numeric if j < len(row)):
        return len(row) >= width or len(row) > 2
    return len(row) >= width and " " not in row[0] and (_is_gene(row[0]) or not _is_wording(row, numeric))


def _aligned(names: list[str], body: list[Row], numeric: list[int], width: int) -> list[str]:
    """Give the row names that R writes a header cell of their own."""
    written = len(names)
    while names and not names[-1]:
        names.pop()
    used = max((j + 1 for row in body if len(row) == width for j, cell in enumerate(row) if cell), default=0)
    if names and used == len(names) + 1:
        role = read_header(names[0]).role
        names_numbers = role in (*STATISTICS, "other") and 0 not in numeric
        names_first_column = role == "gene" and 0 not in numeric and 1 in numeric and not _whole(body, 1)
        if names_numbers or (written < width and not names_first_column):
            names = ["", *names]
    return names + [""] * (width - len(names))


def _whole(body: list[Row], j: int) -> bool:
    return all(row[j].isdigit() or row[j] in MISSING for row in body if j < len(row))


def _with_first_halves(names: list[str], above: Row) -> list[str]:
    """A name may be broken over two rows: "Adjusted" above "p-value"."""
    if len(above) != len(names) or sum(map(bool, above)) < 2:
        return names
    return [
        f"{top} {name}" if _FIRST_HALF.fullmatch(top) else name
        for top, name in zip(above, names, strict=True)
    ]


def _with_sublabels(names: list[str], below: Row, numeric: list[int]) -> list[str]:
    """A name may span the columns that the row below tells apart: "log2FC" above "6 h" and "24 h"."""
    if len(below) != len(names) or not any(j < len(names) and below[j] and not names[j] for j in numeric):
        return names
    top, joined = "", []
    for name, label in zip(names, below, strict=True):
        top = name or top
        joined.append(f"{top} {label}".strip() if label else name)
    return joined


def _with_spanning_labels(names: list[str], above: Row) -> list[str]:
    """Where names repeat, the row above tells which comparison each belongs to."""
    repeats = Counter(name for name in names if name)
    if max(repeats.values(), default=0) < 2 or sum(map(bool, above)) < 2:
        return names
    label, labelled = "", []
    for j, name in enumerate(names):
        label = (above[j] if j < len(above) else "") or label
        labelled.append(f"{label} {name}" if repeats[name] > 1 else name)
    return labelled


def assemble(source: str, layout: Layout, arrays: Sequence[pa.Array], form: str) -> Table:
    """The table without its empty columns, blank rows, comments, footnotes and repeated headers."""
    columns = make_columns(layout.names, arrays)
    filled = [~column.missing for column in columns]
    used = [j for j, cells in enumerate(filled) if cells.any()]
    if not used:
        raise no_rows(source)
    first, count = columns[used[0]], np.sum(filled, axis=0)
    keep = count > 0
    keep &= ~(pc.starts_with(first.cells, "#").to_numpy(zero_copy_only=False) & ~first.missing)
    headings = np.zeros(len(keep), dtype=bool)
    if len(used) > 1:
        lone = np.flatnonzero(keep & (count == 1) & ~first.missing)
        headings[lone] = [
            " " in cell or direction_in(cell) != 0 for cell in first.cells.take(lone).to_pylist()
        ]
        keep &= ~headings
    kept = [columns[j] for j in used]
    if any(column.is_numeric for column in kept[:20]):
        for row in np.flatnonzero(keep)[::-1][:20]:
            cells = [column.cells[row].as_py() for column in kept[:20]]
            is_footnote = " " in cells[0] and not any(map(is_number, cells))
            if not is_footnote and cells[0].lower() not in ("total", "sum"):
                break
            keep[row] = False

    if named := [j for j in used if layout.names[j]][-2:]:
        again = np.all([pc.equal(columns[j].cells, layout.names[j]).to_numpy(False) for j in named], axis=0)
        if again.any():
            keep &= ~again
            kept.append(Column(STACKED, text_array([f"table {n + 1}" for n in np.cumsum(again)])))
    if not keep.any():
        raise no_rows(source)
    kept += _section_columns(layout.heading, first, headings, keep)
    notes = [f"Skipped {counted(layout.titles, 'title or comment row')} above the table."] * bool(
        layout.titles
    )
    return Table(source, tuple(kept), form, layout.has_header, tuple(notes), title=layout.heading).where(keep)


def _section_columns(title: str, first: Column, headings: np.ndarray, keep: np.ndarray) -> Iterator[Column]:
    """The heading that each row stands under. Directions and topics nest, so each kind has a column."""
    rows, texts = np.flatnonzero(headings), first.cells.filter(headings).to_pylist()
    has_direction = np.array([direction_in(text) != 0 for text in texts], dtype=bool)
    for name, own in [(SECTION, ~has_direction), (DIRECTION, has_direction)]:
        if not own.any():
            continue
        section = np.searchsorted(rows[own], np.arange(len(keep)))
        if np.ptp(section[keep]):
            labels = [title or "first section", *compress(texts, own)]
            yield Column(name, text_array(labels).take(section))


def no_rows(source: str) -> InputError:
    return InputError(f"{source} has no rows of data. Check that the whole table was saved.")
