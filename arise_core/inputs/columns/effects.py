"""The scale that an effect is written on, and the way to log2 fold changes or to scores."""

from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.probabilities import read_numbers
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.files.table import Column
from arise_core.inputs.options import NO_COLUMN, counted

_LOG2_PER_UNIT = {"log2": 1.0, "ln": 1 / np.log(2), "log10": np.log2(10)}
_RANKS = ("rank", "rank-up-first", "rank-down-first")
_SCALE_NOTES = {
    "log2": "was taken as log2, because it has negative values and values between -1 and 1",
    "ln": "was taken as a natural logarithm, and converted to log2",
    "ratio": "was taken as a plain ratio, where 0.5 means halved, and converted to log2",
    "signed": "was taken as a signed fold change, where -2 means halved, and converted to log2",
    "percent": "was taken as a change in per cent, where -50 means halved, and converted to log2",
}
_FOLD = r"fold|fch?\b|ratio"
_CORRELATION = r"\b(?:rho|corr?|correlation|spearman|pearson)\b|^r$"


@dataclass(frozen=True, eq=False)
class Effects:
    """`values` are log2 fold changes, unless `is_score`."""

    values: np.ndarray
    scale: str
    is_score: bool
    # With a p-value that several comparisons share: the rows that change in this one.
    changes_here: np.ndarray | None
    notes: list[str]


def read_effects(roles: Roles, p: np.ndarray, given_scale: str | None) -> Effects:
    column = roles.effect
    assert column is not None
    written, notes = read_numbers(column)
    placeholder = _placeholder(written)
    ratios = written if placeholder is None else np.where(written == placeholder, np.nan, written)
    scale = given_scale or _guess_scale(roles, column, written, ratios, p)
    is_plain_log = scale in ("log2", "log10") and (column.header.is_log or not column.header.says(_FOLD))
    if not given_scale and scale in _SCALE_NOTES and not is_plain_log:
        notes.append(f'"{column.name}" {_SCALE_NOTES[scale]}.')
    if scale == "ratio" and placeholder is not None:
        count = counted((written == placeholder).sum(), "cell")
        notes.append(
            f'"{column.name}" has {placeholder:g} in {count}. No ratio can, so they count as missing.'
        )
    values = _converted(column, written, scale)
    changes_here = None
    if roles.is_p_shared and scale not in _RANKS:
        others = [c for c in roles.leaders if c.header.role == "effect" and c is not column]
        sizes = [np.abs(_converted(c, c.numbers, scale, is_strict=False)) for c in others]
        largest = np.max([np.where(np.isfinite(size), size, 0) for size in sizes], axis=0) if sizes else 0
        enough = largest / 2 if scale == "score" else np.minimum(largest / 2, 1)
        changes_here = (np.abs(values) >= enough) & (values != 0)
        tested = roles.p or roles.padj
        notes.append(
            f'All comparisons share "{tested and tested.name}", which does not say where a gene changed. '
            "So genes are ranked by this comparison's own change, and count only where that is at least "
            "twofold, or half of their largest."
        )
    return Effects(values, scale, scale == "score" or scale in _RANKS, changes_here, notes)


def _placeholder(values: np.ndarray) -> float | None:
    """The number, such as -1 or -999, that stands for a missing value among ratios."""
    negative = np.unique(values[values < 0])
    is_whole = negative.size == 1 and np.isfinite(negative[0]) and negative[0] % 1 == 0
    has_fractions = is_whole and (values[np.isfinite(values)] % 1 != 0).mean() > 0.2
    return float(negative[0]) if has_fractions else None


