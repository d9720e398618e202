"""One row for each tested gene, strongest first."""

import zlib
from dataclasses import dataclass

import numpy as np

from arise_core.errors import InputError
from arise_core.genes.identifiers import Mapped
from arise_core.genes.registry import AS_WRITTEN, HUMAN
from arise_core.inputs.columns.values import Values
from arise_core.inputs.lists.mapping import RowGenes
from arise_core.inputs.options import counted, listed


@dataclass(frozen=True, eq=False)
class Ranking:
    # The table's rows that stand for a gene, strongest first.
    rows: np.ndarray
    # For each row of the table, what it is sorted by, in ascending order.
    keys: list[np.ndarray]
    # The tested ids that have no gene.
    unmapped: tuple[str, ...]
    notes: list[str]


def rank_genes(ids: RowGenes, values: Values, species: str, padj: float) -> Ranking:
    mapped, keys = ids.mapped, _sort_keys(values, padj)
    if values.is_plain:
        # A blank in a list is no row: the list beside it is longer.
        order = np.flatnonzero(values.tested & ~ids.is_blank)
        order = order[np.argsort(~values.listed[order], kind="stable")]
    else:
        order = _strongest_first(np.flatnonzero(values.tested), keys, mapped)
    is_hit = values.padj < padj if values.has("padj") else values.listed
    lost, rows = order[~mapped.found[order]], order[mapped.found[order]]
    if not rows.size:
        raise InputError("None of the tested rows has a known gene. Check the gene column and the species.")
    codes = mapped.codes[rows]
    is_repeated = np.bincount(codes)[codes] > 1
    surest_first = np.flatnonzero(is_repeated)[np.argsort(mapped.weak[rows[is_repeated]], kind="stable")]
    is_kept = ~is_repeated
    is_kept[surest_first[np.unique(codes[surest_first], return_index=True)[1]]] = True

    unmapped = tuple(name for name in dict.fromkeys(ids.written_in(lost)) if name)
    is_ortholog = species not in (HUMAN, AS_WRITTEN)
    notes = []
    if is_ortholog and (hits := ids.written_in(order[is_hit[order]])):
        total, found = len(set(hits) - {""}), len(set(ids.written_in(rows[is_hit[rows]])))
        which = "significant" if values.has("padj") else "listed"
        share = found / max(1, total)
        notes.append(
            f"Of the {counted(total, f'{which} gene')}, {found:,} ({share:.0%}) have a human ortholog."
        )
    if lost.size:
        significant = int((values.padj[lost] < padj).sum())
        notes.append(
            f"Left out {len(lost):,} of {counted(len(order), 'row')} with no "
            + ("human ortholog" if is_ortholog else "known gene")
            + (f", {significant:,} of them significant" if significant else "")
            + (f": {listed(unmapped)}." if unmapped else ".")
        )
    if is_repeated.any():
        notes += _duplicates(rows[is_repeated], ids, values, is_hit, is_ortholog)
    return Ranking(rows[is_kept], keys, unmapped, notes)


def _sort_keys(values: Values, padj: float) -> list[np.ndarray]:
    """Ascending: p, then the size of the statistic, then the size of the fold change."""
    p = values.p if values.has("p") else values.padj
    change = np.abs(values.log2fc)
    if values.has("p") or values.has("padj"):
        # An infinite fold change comes from a zero count, and says little about strength.
        change = np.where(np.isinf(change), np.nan, change)
    sizes = [np.where(np.isnan(size), 0.0, -size) for size in (np.abs(values.statistic), change)]
    if values.changes_here is not None:
        # A shared p-value only says which genes count. Their order is this comparison's own.
        counts = values.changes_here & ((values.padj if values.has("padj") else p) < padj)
        return [1.0 - counts, sizes[1] if values.has("log2fc") else sizes[0], np.nan_to_num(p, nan=1.0)]
    return [np.where(np.isnan(p), np.nan_to_num(values.padj, nan=1.0), p), *sizes]


def _strongest_first(rows: np.ndarray, keys: list[np.ndarray], mapped: Mapped) -> np.ndarray:
    """Ties go by a hash of the gene. The alphabet would favour whole families where a cut falls in a tie."""
    keys = [key for key in keys if key.any()] or keys[:1]
    rows = rows[np.argsort(keys[0][rows])]
    # Only the tied rows need the further keys, which is much quicker than sorting all by all.
    tied = _tied(keys[:1], rows)
    rows[tied] = rows[tied][np.lexsort([rows[tied], *(key[rows[tied]] for key in keys[::-1])])]
    tied = _tied(keys, rows)
    hashes = list(map(zlib.crc32, map(str.encode, mapped.genes_of(rows[tied]))))
    rows[tied] = rows[tied][np.lexsort([np.array(hashes), shared_ranks(keys, rows[tied])])]
    return rows


def _tied(keys: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    same = np.all([key[rows[1:]] == key[rows[:-1]] for key in keys], axis=0)
    return np.r_[same, False] | np.r_[False, same]


def _duplicates(
    rows: np.ndarray, ids: RowGenes, values: Values, is_hit: np.ndarray, is_ortholog: bool
) -> list[str]:
    """Notes on the rows, strongest first, that share their gene with another."""
    genes = ids.mapped.genes_of(rows)
    kept = "counts once" if values.is_plain else "keeps its strongest row"
    notes = [f"Found {counted(len(set(genes)), 'gene')} in several rows. Each {kept}."]
    if is_ortholog:
        names: dict[str, dict[str, None]] = {}
        for gene, name in zip(genes, ids.written_in(rows), strict=True):
            names.setdefault(gene, {})[name] = None
        merged = [f"{gene} ({listed(own, 3)})" for gene, own in names.items() if len(own) > 1]
        if merged:
            more = f" and {len(merged) - 5:,} more" * (len(merged) > 5)
            notes.append(f"Paralogues merge into one human gene: {'; '.join(merged[:5])}{more}.")
    counts, sign = is_hit[rows], values.sign[rows]
    if conflicts := sorted(set(genes[counts & (sign > 0)]) & set(genes[counts & (sign < 0)])):
        which = "Significant rows" if values.has("padj") else "Rows"
        notes.append(
            f"{which} conflict in direction for {counted(len(conflicts), 'gene')}: {listed(conflicts)}."
        )
    return notes


def shared_ranks(keys: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Ranks from 1 for rows in order. Tied rows all take the first of their places."""
    starts = np.r_[True, np.any([key[rows[1:]] != key[rows[:-1]] for key in keys], axis=0)]
    return np.maximum.accumulate(np.where(starts, np.arange(1, len(rows) + 1), 0))
