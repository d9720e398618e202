"""From one contrast of a table to its `GeneList`."""

import numpy as np
import pandas as pd
import pyarrow as pa

from arise_core.errors import ChoiceNeeded
from arise_core.genes.identifiers import default_background
from arise_core.genes.registry import AS_WRITTEN
from arise_core.inputs.columns.markers import CLUSTER, is_single_cell
from arise_core.inputs.columns.meaning import Meaning
from arise_core.inputs.files.table import text_array
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.lists.background import Measured, read_background, settle_background
from arise_core.inputs.lists.description import contrast_names, describe, find_conditions
from arise_core.inputs.lists.mapping import RowGenes, map_rows
from arise_core.inputs.lists.ranking import rank_genes, shared_ranks
from arise_core.inputs.lists.selection import choose
from arise_core.inputs.options import Options

_DIRECTIONS = text_array(["down", "none", "up"])
# A plain list with more of the genome than this is likelier to be a whole ranking than hits.
_MOST_HITS = 0.4
_USUAL_GENOME = 20_000


def build_list(
    sheet: str | None,
    meaning: Meaning,
    options: Options,
    measured: Measured | None = None,
    *,
    may_be_short: bool = False,
) -> GeneList:
    """`measured` is the user's background, if it has been read already."""
    table, source, values = meaning.rows.table, meaning.source, meaning.values
    ids = map_rows(table, source, options.species is not None)
    ranking = rank_genes(ids, values, source.species, options.padj)
    measured = measured or read_background(source, options)
    whole = _is_own_background(meaning, len(ranking.rows), options)
    background = settle_background(
        ids.mapped.names.take(ids.mapped.codes[ranking.rows]), whole, source, measured
    )
    rows, added = ranking.rows[background.stays], background.added
    selection = choose(rows, values, len(rows) + len(added), options)
    notes = [*table.notes, *meaning.roles.notes, *ids.notes, *values.notes, *ranking.notes, *background.notes]
    if selection.shortfall:
        if not may_be_short:
            raise selection.shortfall
        notes.append(f"Too few genes: {selection.chosen.sum()} pass ({selection.description}).")
    return GeneList(
        table=_table(meaning, ids, rows, shared_ranks(ranking.keys, rows), selection.chosen, added),
        source=table.source,
        species=source.species,
        exploratory=selection.exploratory,
        rows=int((~ids.is_blank).sum())
        if len(table.columns) > 1 and not meaning.roles.columns
        else len(table),
        significant_rows=int((values.padj < options.padj).sum()) if values.has("padj") else None,
        selection=selection.description,
        reading=describe(sheet, meaning, ids.kinds, background.description, options),
        unmapped=ranking.unmapped,
        notes=(*notes, *selection.notes),
        conditions=find_conditions(meaning, options),
        contrast=" / ".join(contrast_names(sheet, meaning)[1]),
        is_markers=_is_markers(sheet, meaning),
    )


def _is_own_background(meaning: Meaning, genes: int, options: Options) -> bool:
    values, species = meaning.values, meaning.source.species
    if not values.is_plain:
        return not values.hits_only
    if values.hit_column:
        # A few unmarked rows in a list of hits do not make it a whole table.
        return bool(values.listed.mean() < 0.7)
    genome = _USUAL_GENOME if species == AS_WRITTEN else len(default_background(species))
    if genes <= _MOST_HITS * genome or values.sign.any() or options.background is not None:
        return False
    if options.top is None:
        raise ChoiceNeeded(
            f"{meaning.rows.table.source} lists {genes:,} genes, which looks like all that were measured "
            "rather than the hits. If they are ranked, strongest first, how many should be taken from the "
            f"top? Take all {genes:,} only if every one is a hit.",
            option="top",
            choices=["500", "200", "100", str(genes)],
        )
    return options.top < genes


def _is_markers(sheet: str | None, meaning: Meaning) -> bool:
    rows = meaning.rows
    is_all_up = not (meaning.values.sign < 0).any()
    by_cluster = bool(rows.groups and any(column.header.says(CLUSTER) for column in rows.groups.columns))
    names = contrast_names(None, meaning)[1] or [sheet or ""]
    is_numbered = names[0].isdecimal() or "cluster" in names[0].lower()
    if is_single_cell(rows.table):
        is_grouped = rows.groups is not None and not rows.groups.are_comparisons
        return is_grouped or is_numbered or is_all_up or len(rows.sources) > 1
    return is_all_up and (by_cluster or is_numbered)


def _table(
    meaning: Meaning, ids: RowGenes, rows: np.ndarray, ranks: np.ndarray, chosen: np.ndarray, added: pa.Array
) -> pd.DataFrame:
    """The table's genes, and below them those that only the background has."""
    values, mapped = meaning.values, ids.mapped

    def padded(own: np.ndarray, filler: object) -> np.ndarray:
        return np.concatenate([own, np.full(len(added), filler, own.dtype)])

    columns = {
        **{
            name: pa.concat_arrays([own, added]).to_pandas(deduplicate_objects=False)
            for name, own in [("gene", mapped.names.take(mapped.codes[rows])), ("id", ids.written.take(rows))]
        },
        **{
            name: padded(getattr(values, name)[rows], np.nan) for name in ("log2fc", "statistic", "p", "padj")
        },
        "rank": padded(ranks, len(rows) + 1),
        "direction": _DIRECTIONS.take(padded(values.sign[rows].astype(int), 0) + 1).to_pandas(),
        "chosen": padded(chosen, False),
    }
    # Known for the hits alone, expression would tell them from the background.
    if meaning.expression is not None and not len(added):
        columns["expression"] = meaning.expression[rows]
    return pd.DataFrame(columns, copy=False)
