"""Columns that say in words which genes went up, went down or count as hits."""

import re

import numpy as np

from arise_core.inputs.columns.markers import CLUSTER
from arise_core.inputs.files.directions import direction_in, direction_of
from arise_core.inputs.files.headers import STATISTICS
from arise_core.inputs.files.table import Column, Table

# These stand for a direction only under a name that says so: a strand is "+" or "-" too.
_MARKS = {"+": 1, "1": 1, "+1": 1, "1.0": 1, "pos": 1, "positive": 1}
_MARKS |= dict.fromkeys(["-", "−", "-1", "-1.0", "neg", "negative"], -1)
_DIRECTION_NAME = r"\b(?:dir(?:ection)?|regulat\w+|sign|trend|change|up (?:vs |or )?down|de|degs?)\b"
_HIT_NAME = r"^(?:is )?(?:sig(?:nif\w*)?|de|degs?|hits?|selected|differentially expressed)$"
_YES = {"true", "yes", "y", "1", "1.0", "sig", "significant", "de", "deg", "x", "+", "✓"}
_NO = {"false", "no", "n", "0", "0.0", ""}
_HIGHER_NAME = r"^(?:higher|highest|enriched|up ?(?:regulated)?|increased)\b.*\b(?:in|condition|group)$"
_CONTROL = re.compile(r"(?i)(?<![a-z])(?:wt|wild|ctrl|control|normal|untreated|vehicle|mock|healthy|dmso)")
_VERDICT = re.compile(r"(?i)|true|false|yes|no|n\.?s\.?|(?:not?n?|un)?[ _.-]?(?:sig(?:nif\w*)?\.?|degs?|de)")


def stated_directions(column: Column) -> np.ndarray | None:
    """1, -1 or 0 for each row, if the column says "up" and "down"."""
    if len(set(column.sample)) > 5 or len(words := set(column.text)) > 20:
        return None
    signs = {word: direction_of(word) for word in words}
    if not any(signs.values()):
        is_measure = column.is_numeric and not np.isin(np.nan_to_num(column.numbers), (-1, 0, 1)).all()
        if is_measure or len(words) > len(column.cells) / 2:
            return None
        # With a 0 between them, 1 and -1 are limma's verdicts, and no strand.
        has_zero = column.is_numeric and bool((column.numbers == 0).any())
        marks = _MARKS if has_zero or column.header.says(_DIRECTION_NAME) else {}
        signs = {word: marks.get(word.lower()) or direction_in(word) for word in words}
        # "Up in KO" beside "Up in WT", or a lone "follow-up", gives no direction.
        if not {1, -1} <= set(signs.values()):
            return None
    return np.array([signs[word] for word in column.text], dtype=float)


def stated_hits(column: Column) -> np.ndarray | None:
    """Which rows are hits, if the column marks some rows as hits and others as not."""
    if (directions := stated_directions(column)) is not None:
        hits = directions != 0
    elif len(set(column.sample)) <= 3 and (is_named_for_hits(column) or _is_yes_or_no(column)):
        hits = np.array([cell.lower() in _YES for cell in column.text])
    else:
        return None
    return hits if hits.any() and not hits.all() else None


def _is_yes_or_no(column: Column) -> bool:
    words = {cell.lower() for cell in column.cells.unique()[:5].to_pylist()}
    is_something_else = column.header.role in STATISTICS or column.header.says(
        rf"\b(?:chr|strand|group)|{CLUSTER}"
    )
    return words <= _YES | _NO and len(words & _YES) == 1 and not is_something_else


def is_named_for_hits(column: Column) -> bool:
    return column.header.says(_HIT_NAME)


def higher_side(column: Column) -> tuple[str, str] | None:
    """The two conditions of a column such as "Higher in", which names one in each row. A control is last."""
    if len(column.distinct) != 2 or column.is_numeric:
        return None
    if not (column.header.says(_HIGHER_NAME) or all(direction_in(cell) > 0 for cell in column.distinct)):
        return None
    first, second = sorted(column.distinct, key=lambda cell: (bool(_CONTROL.search(cell)), cell))
    return first, second


def is_flag(column: Column) -> bool:
    return stated_directions(column) is not None or stated_hits(column) is not None


def is_verdict(column: Column) -> bool:
    """Whether the column only says how each test came out, whatever it is called."""
    if all(map(_VERDICT.fullmatch, set(column.sample))) or stated_directions(column) is not None:
        return True
    return higher_side(column) is not None


def mark_columns(table: Table) -> list[Column]:
    return [column for column in table.columns[:200] if stated_hits(column) is not None]


def has_named_hits(table: Table) -> bool:
    """Whether a column marks hits beyond doubt: by its name, or as "up" and "down"."""
    return any(is_named_for_hits(c) or stated_directions(c) is not None for c in mark_columns(table))
