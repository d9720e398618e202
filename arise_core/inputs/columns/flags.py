"""Columns that say in words which genes went up, went down or count as hits."""

import re

import numpy as np

from arise_core.inputs.files.directions import direction_in, direction_of
from arise_core.inputs.files.table import Column, Table

# These stand for a direction only under a name that says so: a strand is "+" or "-" too.
_MARKS = {"+": 1, "1": 1, "+1": 1, "1.0": 1, "pos": 1, "positive": 1}
_MARKS |= dict.fromkeys(["-", "−", "-1", "-1.0", "neg", "negative"], -1)
_DIRECTION_NAME = r"\b(?:dir(?:ection)?|regulat\w+|sign|trend|change|up (?:vs |or )?down|de|degs?)\b"
_HIT_NAME = r"^(?:is )?(?:sig(?:nif\w*)?|de|degs?|hits?|selected|differentially expressed)$"
_YES = {"true", "yes", "y", "1", "1.0", "sig", "significant", "de", "deg"}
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
        marks = _MARKS if column.header.says(_DIRECTION_NAME) else {}
        signs = {word: marks.get(word.lower()) or direction_in(word) for word in words}
        # "Up in KO" beside "Up in WT", or a lone "follow-up", gives no direction.
        if not {1, -1} <= set(signs.values()):
            return None
    return np.array([signs[word] for word in column.text], dtype=float)


def stated_hits(column: Column) -> np.ndarray | None:
    """Which rows are hits, if the column marks some rows as hits and others as not."""
    if (directions := stated_directions(column)) is not None:
        hits = directions != 0
    elif column.header.says(_HIT_NAME) and len(set(column.sample)) <= 3:
        hits = np.array([cell.lower() in _YES for cell in column.text])
    else:
        return None
    return hits if hits.any() and not hits.all() else None


def is_flag(column: Column) -> bool:
    return stated_directions(column) is not None or stated_hits(column) is not None


def is_verdict(column: Column) -> bool:
    """Whether the column only says how each test came out, whatever it is called."""
    return all(map(_VERDICT.fullmatch, set(column.sample))) or stated_directions(column) is not None


def find_hits(table: Table) -> tuple[Column, np.ndarray] | None:
    """The first column that marks hits. One named for significance beats one of directions."""
    columns = sorted(table.columns[:200], key=lambda column: not column.header.says(_HIT_NAME))
    return next(((column, hits) for column in columns if (hits := stated_hits(column)) is not None), None)
