"""Choosing the list from the ranked genes."""

from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.columns.values import Values
from arise_core.inputs.gene_list import FEWEST_GENES
from arise_core.inputs.options import Options, counted

# Past this false discovery rate, a threshold no longer stands for significance.
_LOOSEST_PADJ = 0.25


@dataclass(frozen=True, eq=False)
class Selection:
    chosen: np.ndarray
    description: str
    exploratory: bool
    notes: list[str]
    # Why the list is too short to analyse, if it is.
    shortfall: ChoiceNeeded | InputError | None = None


def choose(rows: np.ndarray, values: Values, background: int, options: Options) -> Selection:
    """Which of the `rows`, strongest first, are in the list."""
    eligible, limits = _eligible(rows, values, options)
    if not eligible.any():
        rule = limits[2:] or "marked as a hit"
        problem = InputError(f"No gene is within the limits ({rule}). Loosen them.")
        return Selection(eligible, rule, False, [], problem)
    significant = (values.padj[rows] < min(options.padj, _LOOSEST_PADJ)) & (not values.is_uncorrected)
    if values.changes_here is not None:
        significant &= values.changes_here[rows]
    if options.top is not None and not (values.is_plain and options.top >= eligible.sum()):
        return _strongest(eligible & (np.cumsum(eligible) <= options.top), significant, values, limits)
    if values.is_plain:
        return _all_listed(eligible, values, limits)

    cap, sign, notes = options.max_genes or len(rows), values.sign[rows], []
    if values.has("padj") and not values.is_uncorrected:
        rule, passing = f"adjusted p < {options.padj:g}", eligible & (values.padj[rows] < options.padj)
    elif values.has("padj"):
        rule, passing = f"raw p < {options.padj:g}", eligible & (values.padj[rows] < options.padj)
        notes.append("Exploratory: the column given as adjusted p-values holds raw ones.")
    elif values.has("p"):
        rule, passing = f"raw p < {options.padj:g}", eligible & (values.p[rows] < options.padj)
        notes.append("Exploratory: raw p-values of hits alone cannot be corrected for the number of tests.")
    else:
        cap = min(cap, max(1, background // 10))
        rule, passing = "the top of the ranking", eligible & (sign != 0) if sign.any() else eligible
        notes.append("Exploratory: the table has no p-values, so its strongest genes were taken.")
    if values.changes_here is not None:
        passing = passing & values.changes_here[rows]
        rule += " in the shared test, and changed in this comparison"
    shortfall = None
    if passing.sum() < FEWEST_GENES:
        shortfall = _too_few(int(passing.sum()), rule + limits, int(eligible.sum()), values)

    chosen = passing.copy()
    for side, name in [(1, " up"), (-1, " down"), (0, "")]:
        members = passing & (sign == side)
        chosen[np.flatnonzero(members)[cap:]] = False
        if members.sum() > cap and (values.has("padj") or values.has("p")):
            notes.append(
                f"{members.sum():,} genes{name} pass, and the strongest {cap:,} were kept. "
                "Lift the cap to keep all."
            )
    if (passing & ~chosen).any():
        limits += f", at most {cap:,}" + (" in each direction" if sign.any() else "")
    exploratory = not significant[chosen].all()
    if exploratory and values.has("padj") and not values.is_uncorrected:
        notes.append(f"Exploratory: some genes have an adjusted p above {_LOOSEST_PADJ}.")
    return Selection(chosen, rule + limits, exploratory, notes, shortfall)


def _strongest(chosen: np.ndarray, significant: np.ndarray, values: Values, limits: str) -> Selection:
    order = "first" if values.is_plain else "strongest"
    doubtful = int((chosen & ~significant).sum())
    is_tested = values.has("padj") and not values.is_uncorrected
    why = f"{doubtful:,} of them are not significant" if is_tested else "none has an adjusted p"
    notes = [f"Exploratory: these are the {order} {chosen.sum():,} genes, and {why}."] * bool(doubtful)
    return Selection(chosen, f"the {order} {counted(chosen.sum(), 'gene')}{limits}", bool(doubtful), notes)


def _all_listed(eligible: np.ndarray, values: Values, limits: str) -> Selection:
    notes = []
    if eligible.sum() < FEWEST_GENES:
        notes.append(f"With only {counted(eligible.sum(), 'gene')}, few pathways can stand out.")
    if eligible.sum() > 3000:
        notes.append(
            f"All {eligible.sum():,} genes count as hits, because no fold change or p-value was found. "
            "If the table has them, name their columns."
        )
    which = "the genes marked as hits" if values.hit_column else "all listed genes"
    return Selection(eligible, which + limits, False, notes)


def _eligible(rows: np.ndarray, values: Values, options: Options) -> tuple[np.ndarray, str]:
    """The genes within the user's limits on size and direction, and those limits in words."""
    eligible, limits = values.listed[rows], ""
    if options.min_lfc:
        if not values.has("log2fc"):
            raise InputError(
                "A minimum fold change was set, but the input has no fold changes. Leave it out."
            )
        eligible &= np.abs(values.log2fc[rows]) >= options.min_lfc
        limits += f", |log2 fold change| ≥ {options.min_lfc:g}"
    if options.direction != "both":
        if not values.sign.any():
            raise InputError(
                "A direction was set, but the input does not say which genes go up. Leave it out."
            )
        eligible &= values.sign[rows] == (1 if options.direction == "up" else -1)
        limits += f", {options.direction} only"
    return eligible, limits


def _too_few(count: int, rule: str, available: int, values: Values) -> ChoiceNeeded:
    passing = {0: "No gene is", 1: "Only 1 gene is"}.get(count, f"Only {count} genes are")
    state = "significant" if values.has("padj") or values.has("p") else "available"
    sizes = [size for size in (500, 200, 100) if size <= available / 2] or [max(1, min(available, 50))]
    return ChoiceNeeded(
        f"{passing} {state} ({rule}), and an analysis needs {FEWEST_GENES}. The strongest genes can be "
        "analysed instead, as an exploratory run whose pathways may be noise. How many should be taken?",
        option="top",
        choices=[str(size) for size in sizes],
    )
