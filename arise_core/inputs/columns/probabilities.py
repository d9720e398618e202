"""From the cells of a column to numbers, and to plain p-values."""

import numpy as np

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.columns import shapes
from arise_core.inputs.files.table import Column
from arise_core.inputs.options import counted, listed

_P_BASES = [
    (r"\b10 ?(?:log|lg)", "-10 log10", 10**0.1),
    (r"log ?2 ?(?:p|q|adj|fdr)", "-log2", 2.0),
    (r"\bln ?(?:p|q|adj|fdr)", "-ln", np.e),
]


def read_numbers(column: Column) -> tuple[np.ndarray, list[str]]:
    """The numbers, and notes on the cells that have none."""
    values, notes = column.numbers, []
    unread = [column.text[row] for row in np.flatnonzero(np.isnan(values) & ~column.missing)]
    if unread := [cell for cell in unread if not _is_not_significant(cell)]:
        notes.append(
            f'"{column.name}" has {counted(len(unread), "cell")} with no readable number, taken as missing: '
            f"{listed(dict.fromkeys(unread), 3)}."
        )
    # Some tools write the largest float for infinity.
    return np.where(np.abs(values) > 1e300, np.sign(values) * np.inf, values), notes


def _is_not_significant(cell: str) -> bool:
    return cell.lower() in ("ns", "n.s.")


def read_probabilities(
    column: Column, given: str | None, is_second: bool = False
) -> tuple[np.ndarray, str, list[str]]:
    """The p-values, their scale, and notes. A `given` scale is the first p column's, if there are two."""
    values, notes = read_numbers(column)
    if "%" in column.name and np.nanmax(values, initial=0) > 1:
        values = values / 100
    is_log = shapes.is_log_of_p(column)
    if is_second and shapes.is_probability(column) and not is_log:
        given = None
    scale = given or ("-log10" if is_log else "plain")
    outside = (values < 0) | (values > 1)
    if scale == "plain" and given is None and outside.sum() > 0.02 * shapes.present(values).size:
        raise ChoiceNeeded(
            f'"{column.name}" has values such as {values[outside][0]:g}, which no p-value can have. '
            "Does it hold -log10 of the p-values? If not, check the file's decimal marks.",
            option="p_scale",
            choices=["-log10", "plain"],
        )
    if scale == "-log10":
        name, base = next(((n, b) for words, n, b in _P_BASES if column.header.says(words)), ("-log10", 10.0))
        notes.append(f'"{column.name}" was taken as {name} of the p-value, and converted back.')
        values = base ** -np.abs(values)
    elif outside.any():
        notes.append(
            f'"{column.name}" has {counted(outside.sum(), "value")} outside 0 to 1, taken as missing.'
        )
        values = np.where(outside, np.nan, values)
    for row in np.flatnonzero(np.isnan(values) & ~column.missing):
        values[row] = 1.0 if _is_not_significant(column.text[row]) else np.nan
    if any(cell.startswith("<") for cell in column.sample):
        # "<0.05" has to pass a threshold of 0.05.
        values = np.where([cell.startswith("<") for cell in column.text], np.nextafter(values, 0), values)
    return values, scale, notes
