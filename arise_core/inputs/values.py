"""From the chosen columns to log2 fold changes, p-values and directions."""

from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import shapes
from arise_core.inputs.groups import stated_directions
from arise_core.inputs.options import Findings, Options, counted, listed
from arise_core.inputs.roles import Roles
from arise_core.inputs.table import Column, Table

_LOG2_PER_UNIT = {"log2": 1.0, "ln": 1 / np.log(2), "log10": np.log2(10)}
_SCALE_NOTES = {
    "log2": "was taken as log2, because it has negative values and values between -1 and 1",
    "ln": "was taken as a natural logarithm, and converted to log2",
    "ratio": "was taken as a plain ratio, where 0.5 means halved, and converted to log2",
    "signed": "was taken as a signed fold change, where -2 means halved, and converted to log2",
}


@dataclass(frozen=True, eq=False)
class Values:
    """One entry for each row of the table, NaN where there is none."""

    log2fc: np.ndarray
    statistic: np.ndarray
    p: np.ndarray
    padj: np.ndarray
    sign: np.ndarray
    # The rows that could have entered the list.
    tested: np.ndarray
    hits_only: bool

    def has(self, name: str) -> bool:
        return not np.isnan(getattr(self, name)).all()

    @property
    def is_plain(self) -> bool:
        return not any(map(self.has, ("log2fc", "statistic", "p", "padj")))


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. NaN stays NaN and does not count as a test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


def read_values(table: Table, roles: Roles, options: Options, findings: Findings) -> Values:
    for role, label in [("effect", "Effect"), ("p", "P-value"), ("padj", "Adjusted p-value")]:
        column = getattr(roles, role)
        findings.settle(f"{role}_column", f"{label} column", column and column.name)
    if roles.statistic:
        findings.reading["Statistic column"] = roles.statistic.name
    findings.guesses.update(effect_scale=None, p_scale=None)

    usable = _usable_rows(table, findings)
    nothing = np.full(len(table), np.nan)
    p = _probabilities(roles.p, options, findings) if roles.p else nothing
    padj = _probabilities(roles.padj, options, findings, beside=roles.p) if roles.padj else nothing
    statistic = _numbers(roles.statistic, findings) if roles.statistic else nothing
    log2fc, scored = nothing, False
    if roles.effect:
        effect = _numbers(roles.effect, findings)
        scale = options.effect_scale or _guess_scale(table, roles, effect, p if roles.p else padj, findings)
        findings.settle("effect_scale", "Effect scale", scale)
        if scored := scale == "score":
            statistic = effect
        else:
            log2fc = _to_log2(roles.effect, effect, scale)
    log2fc, statistic, p, padj = (np.where(usable, x, np.nan) for x in (log2fc, statistic, p, padj))

    # F and likelihood-ratio statistics, and some scores, have a size but no direction.
    is_signed = bool((statistic < 0).any()) or bool(
        roles.statistic and not scored and roles.statistic.header.says(r"\b[tz]\b|^scores$")
    )
    log2fc, sign = _signs(table, log2fc, statistic if is_signed else nothing, findings)
    if options.flip:
        log2fc, sign, statistic = -log2fc, -sign, -statistic if is_signed else statistic

    evidence = next((x for x in (padj, p, np.fmax(statistic, log2fc)) if not np.isnan(x).all()), None)
    if evidence is None and any(vars(roles).values()):
        raise InputError(f"No row of {table.source} was tested: its statistics are all missing.")
    tested = usable if evidence is None else ~np.isnan(evidence)
    hits_only = evidence is not None and _is_hits_only(
        log2fc[tested], statistic[tested], p[tested], padj[tested]
    )
    if evidence is p and not hits_only:
        padj = benjamini_hochberg(p)
        findings.notes.append(
            "The table has raw p-values only, so they were adjusted here (Benjamini-Hochberg)."
        )
    if untested := int((usable & ~tested).sum()):
        lacking = "score" if not (roles.p or roles.padj) else "adjusted p-value" if roles.padj else "p-value"
        findings.notes.append(f"Left out {counted(untested, 'row')} with no {lacking}, as not tested.")
    return Values(log2fc, statistic, p, padj, sign, tested, hits_only)


def _usable_rows(table: Table, findings: Findings) -> np.ndarray:
    """Rows that the tool itself did not flag."""
    usable = np.ones(len(table), dtype=bool)
    status = table.named("status")
    if status and {"NOTEST", "LOWDATA", "HIDATA", "FAIL"} & set(status.text):
        usable &= np.array(status.text, dtype=object) == "OK"
        findings.notes.append(
            f"Left out {counted((~usable).sum(), 'row')} whose status is not OK, as not tested."
        )
    for column in table.columns:
        if column.header.says(r"^(?:c )?(?:reverse|(?:potential )?contaminant|only identified by site)$"):
            flagged = np.array(column.text, dtype=object) == "+"
            if flagged.any():
                usable &= ~flagged
                findings.notes.append(f'Left out {counted(flagged.sum(), "row")} flagged as "{column.name}".')
    return usable


