"""From the chosen columns to log2 fold changes, p-values and directions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.comparisons import own_columns, partner_by_place
from arise_core.inputs.columns.effects import read_effects
from arise_core.inputs.columns.flags import higher_side, stated_directions, stated_hits
from arise_core.inputs.columns.probabilities import read_numbers, read_probabilities
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.files.directions import says_down
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.options import NO_COLUMN, Options, counted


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
    # With a p-value that several comparisons share: the rows that change in this one.
    changes_here: np.ndarray | None = None
    effect_scale: str | None = None
    p_scale: str | None = None
    # The column that gave the directions, and the one that marks the hits.
    sign_column: Column | None = None
    hit_column: Column | None = None
    # What was compared, if the column of directions names the conditions.
    conditions: tuple[str, str] | None = None
    # Whether the user gave raw p-values as adjusted ones.
    is_uncorrected: bool = False
    notes: tuple[str, ...] = ()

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


def read_values(table: Table, roles: Roles, options: Options) -> Values:
    usable, notes = _usable_rows(table)
    nothing = np.full(len(table), np.nan)
    p = padj = statistic = log2fc = nothing
    p_scale = effect_scale = changes_here = None
    if roles.p:
        p, p_scale, said = read_probabilities(roles.p, options.p_scale)
        notes += said
    if roles.padj:
        padj, scale, said = read_probabilities(roles.padj, options.p_scale, is_second=roles.p is not None)
        p_scale = p_scale or scale
        notes += said
    if roles.padj and roles.is_posterior:
        padj = 1 - padj
        notes.append(
            f'"{roles.padj.name}" was taken as the probability of a change, and 1 minus it as the adjusted p.'
        )
    statistic_column = roles.statistic
    if roles.statistic:
        statistic, said = read_numbers(roles.statistic)
        statistic = 2 * statistic - 1 if roles.is_auc else statistic
        notes += said
    if roles.effect:
        effects = read_effects(roles, p if roles.p else padj, options.effect_scale)
        effect_scale, changes_here = effects.scale, effects.changes_here
        notes += effects.notes
        if effects.is_score:
            statistic, statistic_column = effects.values, roles.effect
        else:
            log2fc = effects.values
    log2fc, statistic, p, padj = (np.where(usable, x, np.nan) for x in (log2fc, statistic, p, padj))

    # F and likelihood-ratio statistics, and some scores, have a size but no direction.
    is_named_signed = bool(roles.statistic and roles.statistic.header.says(r"\b[tz]\b|\bscores$"))
    # Rounding can take a likelihood ratio just below zero.
    is_tested = roles.statistic and roles.p and not roles.effect
    floor = -0.02 * np.max(statistic[np.isfinite(statistic)], initial=0) if is_tested else 0
    is_signed = bool((statistic < floor).any()) or roles.is_auc
    is_signed = is_signed or (is_named_signed and statistic_column is roles.statistic)
    signs = _signs(table, roles, log2fc, statistic if is_signed else nothing, statistic_column)
    log2fc, sign = signs.log2fc, signs.sign
    notes += signs.notes
    if options.flip:
        log2fc, sign, statistic = -log2fc, -sign, -statistic if is_signed else statistic

    evidence = next((x for x in (padj, p, np.fmax(statistic, log2fc)) if not np.isnan(x).all()), None)
    if evidence is None and roles.columns:
        raise InputError(f"No row of {table.source} was tested: its statistics are all missing.")
    tested = usable if evidence is None else ~np.isnan(evidence)
    hits_only = evidence is not None and _is_hits_only(
        (nothing if roles.is_auc else log2fc)[tested], statistic[tested], p[tested], padj[tested]
    )
    if roles.p and evidence is p and not hits_only:
        if options.top is None and options.padj_column is None and shapes.looks_adjusted(p):
            raise ChoiceNeeded(
                f'"{roles.p.name}" is named as raw p-values, but behaves like adjusted ones: many are below '
                f"0.05, and none below {np.nanmin(p):.2g}. Is it the column of adjusted p-values? With none, "
                "it is adjusted here.",
                option="padj_column",
                choices=[roles.p.name, NO_COLUMN],
            )
        padj = benjamini_hochberg(p)
        notes.append("The table has raw p-values only, so they were adjusted here (Benjamini-Hochberg).")
    if untested := int((usable & ~tested).sum()):
        lacking = "adjusted p-value" if roles.padj else "p-value" if roles.p else "score"
        notes.append(f"Left out {counted(untested, 'row')} with no {lacking}, as not tested.")
    if hits_only:
        notes.append("The table seems to hold hits only: it has almost no unchanged genes.")
    marked = stated_hits(roles.marks) if roles.marks else None
    return Values(
        log2fc,
        statistic,
        p,
        padj,
        sign,
        tested,
        hits_only,
        tested if marked is None else marked,
        changes_here=changes_here,
        effect_scale=effect_scale,
        p_scale=p_scale,
        sign_column=signs.column if sign.any() else None,
        hit_column=roles.marks,
        conditions=signs.conditions,
        is_uncorrected=_is_uncorrected(roles),
        notes=tuple(notes),
    )


def ranking_by_order(genes: Column) -> Values:
    """For a column that holds every gene, strongest first."""
    nothing, filled = np.full(len(genes.cells), np.nan), ~genes.missing
    statistic = np.where(filled, np.arange(len(nothing), 0, -1), np.nan)
    note = (
        "Every column holds the same genes in another order, so each was read as a ranking, strongest first."
    )
    return Values(
        nothing, statistic, nothing, nothing, np.zeros(len(filled)), filled, False, filled, notes=(note,)
    )


def _is_uncorrected(roles: Roles) -> bool:
    if not roles.padj or roles.padj.header.role == "padj":
        return False
    if roles.p is None:
        return roles.padj.header.role == "p" and not shapes.looks_adjusted(roles.padj.numbers)
    return roles.p is roles.padj or (
        roles.padj.header.role == "p" and not shapes.adjusts(roles.p.numbers, roles.padj.numbers)
    )


def _usable_rows(table: Table) -> tuple[np.ndarray, list[str]]:
    """Rows that the tool itself did not flag."""
    usable, notes = np.ones(len(table), dtype=bool), []
    status = table.named("status")
    if status and {"NOTEST", "LOWDATA", "HIDATA", "FAIL"} & set(status.text):
        usable &= np.array(status.text, dtype=object) == "OK"
        notes.append(f"Left out {counted((~usable).sum(), 'row')} whose status is not OK, as not tested.")
    for column in table.columns:
        if column.header.says(r"^(?:c )?(?:reverse|(?:potential )?contaminant|only identified by site)$"):
            flagged = np.array(column.text, dtype=object) == "+"
            if flagged.any():
                usable &= ~flagged
                notes.append(f'Left out {counted(flagged.sum(), "row")} flagged as "{column.name}".')
    return usable, notes


@dataclass(frozen=True, eq=False)
class _Signs:
    # Signed, if a column of "up" and "down" has to do that.
    log2fc: np.ndarray
    sign: np.ndarray
    column: Column | None
    notes: tuple[str, ...] = ()
    conditions: tuple[str, str] | None = None


def _signs(
    table: Table, roles: Roles, log2fc: np.ndarray, statistic: np.ndarray, scored: Column | None
) -> _Signs:
    first, second, column = np.sign(log2fc), np.sign(statistic), roles.effect
    notes: tuple[str, ...] = ()
    if shapes.present(first).size < 0.8 * shapes.present(second).size:
        first, second, column = second, first, scored
        if shapes.present(second).size:
            notes = ("Many fold changes are missing, so directions come from the statistic.",)
    sign = np.nan_to_num(np.where(np.isnan(first) | (first == 0), second, first))
    if (sign < 0).any():
        return _Signs(log2fc, sign, column, notes)
    for other, stated in _other_signs(table, roles, second):
        if (stated < 0).any() or not sign.any():
            return _Signs(log2fc * np.where(stated < 0, -1, 1), stated, other, notes)
    for other in table.columns if roles.effect and len(roles.leaders) <= 1 else ():
        if sides := higher_side(other):
            stated = np.array([(cell == sides[0]) - (cell == sides[1]) for cell in other.text], dtype=float)
            return _Signs(log2fc * np.where(stated < 0, -1, 1), stated, other, notes, sides)
    if roles.effect and sign.any() and (says_down(roles.effect.name) or says_down(table.title)):
        note = f'"{roles.effect.name}" has no sign. It was taken as a decrease, as its heading says.'
        return _Signs(-log2fc, -sign, None, (note,))
    if roles.effect and roles.effect.header.says(r"\babs|^max "):
        note = f'"{roles.effect.name}" has no sign, so the genes have no direction.'
        return _Signs(log2fc, np.zeros(len(sign)), None, (note,))
    if not sign.any() and not roles.effect and (roles.p or roles.padj):
        notes = (
            "No fold change was found, so the genes have no direction. If there is one, name its column.",
        )
    return _Signs(log2fc, sign, column, notes)


def _other_signs(table: Table, roles: Roles, statistic: np.ndarray) -> Iterator[tuple[Column, np.ndarray]]:
    """Where directions can come from when the fold changes have none: words, the statistic, a signed p."""
    stated = {c: signs for c in table.columns if (signs := stated_directions(c)) is not None}
    columns = list(stated)
    if roles.leader and len(roles.leaders) > 1 and len(columns) > 1:
        placed = None if roles.marks else partner_by_place(columns, roles.leader, roles.leaders, table)
        columns = [placed] if placed else own_columns(columns, roles.leader, roles.leaders)
    for column in sorted(columns, key=lambda column: column is not roles.marks):
        yield column, stated[column]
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
