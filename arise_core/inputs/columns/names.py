"""Which roles the columns' names claim, as far as their values allow."""

import numpy as np

from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.flags import is_flag
from arise_core.inputs.files.table import Column, Table


def measures(table: Table, id_names: set[str]) -> list[Column]:
    """The columns of numbers, without ids, flags and the ends of confidence intervals."""
    numeric = [column for column in table.columns if column.is_numeric and column.name not in id_names]
    return [column for column in _without_bounds(numeric) if not is_flag(column)]


def fits(column: Column, role: str) -> bool:
    """Whether the name claims the role and the values allow it. "P 1", "T 2" and "FC 3" may be samples."""
    header = column.header
    if header.role != role:
        return False
    if role in ("p", "padj"):
        is_sure = header.says("log|lg|ln|val|adj|fdr") and not header.qualified
        return is_sure or shapes.is_probability(column) or (header.is_log and not column.is_whole)
    if header.qualified:
        is_ratio = role == "effect" and not header.is_log and 0.8 < np.nanmedian(column.numbers) < 1.25
        return bool(is_ratio) or shapes.is_signed(column.numbers)
    if role == "statistic":
        if header.label and shapes.holds_levels(column.numbers) and shapes.looks_counted(column.numbers):
            return False
        is_letter = header.says(r"\b[tz]\b|^f$") and not header.says("scores$")
        if is_letter and shapes.looks_counted(column.numbers) and not header.says("^f$"):
            return False
        is_sample = header.label.isdecimal() or (header.label and (column.numbers < 0).mean() < 0.15)
        return not (is_letter and (column.is_whole or is_sample))
    if header.label and not header.is_log and header.says(r"\b(?:fc|diff)\b"):
        return not (column.is_whole or shapes.holds_levels(column.numbers))
    return True


def _without_bounds(columns: list[Column]) -> list[Column]:
    """Beside "logFC", "logFC lower" is the end of its confidence interval."""
    plain = {(c.header.role, c.header.label): c for c in columns if not c.header.qualified}

    def is_bound(column: Column) -> bool:
        twin = column.header.qualified and plain.get((column.header.role, column.header.unqualified_label))
        return bool(twin and shapes.correlation(column.numbers, twin.numbers) > 0.3)

    return [column for column in columns if not is_bound(column)]
