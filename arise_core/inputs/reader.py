"""From a file, a DataFrame or a list of ids to a `GeneList`."""

import numpy as np

from arise_core.inputs.columns.meaning import choose_rows, find_meaning, survey
from arise_core.inputs.files.opening import choose_sheet, open_source
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.lists.building import build_list
from arise_core.inputs.options import GeneSets, Options, Source


def read_genes(
    source: Source,
    *,
    top: int | None = None,
    padj: float = Options.padj,
    min_lfc: float = Options.min_lfc,
    direction: str = Options.direction,
    max_genes: int | None = Options.max_genes,
    species: str | None = None,
    background: "Source | None" = None,
    background_sheet: str | None = None,
    sheet: str | None = None,
    contrast: str | None = None,
    group: str | None = None,
    group_column: str | None = None,
    gene_column: str | None = None,
    effect_column: str | None = None,
    p_column: str | None = None,
    padj_column: str | None = None,
    effect_scale: str | None = None,
    p_scale: str | None = None,
    flip: bool = False,
    conditions: tuple[str, str] | None = None,
    library: "GeneSets | None" = None,
) -> GeneList:
    """Read a differential-expression table, a ranking or a list of genes.

    Parameters
    ----------
    source
        A path, a DataFrame, a list of ids, PyDESeq2's `DeseqStats`, or an AnnData after scanpy's
        `rank_genes_groups`.
    top
        Take this many of the strongest genes, in place of `padj` and `max_genes`. The list is then
        exploratory, unless all are significant.
    padj, min_lfc, direction
        The list is the genes with an adjusted p below `padj` and an absolute log2 fold change of at
        least `min_lfc`, that go "up", "down" or "both" ways.
    max_genes
        The most genes in each direction. None or 0 lifts the cap.
    species
        Such as "mouse" or "zebrafish"; detected by default. "other" uses the ids as they are written.
    background, background_sheet
        All measured genes, in any form that `source` takes. A whole table is its own background.
    sheet, contrast, group
        Which sheet, comparison or cluster to read, where there are several.
    group_column, gene_column, effect_column, p_column, padj_column
        Override a guess: a column's name, its number from 1, or "none".
    effect_scale
        "log2", "ln", "log10", "ratio", "signed", "percent", "score", "rank", "rank-up-first" or
        "rank-down-first".
    p_scale
        "plain" or "-log10".
    flip
        Swap up and down.
    conditions
        What was compared: "up" is higher in the first.
    library
        Your own gene sets. If they share their ids with a table that is not human, mouse or rat, the
        ids are used as they are written.

    Raises
    ------
    ChoiceNeeded
        The input can be read in several ways, or fewer than 10 genes are significant. It names the
        keyword to set.
    InputError
        The input cannot be used.

    Examples
    --------
    >>> genes = read_genes("results.csv", min_lfc=1)
    >>> genes.up, genes.down, genes.notes
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    with np.errstate(all="ignore"):
        opened = choose_sheet(open_source(source), options.sheet)
        rows = choose_rows(survey(opened.table, options), options)
        return build_list(opened.name, find_meaning(rows, options), options)