def _numbers(column: Column, findings: Findings) -> np.ndarray:
    values = column.numbers
    unread = [column.text[row] for row in np.flatnonzero(np.isnan(values) & ~column.missing)]
    if unread := [cell for cell in unread if not _is_not_significant(cell)]:
        findings.notes.append(
            f'"{column.name}" has {counted(len(unread), "cell")} without a readable number, taken as missing: '
            f"{listed(dict.fromkeys(unread), 3)}."
        )
    # Some tools write the largest float for infinity.
    return np.where(np.abs(values) > 1e300, np.sign(values) * np.inf, values)


def _is_not_significant(cell: str) -> bool:
    return cell.lower() in ("ns", "n.s.")


def _probabilities(
    column: Column, options: Options, findings: Findings, beside: Column | None = None
) -> np.ndarray:
    values = _numbers(column, findings)
    given = options.p_scale
    if beside and shapes.is_probability(column) and not column.header.says("log|lg"):
        given = None
    scale = given or ("-log10" if column.header.says("log|lg") else "plain")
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
        findings.notes.append(f'"{column.name}" was taken as -log10 of the p-value, and converted back.')
        values = 10 ** -np.abs(values)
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


def _guess_scale(table: Table, roles: Roles, values: np.ndarray, p: np.ndarray, findings: Findings) -> str:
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

    if header.says(r"log|\blg|\bln|\bl2?fc"):
        if trend > 0.3:
            raise ask()
        is_natural = header.says(r"\bln") or header.words == "avg logfc"
        scale = "ln" if is_natural else "log10" if header.says(r"(?:log|lg) ?10") else "log2"
        if scale != "ln":
            return scale
    elif header.says(r"fold|\bfch?\b|ratio") or (header.role == "unknown" and trend > 0.3):
        if trend < -0.2:
            raise ask()
        small = (np.abs(finite) < 1) & (finite != 0)
        scale = "ratio" if positive else "log2" if small.any() else "signed"
    elif header.words == "b" and table.named("se b"):
        scale = "ln"
    else:
        is_change = header.role == "effect" or (header.role == "unknown" and (roles.p or roles.padj))
        return "log2" if is_change else "score"
    findings.notes.append(f'"{name}" {_SCALE_NOTES[scale]}.')
    return scale


def _to_log2(column: Column, values: np.ndarray, scale: str) -> np.ndarray:
    if scale == "signed":
        return np.sign(values) * np.log2(np.maximum(np.abs(values), 1))
    if scale != "ratio":
        return values * _LOG2_PER_UNIT[scale]
    if (values < 0).any():
        raise InputError(
            f'"{column.name}" has negative values, so it is no ratio. Choose another effect scale.'
        )
    return np.log2(values)


def _signs(
    table: Table, log2fc: np.ndarray, statistic: np.ndarray, findings: Findings
) -> tuple[np.ndarray, np.ndarray]:
    """The fold changes, signed if a column of "up" and "down" has to do that, and each row's direction."""
    first, second = np.sign(log2fc), np.sign(statistic)
    if shapes.present(first).size < 0.8 * shapes.present(second).size:
        first, second = second, first
        if shapes.present(second).size:
            findings.notes.append("Many fold changes are missing, so directions come from the statistic.")
    sign = np.nan_to_num(np.where(np.isnan(first) | (first == 0), second, first))
    if not (sign < 0).any():
        for column in table.columns:
            stated = stated_directions(column)
            if stated is not None and ((stated < 0).any() or not sign.any()):
                findings.reading["Direction column"] = column.name
                return log2fc * np.where(stated < 0, -1, 1), stated
    return log2fc, sign


def _is_hits_only(log2fc: np.ndarray, statistic: np.ndarray, p: np.ndarray, padj: np.ndarray) -> bool:
    """A whole table has many unchanged genes: large p-values, and effects near zero."""
    tests = shapes.present(p) if shapes.present(p).size else shapes.present(padj)
    changes = shapes.present(np.abs(log2fc))
    if tests.size:
        filtered_by_change = changes.size and changes.min() >= 0.5 and (tests <= 0.05).mean() > 0.8
        return bool((tests > 0.1).mean() < 0.02 or filtered_by_change)
    sizes = changes if changes.size else shapes.present(np.abs(statistic))
    return bool(sizes.size < 5000 and sizes.min() > 0.2 * np.quantile(sizes, 0.5, method="lower"))
