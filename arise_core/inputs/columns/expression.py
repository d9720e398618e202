"""How strongly each gene is expressed overall, whichever way it changed."""

import re

import numpy as np

from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.files.table import Column, Table

_UNIT = r"(?:log ?(?:2|10)? ?)?(?:cpm|tpm|[fr]pkm|expr(?:s|ession)?|exp|counts?|intensity|abundance|signal)"
_OVERALL = re.compile(
    rf"(?:log ?(?:2|10)? ?)?base ?mean(?: log ?2)?|a ?mean|mean obs|log ?conc|"
    rf"(?:(?:overall|global) )?(?:ave|avg|average|mean) ?(?:(?:of )?norm\w* )?{_UNIT}|"
    r"(?:log ?2? ?)?(?:cpm|tpm|[fr]pkm)"
)
# What one group's or one sample's level is called, beside the name of that group.
_OF_A_GROUP = re.compile(
    r"base ?mean|^value(?= [12]$)|\b(?:pct|pts)\b|\b(?:mean|avg|average)\b|"
    r"cpm|tpm|[fr]pkm|intensity|counts?\b"
)
_MOST_SAMPLES = 200


def find_expression(table: Table, roles: Roles, measures: list[Column]) -> tuple[Column, ...]:
    """The column of mean expression, or the columns of all groups or samples, which average to it.

    One group's level alone never serves: it is high for the genes that went up in that group.
    """
    if not roles.columns:
        return ()
    free = [c for c in measures if c.header.role in ("other", "unknown") and c not in roles.columns]
    for column in free:
        if _OVERALL.fullmatch(column.header.words):
            return (column,)
    if not table.has_header:
        # Galaxy writes DESeq2's columns without their names.
        is_deseq2 = len(table.columns) == 7 and roles.padj is table.columns[6] and table.columns[1] in free
        return table.columns[1:2] if is_deseq2 and not (table.columns[1].numbers < 0).any() else ()
    by_kind: dict[str, list[Column]] = {}
    for column in free[:_MOST_SAMPLES]:
        kind = _OF_A_GROUP.search(column.header.words)
        if kind and not column.header.says(r"\b(?:se|sd|std|var|diff|ratio)\b"):
            by_kind.setdefault(kind[0], []).append(column)
    for columns in by_kind.values():
        if len(columns) > 1 and not any((column.numbers < 0).mean() > 0.3 for column in columns):
            return tuple(columns)
    samples = [c for c in free[:_MOST_SAMPLES] if c.header.role == "unknown"]
    samples = [column for column in samples if not shapes.is_probability(column)]
    alike = len(samples) >= 4 and all(
        shapes.correlation(samples[0].numbers, column.numbers) > 0.6 for column in samples[1:]
    )
    return tuple(samples) if alike else ()


def mean_expression(columns: tuple[Column, ...], rows: int) -> np.ndarray:
    """The mean of the columns in each row, NaN where none has a value."""
    total, count = np.zeros(rows), np.zeros(rows)
    for column in columns:
        known = np.isfinite(column.numbers)
        total += np.where(known, column.numbers, 0)
        count += known
    return total / np.where(count, count, np.nan)
