"""Lists of ids, one a line or run together, as people paste them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from arise_core.errors import InputError
from arise_core.genes.excel_dates import symbols_behind_date
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.directions import direction_in
from arise_core.inputs.files.layout import Layout, is_comment, is_heading, no_rows
from arise_core.inputs.files.numbers import MISSING, is_number
from arise_core.inputs.files.sources import MAX_ROWS, SAVE_AS_TABLE, check_shape
from arise_core.inputs.files.table import DIRECTION, SECTION, Table, make_columns, text_array
from arise_core.inputs.options import listed

_MOST_HEADINGS = 500
_COLUMN_NUMBER = re.compile(r"[VX]?\d{1,4}")
_BETWEEN_IDS = re.compile(r"[\s,;，、]+")
# Numbering, bullets, a label such as "Genes:", and the brackets of a list printed by R or Python.
_DECORATION = re.compile(r"^(?:\[\d+\]|\d+[.)]\s|[-*•]\s|c\(|[\[{]|\w[\w +-]{0,40}:\s)|[\]}]$|(?<=[\"'])\)$")
_DIRECTION_HEADING = re.compile(r"(?i)(?:up|down)(?:[ _-]?regulated)?(?: genes)?(?: \(.*\))?:?")
_GROUP_HEADING = re.compile(r"(?i)(?:cluster|group|module|list|set)[ _-]?\d+:?|[\w +-]{1,40}:|>.+")
_ONE_ENTRY = re.compile(r"[^,;]*//[^,;]*|\S+ \([^()]*\)|\d{1,3}(?:,\d{3})+|\d+,0")


def is_grid(head: Sequence[Sequence[str]], layout: Layout) -> bool:
    """Whether the first rows are those of a list wrapped over lines, or of one named list in each row."""
    if not layout.has_header and _is_loose_list([row for row in head[layout.start :] if any(row)]):
        return True
    rows = _below_numbering([row for row in head[:50] if any(row) and not is_comment(row[0])])
    names, lists = [row[0] for row in rows], [[c for c in row[1:50] if c not in MISSING] for row in rows]
    cells = [cell for genes in lists for cell in genes]
    if len(rows) < 2 or any(map(is_number, reversed(cells))) or not _are_names(names, cells):
        return False
    mapped = [gene_index("human").map(genes) for genes in lists]
    if 2 * mapped[0].found.sum() < len(lists[0]):
        return False
    if any(len(set(row.genes[row.found])) < 0.9 * row.found.sum() for row in mapped):
        return False
    # Numbered both ways, the lists run the way in which no gene repeats.
    repeats_down = any(len(set(column)) < len(column) for column in zip(*lists, strict=False))
    return repeats_down or not all(map(str.isdigit, names))


def _below_numbering(rows: list[Sequence[str]]) -> list[Sequence[str]]:
    """Without a first row that only numbers the columns, as pandas and R write it."""
    is_numbering = len(rows) > 1 and len(rows[0]) > 3 and all(map(_COLUMN_NUMBER.fullmatch, rows[0][1:]))
    return rows[1:] if is_numbering and not any(map(is_number, rows[1][1:])) else rows


def _is_loose_list(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a grid with no header is one list wrapped over lines: every cell is another gene."""
    cells = [cell for row in rows[:40] for cell in row[:40] if cell]
    digits = sum(cell.isdigit() for cell in cells)
    if 0.1 * len(cells) < digits < len(cells) or any(is_number(c) and not c.isdigit() for c in cells):
        return False
    if len(rows) == 1:
        return True
    for j in range(min(40, *map(len, rows[:40]))):
        # A column that repeats itself says something about the genes beside it.
        if len(labels := [row[j] for row in rows[:40] if row[j]]) > max(5, 3 * len(set(labels))):
            return False
    return any(
        len(set(gene_index(species).map(cells).genes) - {""}) >= 0.7 * len(set(cells))
        for species in ("human", "mouse")
    )


def read_grid(source: str, rows: Sequence[Sequence[str]]) -> Table:
    """A loose list, or one list in each row, after its name."""
    rows = _below_numbering([row for row in rows if any(row) and not is_comment(row[0])])
    names = [row[0] for row in rows]
    if len(rows) > 1 and _are_names(names[:50], [cell for row in rows[:50] for cell in row[1:20] if cell]):
        pairs = [(row[0], cell) for row in rows for cell in row[1:] if cell not in MISSING]
        heading = DIRECTION if all(map(direction_in, names)) and len(names) == 2 else SECTION
        cells = [text_array([pair[j] for pair in pairs]) for j in (1, 0)]
        return Table(source, make_columns(["gene", heading], cells), "list", False)
    table = read_list(source, "\n".join(",".join(row) for row in rows))
    note = "The columns have no names, so they were read as one list. To keep them apart, add a header row."
    return replace(table, notes=(*table.notes, note)) if len(rows) > 4 and len(table.columns) == 1 else table


