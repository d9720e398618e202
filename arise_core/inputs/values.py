"""From the chosen columns to log2 fold changes, p-values and directions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arise_core.errors import InputError
from arise_core.inputs import shapes
from arise_core.inputs.flags import find_hits, stated_directions
from arise_core.inputs.inference import Roles
from arise_core.inputs.options import Findings, Options, counted
from arise_core.inputs.scales import guess_scale, read_numbers, read_probabilities, to_log2
from arise_core.inputs.table import Column, Table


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
    # In a table with no statistics: the rows not marked as unchanged.
    listed: np.ndarray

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
    p = read_probabilities(roles.p, options, findings) if roles.p else nothing
    padj = read_probabilities(roles.padj, options, findings, beside=roles.p) if roles.padj else nothing
    if roles.padj and roles.is_posterior:
        padj = 1 - padj
        findings.notes.append(
            f'"{roles.padj.name}" was taken as the probability of a change, and 1 minus it as the adjusted p.'
        )
    statistic = read_numbers(roles.statistic, findings) if roles.statistic else nothing
    log2fc, scored = nothing, False
    if roles.effect:
        effect = read_numbers(roles.effect, findings)
        scale = options.effect_scale or guess_scale(table, roles, effect, p if roles.p else padj, findings)
        findings.settle("effect_scale", "Effect scale", scale)
        if scored := scale == "score":
            statistic = effect
        else:
            log2fc = to_log2(roles.effect, effect, scale)
    log2fc, statistic, p, padj = (np.where(usable, x, np.nan) for x in (log2fc, statistic, p, padj))

    # F and likelihood-ratio statistics, and some scores, have a size but no direction.
    is_signed = bool((statistic < 0).any()) or bool(
        roles.statistic and not scored and roles.statistic.header.says(r"\b[tz]\b|^scores$")
    )
    log2fc, sign = _signs(table, roles, log2fc, statistic if is_signed else nothing, findings)
    if options.flip:
        log2fc, sign, statistic = -log2fc, -sign, -statistic if is_signed else statistic

    evidence = next((x for x in (padj, p, np.fmax(statistic, log2fc)) if not np.isnan(x).all()), None)
    if evidence is None and roles.columns:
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
        lacking = "adjusted p-value" if roles.padj else "p-value" if roles.p else "score"
        findings.notes.append(f"Left out {counted(untested, 'row')} with no {lacking}, as not tested.")
    listed = tested
    if evidence is None and (marked := find_hits(table)):
        findings.reading["Hit column"], listed = marked[0].name, marked[1]
    return Values(log2fc, statistic, p, padj, sign, tested, hits_only, listed)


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


def _signs(
    table: Table, roles: Roles, log2fc: np.ndarray, statistic: np.ndarray, findings: Findings
) -> tuple[np.ndarray, np.ndarray]:
    """The fold changes, signed if a column of "up" and "down" has to do that, and each row's direction."""
    first, second = np.sign(log2fc), np.sign(statistic)
    if shapes.present(first).size < 0.8 * shapes.present(second).size:
        first, second = second, first
        if shapes.present(second).size:
            findings.notes.append("Many fold changes are missing, so directions come from the statistic.")
    sign = np.nan_to_num(np.where(np.isnan(first) | (first == 0), second, first))
    if (sign < 0).any():
        return log2fc, sign
    for column, stated in _other_signs(table, roles, second):
        if (stated < 0).any() or not sign.any():
            findings.reading["Direction column"] = column.name
            return log2fc * np.where(stated < 0, -1, 1), stated
    if roles.effect and roles.effect.header.says(r"\babs"):
        findings.notes.append(f'"{roles.effect.name}" has no sign, so the genes have no direction.')
        return log2fc, np.zeros(len(sign))
    return log2fc, sign


def _other_signs(table: Table, roles: Roles, statistic: np.ndarray) -> Iterator[tuple[Column, np.ndarray]]:
    """Where directions can come from when the fold changes have none: words, the statistic, a signed p."""
    for column in table.columns:
        if (stated := stated_directions(column)) is not None:
            yield column, stated
    if roles.statistic and roles.effect and (statistic < 0).mean() > 0.1:
        yield roles.statistic, np.nan_to_num(statistic)
    for tested in (roles.p, roles.padj):
        if (
            tested
            and tested.header.is_log
            and (tested.numbers < 0).mean() > 0.05
            and (tested.numbers > 0).any()
        ):
            yield tested, np.nan_to_num(np.sign(tested.numbers))


def _is_hits_only(log2fc: np.ndarray, statistic: np.ndarray, p: np.ndarray, padj: np.ndarray) -> bool:
    """A whole table has many unchanged genes: large p-values, and effects near zero."""
    tests = shapes.present(p) if shapes.present(p).size else shapes.present(padj)
    changes = shapes.present(np.abs(log2fc))
    if tests.size:
        filtered_by_change = changes.size and changes.min() >= 0.5 and (tests <= 0.05).mean() > 0.8
        # Storey's q-values can all be small in a whole table, but a whole table is long.
        loosely_filtered = tests.max() <= 0.25 and tests.size < 5000
        return bool((tests > 0.1).mean() < 0.02 or filtered_by_change or loosely_filtered)
    sizes = changes if changes.size else shapes.present(np.abs(statistic))
    return bool(sizes.size < 5000 and sizes.min() > 0.2 * np.quantile(sizes, 0.5, method="lower"))
