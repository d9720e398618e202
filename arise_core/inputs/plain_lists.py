"""Lists of ids, one a line or run together, as people paste them."""

import re
from collections.abc import Sequence

from arise_core.inputs.excel_dates import symbols_behind_date
from arise_core.inputs.identifiers import gene_index
from arise_core.inputs.layout import is_comment, is_heading, no_rows
from arise_core.inputs.numbers import is_number
from arise_core.inputs.options import listed
from arise_core.inputs.sources import MAX_ROWS, check_shape
from arise_core.inputs.table import Table, make_columns, text_array

_BETWEEN_IDS = re.compile(r"[\s,;，、]+")
# Numbering, bullets, a label such as "Genes:", and the brackets of a list printed by R or Python.
_DECORATION = re.compile(r"^(?:\[\d+\]|\d+[.)]\s|[-*•]\s|c\(|[\[{]|[A-Za-z ]{2,30}:\s)|[\]}]$|(?<=[\"'])\)$")
_ONE_ENTRY = re.compile(r"[^,;]*//[^,;]*|\S+ \([^()]*\)|\d{1,3}(?:,\d{3})+|\d+,0")


def is_loose_list(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a grid with no header is one list wrapped over lines: every cell is another gene."""
    cells = [cell for row in rows[:40] for cell in row[:40] if cell]
    digits = sum(cell.isdigit() for cell in cells)
    if 0.1 * len(cells) < digits < len(cells) or any(is_number(c) and not c.isdigit() for c in cells):
        return False
    if len(rows) == 1:
        return True
    return any(
        len(set(gene_index(species).map(cells).genes) - {""}) >= 0.7 * len(set(cells))
        for species in ("human", "mouse")
    )


def read_list(source: str, text: str, form: str = "list") -> Table:
    check_shape(source, sum(map(text.count, " \t,;")) // 2, 1)
    ids: list[str] = []
    headings: list[str] = []
    for line in text.split("\n"):
        line = line.strip().strip(",;")
        if not line or is_comment(line):
            continue
        entries = _entries(line)
        if (not ids and all(map(is_heading, entries))) or _is_prose(line, entries):
            headings.append(line)
        else:
            ids += entries
        if len(ids) > MAX_ROWS:
            check_shape(source, len(ids), 1)
    if not ids:
        # Words that are no genes get a better message from the search for a gene column.
        ids = [line for line in headings if not all(map(is_heading, _entries(line)))]
    if not ids:
        raise no_rows(source)
    notes = [f"Skipped as headings: {listed(headings, 3)}."] * bool(headings)
    return Table(source, make_columns(["gene"], [text_array(ids)]), form, False, tuple(notes))


def _entries(line: str) -> list[str]:
    if line.isalnum() or _ONE_ENTRY.fullmatch(line) or symbols_behind_date(line) is not None:
        return [line]
    pieces = _BETWEEN_IDS.split(_DECORATION.sub("", line))
    return [entry for piece in pieces if (entry := piece.strip("\"'“”‘’").rstrip("."))]


def _is_prose(line: str, entries: list[str]) -> bool:
    """Titles must not be split into words: "set", "was" and "large" are all genes."""
    if len(entries) < 2 or " " not in line:
        return False
    words = [entry for entry in entries[:50] if entry.isalpha() or (entry.isdigit() and len(entry) < 3)]
    unknown = [word for word in words if not gene_index("human").map([word]).found[0]]
    if any(map(is_heading, unknown)) and len(unknown) >= 0.25 * len(entries[:50]):
        return True
    return "," not in line and len(unknown) >= 0.5 * len(entries[:50])
