"""Text tables: finding the separator, and splitting the lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from arise_core.errors import InputError
from arise_core.inputs.files.layout import HEAD_ROWS, Layout, assemble, find_layout, is_comment, no_rows
from arise_core.inputs.files.numbers import is_number, is_text
from arise_core.inputs.files.plain_lists import is_grid, read_grid, read_list
from arise_core.inputs.files.sources import MAX_CELLS, MB, SAVE_AS_TABLE, check_shape, too_large
from arise_core.inputs.files.table import Table, text_array

_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_TWO_WORD_NAME = re.compile(
    r"(?i)(?<![^ ])((?:(?:adj\S*|log2?) )?(?:p val\w*|q val\w*|fold change)|gene (?:id|name|symbol)|log2 fc)"
)
_MARKUP = re.compile(rb'\s*(?:<(?:[?!]|html|head|table|meta|div)|\[?\s*\{\s*"[^"]*"\s*:)', re.IGNORECASE)
_LABELLED_LIST = re.compile(r"\w[\w +-]{0,40}: +[A-Za-z][\w-]*(?:[,; ]+[A-Za-z][\w.-]*)*[,;. ]*")
_CHUNK_ROWS = 20_000


def read_text(source: str, data: bytes) -> Table:
    """Read UTF-8 text with plain line feeds."""
    if _MARKUP.match(data[:200]):
        raise InputError(f"{source} is a web page, XML or JSON, not a text table. {SAVE_AS_TABLE}")
    if b"```" in data[:1000]:
        data = re.sub(rb"(?m)^```\w*$", b"", data)
    skipped = re.match(rb"(?:[ \t,;]*+\n)*+", data)
    offset = skipped.end() if skipped else 0
    lines = data[offset : offset + 4 * MB].decode(errors="ignore").split("\n", HEAD_ROWS)[:HEAD_ROWS]
    content = [line for line in lines if line.strip(' \t,;"') and not is_comment(line)]
    if not content:
        raise no_rows(source)
    if len(content) > 1 and all(re.fullmatch(r'"(?:[^"]|"")*[,;\t](?:[^"]|"")*"', x) for x in content[:20]):
        # A spreadsheet held each whole line in one cell, and quoted it when saving.
        data = re.sub(rb'(?m)^"(.*)"$', rb"\1", data).replace(b'""', b'"')
        return read_text(source, data)

    is_r_vector = content[0].lstrip().startswith("[1] ")
    separator = (
        None if is_r_vector or all(map(_LABELLED_LIST.fullmatch, content)) else _find_separator(content[:60])
    )
    if separator is None:
        return read_list(source, data.decode())
    check_shape(source, 1, max(len(_split(line, separator)) for line in content[:60]))
    if data.count(separator.encode()) > MAX_CELLS:
        raise too_large(source, f"has more than {MAX_CELLS:,} cells")
    padded = separator == " " and not _single_spaced(content)
    rows, ends = _head(lines, separator, padded)
    if not any(map(any, rows)):
        raise no_rows(source)
    layout = find_layout(rows)
    if is_grid(rows, layout):
        check_shape(source, data.count(separator.encode()) // 2, 1)
        every_row = _rows(data.decode().split("\n"), separator, padded)
        return read_grid(source, [[cell.strip() for cell in row] for _, row in every_row])
    if separator == " ":
        layout = _rejoin_names(source, layout, rows)

    first_line = ends[layout.start - 1] if layout.start else 0
    for _ in range(first_line):
        offset = data.find(b"\n", offset) + 1 or len(data)
    body = data[offset:].rstrip(b"\n")
    width = len(layout.names)
    check_shape(source, body.count(b"\n") + 1, width)
    arrays = None if padded else _split_regular(body, separator, width)
    if arrays is None:
        lines_above = data.count(b"\n", 0, offset)
        arrays = _split_irregular(source, body, separator, padded, layout, rows, lines_above)
    return assemble(source, layout, arrays, f"{_SEPARATORS[separator]}-separated text")


def _split(line: str, separator: str, padded: bool = True) -> list[str]:
    """One line on its own, so that a quote left open cannot swallow the lines below."""
    line = line.strip() if separator == " " and padded else line
    if line.count('"') % 2 == 0:
        try:
            skip = padded or separator != " "
            return next(csv.reader([line], delimiter=separator, skipinitialspace=skip), [])
        except csv.Error:
            pass
    return line.split() if separator == " " and padded else line.split(separator)


def _find_separator(lines: list[str]) -> str | None:
    """The separator that frees the most numbers, or None for a list."""
    best, best_score = None, (-1.0, 0.0)
    for separator in _SEPARATORS:
        rows = [_split(line, separator) for line in lines if separator in line.strip()]
        rows = [row for row in rows if len(row) > (2 if separator == "|" else 1)]
        if len(rows) < 2:
            continue
        numbers = [cell for row in rows for cell in map(str.strip, row[:200]) if is_number(cell)]
        regular = Counter(map(len, rows)).most_common(1)[0][1] / len(lines)
        measured = sum(not cell.isdigit() for cell in numbers) >= len(rows) - 1
        if not measured and (regular < 0.8 if separator == " " else len(rows) < 0.6 * len(lines)):
            continue
        if separator == "\t":
            return separator
        if (score := (len(numbers) * regular, regular)) > best_score:
            best, best_score = separator, score
    return best


def _single_spaced(lines: list[str]) -> bool:
    """Whether two spaces in a row mean an empty cell, rather than padding."""
    exact, padded = ({len(_split(line, " ", padded)) for line in lines[-50:][1:]} for padded in (False, True))
    return len(exact) == 1 and (len(padded) > 1 or exact == padded)


def _rows(lines: Iterable[str], separator: str, padded: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its last line. A quoted cell may run over a few lines."""
    source, waiting, number = iter(lines), list[str](), 0
    while (line := waiting.pop(0) if waiting else next(source, None)) is not None:
        number += 1
        if '"' not in line:
            yield number, line.split() if padded else line.split(separator)
            continue
        if line.count('"') % 2 and re.search(rf'(?:^|{re.escape(separator)})"(?:[^"]|"")*$', line):
            waiting += islice(source, 10 - len(waiting))
            closing = next((n for n, later in enumerate(waiting) if later.count('"') % 2), None)
            if closing is not None and re.match(
                rf'(?:[^"]|"")*"(?:$|{re.escape(separator)})', waiting[closing]
            ):
                line = " ".join([line, *waiting[: closing + 1]])
                del waiting[: closing + 1]
                number += closing + 1
        yield number, _split(line, separator, padded)


