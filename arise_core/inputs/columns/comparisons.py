"""Comparisons side by side: which there are, and which columns belong to each."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.names import fits
from arise_core.inputs.files.headers import read_header
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.options import pick
from arise_core.inputs.problems import WhichContrast


def find_leaders(measures: list[Column]) -> list[Column]:
    """One column for each comparison: its effect, or failing that its p-value or statistic."""
    roles = ("effect", "p", "padj", "statistic")
    return next(filter(None, (_comparisons([c for c in measures if fits(c, role)]) for role in roles)), [])


def _comparisons(columns: list[Column]) -> list[Column]:
    """One column for each comparison. A fold change and its logarithm are the same comparison."""
    by_label: dict[str, Column] = {}
    is_effect = bool(columns) and columns[0].header.role == "effect"

    def preference(column: Column) -> tuple[bool, ...]:
        header = column.header
        return header.says(r"\babs"), header.is_log != is_effect, not header.says("normali[sz]ed")

    for column in sorted(columns, key=preference):
        by_label.setdefault(column.header.label, column)
    kept = list(by_label.values())
    kept += [column for column in columns if is_effect and _differs(column, by_label[column.header.label])]
    if is_effect and 1 < len(kept) <= 6:
        logs = [column for column in kept if column.header.is_log]
        if logs and not any(column.header.label for column in logs):
            # Beside a plain log fold change, "GC ratio" or "difference" is an annotation.
            kept = [column for column in kept if column in logs or column.header.says(r"fold|\bfc")]
        kept = [
            c
            for c in kept
            if c in logs or all(shapes.correlation(c.numbers, x.numbers) < 0.999 for x in logs)
        ]
    return [column for column in columns if column in kept]


def _differs(column: Column, other: Column) -> bool:
    """Whether "RAW logFC" is another comparison than "MAP logFC", rather than another estimate of it."""
    a, b = column.header, other.header
    if a.variant == b.variant or not (a.is_log and b.is_log) or a.says(r"\babs"):
        return False
    return abs(shapes.correlation(column.numbers, other.numbers)) < 0.7


def choose_leader(
    source: str, leaders: list[Column], wanted: str | None, named: Column | None
) -> Column | None:
    """`wanted` is a leader's name, a comparison's label, or the name of another of its columns, `named`."""
    names = [column.name for column in leaders]
    if wanted is None:
        if len(leaders) > 1:
            question = f"{source} holds {len(names)} comparisons side by side. Which one should be analysed?"
            raise WhichContrast(question, option="contrast", choices=names)
        return leaders[0] if leaders else None
    if str(wanted) not in names:
        label = read_header(str(wanted)).words
        same = [c for c in leaders if c.header.label == label]
        same = same or [c for c in leaders if named and named in own_columns([named], c, leaders)]
        if len(same) == 1:
            return same[0]
    return leaders[names.index(pick(wanted, names, "comparison"))]


@lru_cache(maxsize=1 << 17)
def _label_likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a.split(), b.split()).ratio()


def likeness(a: Column, b: Column) -> float:
    """How alike two columns' labels are, from 0 to about 1."""
    return _label_likeness(a.header.label, b.header.label) + 0.01 * (
        a.header.variant == b.header.variant != ""
    )


def partner_by_place(
    columns: list[Column], leader: Column, leaders: Sequence[Column], table: Table
) -> Column | None:
    """Where each comparison has one of the columns and no name says which, as in "FDR" and "FDR (2)"."""
    if len(columns) != len(leaders) or leader not in leaders:
        return None
    labels = [column.header.label for column in columns]
    are_copies = not labels[0][-1:].isdigit() and all(
        re.fullmatch(rf"{labels[0]} ?\d+", label) for label in labels[1:]
    )
    if not are_copies:
        leads = [column in leaders for column in table.columns if column in leaders or column in columns]
        if own_columns(columns, leader, leaders) or any(a == b for a, b in pairwise(leads)):
            return None
    return columns[leaders.index(leader)]


def own_columns(columns: list[Column], leader: Column, leaders: Sequence[Column]) -> list[Column]:
    """The columns whose names are closer to this comparison's than to any other's."""
    others = [other for other in leaders if other is not leader]
    return [
        column
        for column in columns
        if (own := likeness(column, leader)) > 0 and all(likeness(column, other) < own for other in others)
    ]
