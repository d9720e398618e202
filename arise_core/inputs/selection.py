"""Ranking the genes, and choosing the list."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import Mapped
from arise_core.inputs.options import Findings, Options, counted, listed
from arise_core.inputs.values import Values

FEWEST_GENES = 10
# Past this false discovery rate, a threshold no longer stands for significance.
_LOOSEST_PADJ = 0.25
_KEYS = ["first", "second", "third"]


@dataclass(frozen=True, eq=False)
class Selection:
    chosen: np.ndarray
    description: str
    exploratory: bool


def rank_genes(
    written: np.ndarray, mapped: Mapped, values: Values, options: Options, findings: Findings
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """One row for each tested gene, strongest first, and the tested ids that have no gene."""
    keys = _sort_keys(values)
    order = np.flatnonzero(values.tested)
    if values.is_plain:
        order = order[np.argsort(~values.listed[order], kind="stable")]
    else:
        order = _strongest_first(order, keys, mapped.genes)
    found = mapped.found
    unmapped = _report_unmapped(written, order[~found[order]], values, options, findings)

    rows = order[found[order]]
    if not rows.size:
        raise InputError("None of the tested rows has a known gene. Check the gene column and the species.")
    codes = pd.factorize(mapped.genes[rows])[0]
    surest_first = np.argsort(mapped.weak[rows], kind="stable")
    kept = rows[np.sort(surest_first[np.unique(codes[surest_first], return_index=True)[1]])]
    if len(kept) < len(rows):
        _report_duplicates(rows, codes, mapped, values, options, findings)
    columns = {name: getattr(values, name) for name in ("log2fc", "statistic", "p", "padj", "sign", "listed")}
    columns = {"gene": mapped.genes, "id": written, **columns, **dict(zip(_KEYS, keys, strict=True))}
    columns["row"] = np.arange(len(written))
    return pd.DataFrame({name: column[kept] for name, column in columns.items()}), unmapped


def _sort_keys(values: Values) -> list[np.ndarray]:
    """Ascending: p, then the size of the statistic, then the size of the fold change."""
    p = values.p if values.has("p") else values.padj
    change = np.abs(values.log2fc)
    if values.has("p") or values.has("padj"):
        # An infinite fold change comes from a zero count, and says little about strength.
        change = np.where(np.isinf(change), np.nan, change)
    sizes = [np.where(np.isnan(size), 0.0, -size) for size in (np.abs(values.statistic), change)]
    return [np.where(np.isnan(p), np.nan_to_num(values.padj, nan=1.0), p), *sizes]


def _strongest_first(rows: np.ndarray, keys: list[np.ndarray], genes: np.ndarray) -> np.ndarray:
    """Ties go by a hash of the gene. The alphabet would favour whole families where a cut falls in a tie."""
    rows = rows[np.lexsort([key[rows] for key in keys[::-1]])]
    same = np.all([key[rows[1:]] == key[rows[:-1]] for key in keys], axis=0)
    tied = np.r_[same, False] | np.r_[False, same]
    hashes = [zlib.crc32(gene.encode()) for gene in genes[rows[tied]]]
    rows[tied] = rows[tied][np.lexsort([hashes, np.cumsum(np.r_[True, ~same])[tied]])]
    return rows


def _report_unmapped(
    ids: np.ndarray, rows: np.ndarray, values: Values, options: Options, findings: Findings
) -> tuple[str, ...]:
    unmapped = tuple(name for name in dict.fromkeys(ids[rows].tolist()) if name)
    if rows.size:
        total = int(values.tested.sum())
        lost = int((values.padj[rows] < options.padj).sum())
        lacking = "human ortholog" if findings.guesses["species"] in ("mouse", "rat") else "known gene"
        findings.notes.append(
            f"Left out {len(rows):,} of {counted(total, 'row')} with no {lacking}"
            + (f", {lost:,} of them significant" if lost else "")
            + (f": {listed(unmapped)}." if unmapped else ".")
        )
    return unmapped


def _report_duplicates(
    rows: np.ndarray, codes: np.ndarray, mapped: Mapped, values: Values, options: Options, findings: Findings
) -> None:
    kept = "counts once" if values.is_plain else "keeps its strongest row"
    findings.notes.append(
        f"Found {counted((np.bincount(codes) > 1).sum(), 'gene')} in several rows. Each {kept}."
    )
    counts = values.padj[rows] < options.padj if values.has("padj") else np.ones(len(rows), dtype=bool)
    genes, sign = mapped.genes[rows], values.sign[rows]
    if conflicts := sorted(set(genes[counts & (sign > 0)]) & set(genes[counts & (sign < 0)])):
        which = "Significant rows" if values.has("padj") else "Rows"
        findings.notes.append(
            f"{which} conflict in direction for {counted(len(conflicts), 'gene')}: {listed(conflicts)}."
        )


def shared_ranks(genes: pd.DataFrame) -> np.ndarray:
    """Ranks from 1 for genes in order. Tied genes all take the first of their places."""
    keys = genes[_KEYS].to_numpy()
    starts = np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)]
    return np.maximum.accumulate(np.where(starts, np.arange(1, len(keys) + 1), 0))


def choose(
    genes: pd.DataFrame, values: Values, background: int, options: Options, findings: Findings
) -> Selection:
    sign, padj = genes["sign"].to_numpy(), genes["padj"].to_numpy()
    eligible, limits = _eligible(genes, values, options)
    significant = padj < min(options.padj, _LOOSEST_PADJ)
    if options.top is not None and not (values.is_plain and options.top >= eligible.sum()):
        chosen = eligible & (np.cumsum(eligible) <= options.top)
        order = "first" if values.is_plain else "strongest"
        doubtful = int((chosen & ~significant).sum())
        if doubtful:
            why = (
                f"{doubtful:,} of them are not significant"
                if values.has("padj")
                else "none has an adjusted p"
            )
            findings.notes.append(f"Exploratory: these are the {order} {chosen.sum():,} genes, and {why}.")
        return Selection(chosen, f"the {order} {counted(chosen.sum(), 'gene')}{limits}", bool(doubtful))
    if values.is_plain:
        if eligible.sum() < FEWEST_GENES:
            findings.notes.append(f"With only {counted(eligible.sum(), 'gene')}, few pathways can stand out.")
        if eligible.sum() > 3000:
            findings.notes.append(
                f"All {eligible.sum():,} genes count as hits, because no fold change or p-value was found. "
                "If the table has them, name their columns."
            )
        which = "the genes marked as hits" if "Hit column" in findings.reading else "all listed genes"
        return Selection(eligible, which + limits, False)

    cap = options.max_genes or len(genes)
    if values.has("padj"):
        rule, passing = f"adjusted p < {options.padj:g}", eligible & (padj < options.padj)
    elif values.has("p"):
        rule, passing = f"raw p < {options.padj:g}", eligible & (genes["p"].to_numpy() < options.padj)
        findings.notes.append(
            "Exploratory: raw p-values of hits alone cannot be corrected for the number of tests."
        )
    else:
        cap = min(cap, max(1, background // 10))
        rule, passing = "the top of the ranking", eligible & (sign != 0) if sign.any() else eligible
        findings.notes.append("Exploratory: the table has no p-values, so its strongest genes were taken.")
    if passing.sum() < FEWEST_GENES:
        raise _too_few(int(passing.sum()), rule + limits, int(eligible.sum()), values)

    chosen = passing.copy()
    for side, name in [(1, " up"), (-1, " down"), (0, "")]:
        members = passing & (sign == side)
        chosen[np.flatnonzero(members)[cap:]] = False
        if members.sum() > cap and (values.has("padj") or values.has("p")):
            findings.notes.append(
                f"{members.sum():,} genes{name} pass, and the strongest {cap:,} were kept. "
                "Lift the cap to keep all."
            )
    if (passing & ~chosen).any():
        limits += f", at most {cap:,}" + (" in each direction" if sign.any() else "")
    exploratory = not significant[chosen].all()
    if exploratory and values.has("padj"):
        findings.notes.append(f"Exploratory: some genes have an adjusted p above {_LOOSEST_PADJ}.")
    return Selection(chosen, rule + limits, exploratory)


def _eligible(genes: pd.DataFrame, values: Values, options: Options) -> tuple[np.ndarray, str]:
    """The genes within the user's limits on size and direction, and those limits in words."""
    eligible, limits = genes["listed"].to_numpy(copy=True), ""
    if options.min_lfc:
        if not values.has("log2fc"):
            raise InputError(
                "A minimum fold change was set, but the input has no fold changes. Leave it out."
            )
        eligible &= genes["log2fc"].abs().to_numpy() >= options.min_lfc
        limits += f", |log2 fold change| ≥ {options.min_lfc:g}"
    if options.direction != "both":
        if not values.sign.any():
            raise InputError(
                "A direction was set, but the input does not say which genes go up. Leave it out."
            )
        eligible &= genes["sign"].to_numpy() == (1 if options.direction == "up" else -1)
        limits += f", {options.direction} only"
    if not eligible.any():
        raise InputError(f"No gene is within the limits ({limits[2:] or 'marked as a hit'}). Loosen them.")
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