def _head(lines: list[str], separator: str, padded: bool) -> tuple[list[list[str]], list[int]]:
    numbered = list(_rows(lines, separator, padded))
    return [[cell.strip() for cell in row] for _, row in numbered], [end for end, _ in numbered]


def _rejoin_names(source: str, layout: Layout, rows: list[list[str]]) -> Layout:
    """In a table separated by spaces, a name such as "p value" comes apart."""
    width = max(map(len, rows[layout.start :]), default=0)
    if not layout.has_header or not 0 < width < len(layout.names):
        return layout
    joined = _TWO_WORD_NAME.sub(lambda name: name[0].replace(" ", "\t"), " ".join(layout.names))
    names = [name.replace("\t", " ") for name in joined.split(" ")]
    if len(names) != width:
        raise InputError(
            f"{source} is separated by spaces, and its header has {len(layout.names)} words for {width} "
            f"columns. {SAVE_AS_TABLE}"
        )
    return replace(layout, names=names)


def _split_regular(body: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """The quick way, for a body in which every line is one full row."""
    names = [str(j) for j in range(width)]
    if separator != " " and f'{separator} "'.encode() in body[:MB]:
        return None
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=16 * MB),
            arrow_csv.ParseOptions(delimiter=separator),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != body.count(b"\n") + 1:
        return None
    return [column.combine_chunks() for column in table.columns]


def _split_irregular(
    source: str,
    body: bytes,
    separator: str,
    padded: bool,
    layout: Layout,
    head: list[list[str]],
    lines_above: int,
) -> list[pa.Array]:
    width = len(layout.names)
    full = [row for row in head[layout.start :] if len(row) == width]
    prose = [j for j in range(width) if any(" " in row[j] and is_text(row[j]) for row in full)]
    numeric = [j for j in range(width) if 2 * sum(is_number(row[j]) for row in full) > len(full)]

    def fitted(number: int, row: list[str]) -> list[str]:
        if len(row) == width:
            return row
        if sum(is_number(cell.strip()) for cell in row[:200]) < len(numeric) / 2 and len(row) > width:
            return [""] * width  # a footnote or a comment
        extra = len(row) - width
        if extra > 0 and len(prose) == 1 and any(row[prose[0] + 1 :]):
            # A description holds the separator and has no quotes.
            j = prose[0]
            merged = [*row[:j], separator.join(row[j : j + extra + 1]), *row[j + extra + 1 :]]
            if not any(is_text(merged[k].strip()) for k in numeric) and not is_number(row[j + 1].strip()):
                return merged
        shifted = padded and extra < 0 and any(map(is_number, row[1:])) and " ".join(row)[0] != "#"
        if shifted or (extra > 0 and any(map(str.strip, row[width:]))):
            raise InputError(
                f"{source}, line {lines_above + number}: there are {len(row)} cells where the table has "
                f"{width} columns, so values may be in the wrong column. Correct the line, or save as xlsx."
            )
        return row[:width] + [""] * -extra

    rows = _rows((line.decode().rstrip("\n") for line in io.BytesIO(body)), separator, padded)
    chunks: list[list[pa.Array]] = [[text_array([])] for _ in range(width)]
    while batch := [fitted(*row) for row in islice(rows, max(1, _CHUNK_ROWS * 10 // width))]:
        for chunk, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(text_array(cells))
    return [pa.concat_arrays(chunk) for chunk in chunks]
