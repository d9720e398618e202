"""What sets the library of cell types apart: its lineages, and that only raised genes mark a cell type."""

import json
from dataclasses import replace
from functools import cache

from arise_core.genesets.sets import Library
from arise_core.inputs.gene_list import GeneList
from arise_core.paths import ASSETS

CELL_TYPES = "celltypes"
LINEAGES_FILE = "cell_lineages.json"


@cache
def lineages() -> dict[str, str]:
    """Each cell type's broad kind, by its id. Naive and memory B cells are both "B cell"."""
    return json.loads((ASSETS / "libraries" / LINEAGES_FILE).read_bytes())


def genes_to_test(genes: GeneList, library: Library) -> GeneList:
    """For cell types alone, only the up genes: a cluster's down genes mark the other clusters."""
    table = genes.table
    down = table["chosen"] & (table["direction"] == "down")
    if library.key != CELL_TYPES or not down.any():
        return genes
    return replace(
        genes,
        table=table.assign(chosen=table["chosen"] & ~down),
        selection=f"{genes.selection}, up only",
        notes=(
            *genes.notes,
            f"Cell types are named by up markers, so {down.sum():,} down genes were left out.",
        ),
    )
