"""The scale that a column is written on, and the way back to log2 and to plain p-values."""

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import shapes
from arise_core.inputs.inference import Roles
from arise_core.inputs.options import Findings, Options, counted, listed
from arise_core.inputs.table import Column, Table

_LOG2_PER_UNIT = {"log2": 1.0, "ln": 1 / np.log(2), "log10": np.log2(10)}
_P_BASES = [
    (r"\b10 ?(?:log|lg)", "-10 log10", 10**0.1),
    (r"log ?2 ?(?:p|q|adj|fdr)", "-log2", 2.0),
    (r"\bln ?(?:p|q|adj|fdr)", "-ln", np.e),
]
_SCALE_NOTES = {
    "log2": "was taken as log2, because it has negative values and values between -1 and 1",
    "ln": "was taken as a natural logarithm, and converted to log2",
    "ratio": "was taken as a plain ratio, where 0.5 means halved, and converted to log2",
    "signed": "was taken as a signed fold change, where -2 means halved, and converted to log2",
}


def read_numbers(column: Column, findings: Findings) -> np.ndarray:
    values = column.numbers
    unread = [column.text[row] for row in np.flatnonzero(np.isnan(values) & ~column.missing)]
    if unread := [cell for cell in unread if not _is_not_significant(cell)]:
        findings.notes.append(
            f'"{column.name}" has {counted(len(unread), "cell")} with no readable number, taken as missing:  '
            f"{listed(dict.fromkeys(unread), 3)}."
        )
    # Some tools write the largest float for infinity.
    return np.where(np.abs(values) > 1e300, np.sign(values) * np.inf, values)


def _is_not_significant(cell: str) -> bool:
    return cell.lower() in ("ns", "n.s.")


def read_probabilities(
    column: Column, options: Options, findings: Findings, beside: Column | None = None
) -> np.ndarray:
    values = read_numbers(column, findings)
    if "%" in column.name and np.nanmax(values, initial=0) > 1:
        values = values / 100
    given = options.p_scale
    is_log = shapes.is_log_of_p(column)
    if beside and shapes.is_probability(column) and not is_log:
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
    if not beside:
        findings.settle("p_scale", "P-value scale", scale)
    if scale == "-log10":
        name, base = next(((n, b) for words, n, b in _P_BASES if column.header.says(words)), ("-log10", 10.0))
        findings.notes.append(f'"{column.name}" was taken as {name} of the p-value, and converted back.')
        values = base ** -np.abs(values)
    elif outside.any():
        findings.notes.append(
            f'"{column.name}" has {counted(outside.sum(), "value")} outside 0 to 1, taken as missing.'
        )
        values = np.where(outside, np.nan, values)
    for row in np.flatnonzero(np.isnan(values) & ~column.missing):
        values[row] = 1.0 if _is_not_significant(column.text[row]) else np.nan
    if any(cell.startswith("<") for cell in column.sample):
        # "<0.05" has to pass a threshold of 0.05.
        values = np.where([cell.startswith("<") for cell in column.text], np.nextafter(values, 0), values)
    return values


def guess_scale(table: Table, roles: Roles, values: np.ndarray, p: np.ndarray, findings: Findings) -> str:
    assert roles.effect is not None
    name, header = roles.effect.name, roles.effect.header
    finite = values[np.isfinite(values)]
    positive = not (values < 0).any()
    below_one = np.where(values < 1, values, np.nan)
    # For ratios under 1, p rises with the value. For logarithms it falls.
    trend = shapes.correlation(below_one, p) if positive and (values < 1).sum() >= 20 else 0.0

    def ask() -> ChoiceNeeded:
        question = (
            f'The values of "{name}" do not behave as its name suggests. Are they log2 or plain ratios?'
        )
        return ChoiceNeeded(question, option="effect_scale", choices=["log2", "ratio"])

    if header.is_log:
        if trend > 0.3:
            raise ask()
        is_natural = (header.says(r"\bln") and not header.says("log|l2?fc")) or header.words == "avg logfc"
        scale = "ln" if is_natural else "log10" if header.says(r"(?:log|lg) ?10") else "log2"
        if scale != "ln":
            return scale
    elif header.says(r"fold|fch?\b|ratio") or trend > 0.3:
        if trend < -0.2:
            raise ask()
        small = (np.abs(finite) < 1) & (finite != 0)
        scale = "ratio" if positive else "log2" if small.sum() > 0.01 * small.size else "signed"
    elif header.words == "b" and table.named("se b"):
        scale = "ln"
    else:
        is_change = header.role == "effect" or (header.role == "unknown" and (roles.p or roles.padj))
        return "log2" if is_change else "score"
    findings.notes.append(f'"{name}" {_SCALE_NOTES[scale]}.')
    return scale


def to_log2(column: Column, values: np.ndarray, scale: str) -> np.ndarray:
    if scale == "signed":
        return np.sign(values) * np.log2(np.maximum(np.abs(values), 1))
    if scale != "ratio":
        return values * _LOG2_PER_UNIT[scale]
    if (values < 0).any():
        raise InputError(
            f'"{column.name}" has negative values, so it is no ratio. Choose another effect scale.'
        )
    return np.log2(values)