def _guess_scale(roles: Roles, column: Column, written: np.ndarray, ratios: np.ndarray, p: np.ndarray) -> str:
    header = column.header
    finite = written[np.isfinite(written)]
    positive = not (ratios < 0).any()
    # For ratios under 1, p rises with the value. For logarithms it falls.
    below_one = np.where(ratios < 1, ratios, np.nan)
    trend = shapes.correlation(below_one, p) if positive and (ratios < 1).sum() >= 20 else 0.0

    def ask(doubt: str, *choices: str) -> ChoiceNeeded:
        question = f'The values of "{column.name}" {doubt}. What are they?'
        return ChoiceNeeded(question, option="effect_scale", choices=choices)

    is_percent = any(cell.endswith("%") for cell in column.sample) and not positive
    if header.says("percent change") or (is_percent and not header.is_log):
        return "percent"
    if header.role != "effect" and shapes.holds_positions(column):
        raise ask("look like places in a ranking", *_RANKS, "score", NO_COLUMN)
    if header.is_log:
        if trend > 0.3:
            raise ask("behave like plain ratios, although its name says logarithm", "log2", "ratio")
        if _looks_signed(finite, written, p):
            raise ask("skip all between -1 and 1, although its name says logarithm", "signed", "log2")
        is_natural = (header.says(r"\bln") and not header.says("log|l2?fc")) or header.words == "avg logfc"
        return "ln" if is_natural else "log10" if header.says(r"(?:log|lg) ?10") else "log2"
    is_change = header.role == "effect" or (header.role == "unknown" and bool(roles.p or roles.padj))
    if header.says(_FOLD) or trend > 0.3:
        if trend < -0.2:
            raise ask("behave like logarithms, although its name does not say so", "log2", "ratio")
        if positive:
            return "ratio"
        if ((np.abs(finite) < 1) & (finite != 0)).sum() <= 0.01 * finite.size:
            return "signed"
    elif header.says(_CORRELATION):
        return "score"
    elif not is_change:
        if not shapes.centres_on_one(finite):
            return "score"
        if header.says(r"\bvs\b"):
            return "ratio"
        raise ask("lie on both sides of 1, as ratios do", "ratio", "score")
    elif _looks_signed(finite, written, p):
        raise ask("skip all between -1 and 1", "signed", "log2", "score")
    if finite.size >= 20 and finite.min() >= -100 and np.quantile(np.abs(finite), 0.75) > 12:
        raise ask("are too large for log2 fold changes", "percent", "score", "log2")
    return "log2"


def _looks_signed(finite: np.ndarray, values: np.ndarray, p: np.ndarray) -> bool:
    """Signed fold changes skip -1 to 1. So do logarithms that were filtered, but not for unchanged genes."""
    sizes = np.abs(finite[finite != 0])
    if not sizes.size or sizes.min() < 1 or not shapes.is_signed(finite):
        return False
    unchanged = (
        shapes.present(np.abs(values[p > 0.2]))
        if shapes.present(p).size
        else sizes[: sizes.size * (sizes.size > 5000)]
    )
    return bool(
        sizes.max() > 40 or np.median(sizes) > 6 or (unchanged.size >= 10 and np.median(unchanged) < 1.4)
    )


def _converted(column: Column, values: np.ndarray, scale: str, is_strict: bool = True) -> np.ndarray:
    if scale in _LOG2_PER_UNIT:
        return values * _LOG2_PER_UNIT[scale]
    if scale == "signed":
        return np.sign(values) * np.log2(np.maximum(np.abs(values), 1))
    if scale == "score":
        return values
    if scale in _RANKS:
        first, last = np.nanmin(values), np.nanmax(values)
        centred = values - (first + last) / 2
        return {"rank": last + 1 - values, "rank-up-first": -centred, "rank-down-first": centred}[scale]
    if scale == "percent":
        # A cell such as "25%" has been read as 0.25, and so has one that a spreadsheet shows that way.
        is_fraction = any(cell.endswith("%") for cell in column.sample) or _are_fractions(values)
        values = 1 + values / (1 if is_fraction else 100)
    elif (placeholder := _placeholder(values)) is not None:
        values = np.where(values == placeholder, np.nan, values)
    if is_strict and (values < 0).any():
        wrong = "falls below -100" if scale == "percent" else "has negative values, so it is no ratio"
        raise InputError(f'"{column.name}" {wrong}. Choose another effect scale.')
    return np.log2(values)


def _are_fractions(changes: np.ndarray) -> bool:
    return bool((changes < 0).any() and np.nanmin(changes) >= -1)
