"""What a column's values say about it, for tables whose names say nothing."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

from arise_core.inputs.files.table import Column

# A table with more rows is likelier to hold all measured genes than hits.
LONG = 3000


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Spearman's correlation over at most a few thousand rows, or 0 where there is none to measure."""
    rows = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
    rows = rows[:: max(1, len(rows) // 2000)]
    a, b = (pd.Series(values[rows]).rank().to_numpy() for values in (x, y))
    return float(np.corrcoef(a, b)[0, 1]) if len(rows) > 2 and np.ptp(a) and np.ptp(b) else 0.0


def present(values: np.ndarray) -> np.ndarray:
    return values[~np.isnan(values)]


def is_probability(column: Column) -> bool:
    values = present(column.numbers)
    return bool(
        values.size and values.min() >= 0 and values.max() <= 1 and ((values > 0) & (values < 1)).any()
    )


def is_log_of_p(column: Column) -> bool:
    """In "LN padj" and "LG pvalue", a lymph node or low glucose is likelier than a logarithm."""
    return column.header.is_log and (column.header.says("log|lg ?10") or not is_probability(column))


def is_signed(values: np.ndarray) -> bool:
    return bool((values < 0).any() and (values > 0).any())


def holds_levels(values: np.ndarray) -> bool:
    """Whether the values are too large for the ratios of a whole table, which centre on 1."""
    values = present(values)
    return bool(values.size > 1000 and values.min() >= 0 and np.quantile(values, 0.75, method="lower") > 10)


def centres_on_one(values: np.ndarray) -> bool:
    """Whether the values are spread as the ratios of a whole table are."""
    values = present(values)
    if values.size < 50 or values.min() < 0:
        return False
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75], method="lower")
    return bool(0.85 < middle < 1.15 and 0.55 < low < 1 < high < 1.8)


def looks_counted(values: np.ndarray) -> bool:
    """Whether the values are spread as counts and intensities are: none negative, and a few very large."""
    values = values[np.isfinite(values)]
    if values.size < 10 or values.min() < 0 or values.max() < 300:
        return False
    middle, high = np.quantile(values, [0.5, 0.99])
    return bool(high > 8 * middle or (middle > 30 and (values == np.floor(values)).all()))


def counts_rows(column: Column) -> bool:
    """Whether a column of whole numbers is dense enough to be the numbers of rows, some filtered out."""
    values = column.numbers[np.isfinite(column.numbers)]
    if column.header.says("entrez|ncbi") or values.size < 3:
        return False
    return bool(np.ptp(values) < 3 * values.size and values.min() < 3 * values.size)


def holds_positions(column: Column) -> bool:
    """Whether the values are places in a ranking: about 1 to the number of rows, with few ties."""
    values = present(column.numbers)
    if values.size < 5 or values.min() < 0:
        return False
    if column.header.says(r"\b(?:rank(?:ing)?|order|place)\b"):
        return True
    is_even = abs(np.median(values) - values.max() / 2) < 0.25 * values.max()
    is_dense = values.max() < 3 * values.size and np.unique(values).size > 0.8 * values.size
    return bool(is_dense and is_even and not (2 * values % 1).any())


def adjusts(p: np.ndarray, padj: np.ndarray) -> bool:
    """Whether `padj` behaves as `p` corrected for many tests: never smaller, and in the same order."""
    both = ~np.isnan(p) & ~np.isnan(padj)
    p, padj = p[both], padj[both]
    if len(p) < 3 or (padj >= p * 0.99).mean() < 0.98 or not (padj > p).any():
        return False
    steps = np.diff(padj[np.lexsort((padj, p))])
    return bool((steps < 0).sum() <= 0.05 * np.count_nonzero(steps))


def looks_adjusted(p: np.ndarray) -> bool:
    """Many are small, yet none as small as chance alone would make some raw p-value of so many."""
    p = present(p)
    if p.size < 1000 or p.min() * p.size < 20 or not 0.1 < (p < 0.05).mean() < 0.8:
        return False
    # A permutation test has such a floor too, but then only multiples of it.
    return bool(np.unique(p).size > 2 / p.min())


def p_value_pairs(columns: list[Column]) -> list[tuple[Column, Column]]:
    """Pairs of a p-value and its adjusted value."""
    probabilities = [column for column in columns if is_probability(column)][:12]
    pairs = [(p, padj) for p, padj in permutations(probabilities, 2) if adjusts(p.numbers, padj.numbers)]
    pairs = [(p, padj) for p, padj in pairs if p.header.role == "p" or np.nanmin(p.numbers) < 0.1]
    adjusted = [padj for _, padj in pairs]
    pairs = [(p, padj) for p, padj in pairs if p not in adjusted]
    return list({p: (p, padj) for p, padj in reversed(pairs)}.values())[::-1]


def follows_p(values: np.ndarray, p: np.ndarray) -> float:
    """How well p falls as the values leave zero in either direction, as it does for an effect."""
    sides = [side for side in (values > 0, values < 0) if side.sum() >= 20]
    if len(sides) < 2:
        return -correlation(np.abs(values), p)
    return min(-correlation(np.abs(values[side]), p[side]) for side in sides)


def agree_in_sign(a: np.ndarray, b: np.ndarray) -> bool:
    signs = present(np.sign(a) * np.sign(b))
    return bool((signs < 0).sum() <= 0.03 * len(signs))


def is_expression_matrix(columns: list[Column]) -> bool:
    """Samples hold levels, not changes: mostly positive, and high or low together."""
    samples = [column.numbers for column in columns[:6]]
    if len(samples) < 2 or any(
        (present(values) < 0).mean() > 0.3 for values in samples if present(values).size
    ):
        return False
    alike = np.median([correlation(a, b) for a, b in combinations(samples, 2)]) > 0.5
    return bool(alike or all(column.is_whole for column in columns[:6]) or len(columns) >= 4)