def _are_names(firsts: list[str], others: list[str]) -> bool:
    """Whether the first cells of the rows are no genes, while three or more beside each are."""
    index = gene_index("human")
    words = [cell for cell in firsts if not (cell.isdigit() and len(cell) < 3)]
    if not all(firsts) or len(set(firsts)) < len(firsts) or len(others) < 3 * len(firsts):
        return False
    return index.map(words).is_direct.sum() < 0.3 * len(firsts) and index.map(others).is_direct.mean() > 0.6


def read_list(source: str, text: str) -> Table:
    check_shape(source, sum(map(text.count, " \t,;")) // 2, 1)
    lines = [line for raw in text.split("\n") if (line := raw.strip().strip(",;")) and not is_comment(line)]
    is_annotated = _is_annotated(lines[:100])
    ids: list[str] = []
    headings: list[str] = []
    directions: list[str] = []
    sections: list[str] = []
    direction = section = ""
    for line in lines:
        entries = _entries(line)[: 1 if is_annotated else None]
        label, colon, _ = line.partition(":")
        is_alone = bool(_DIRECTION_HEADING.fullmatch(line) or _GROUP_HEADING.fullmatch(line))
        is_heading_line = is_alone or (not ids and _is_header(entries)) or _is_prose(line, entries)
        if is_heading_line or (colon and " " in line):
            direction = ("", "up", "down")[direction_in(label)] or direction
            if not direction_in(label) and not (is_annotated or _ONE_ENTRY.fullmatch(line)):
                section = label.lstrip("> ")[:100]
        if is_heading_line:
            headings.append(line)
        else:
            ids += entries
            directions += [direction] * len(entries)
            sections += [section] * len(entries)
        if len(ids) > MAX_ROWS:
            check_shape(source, len(ids), 1)
        if len(headings) > _MOST_HEADINGS:
            raise InputError(f"{source} holds sentences, not a table or a list of genes. {SAVE_AS_TABLE}")
    if not ids:
        # Words that are no genes get a better message from the search for a gene column.
        ids = [line for line in headings if not _is_header(_entries(line))]
    if not ids:
        raise no_rows(source)
    notes = [f"Skipped as headings: {listed(headings, 3)}."] * bool(headings)
    cells = {"gene": ids, DIRECTION: directions} if set(directions) == {"up", "down"} else {"gene": ids}
    if 1 < len(set(sections) - {""}) <= len(ids) / 3:
        cells[SECTION] = sections
    columns = make_columns(list(cells), list(map(text_array, cells.values())))
    return Table(source, columns, "list", False, tuple(notes))


def _is_annotated(lines: list[str]) -> bool:
    """Whether each line is a gene followed by words about it."""
    split = [(line, entries) for line in lines if len(line) < 500 and len(entries := _entries(line)) > 1]
    described = [entries[0] for line, entries in split if _is_prose(line.replace(",", " "), entries)]
    return len(lines) > 1 and gene_index("human").map(described).found.sum() > 0.5 * len(lines)


def _entries(line: str) -> list[str]:
    if line.isalnum() or _ONE_ENTRY.fullmatch(line) or symbols_behind_date(line) is not None:
        return [line]
    pieces = _BETWEEN_IDS.split(_DECORATION.sub("", line))
    return [entry for piece in pieces if (entry := piece.strip("\"'“”‘’").rstrip("."))]


def _is_header(entries: list[str]) -> bool:
    return 2 * sum(map(is_heading, entries[:50])) > len(entries[:50])


def _is_prose(line: str, entries: list[str]) -> bool:
    """Titles must not be split into words: "set", "was" and "large" are all genes."""
    if len(entries) < 2 or " " not in line:
        return False
    words = [entry for entry in entries[:50] if entry.isalpha() or (entry.isdigit() and len(entry) < 3)]
    unknown = [word for word in words if not gene_index("human").map([word]).found[0]]
    if any(map(is_heading, unknown)) and len(unknown) >= 0.25 * len(entries[:50]):
        return True
    return "," not in line and len(unknown) >= 0.5 * len(entries[:50])
