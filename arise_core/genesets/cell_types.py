"""What sets the library of cell types apart: its lineages, and that only raised genes mark a cell type."""

import json
import re
from dataclasses import replace
from functools import cache

from arise_core.genesets.sets import Library
from arise_core.inputs.gene_list import FEWEST_GENES, GeneList
from arise_core.inputs.options import counted
from arise_core.paths import ASSETS

CELL_TYPES = "celltypes"
LINEAGES_FILE = "cell_lineages.json"
# These follow a cell's size and the quality of its library, and top the markers of any resting cluster.
UNINFORMATIVE = r"RP[LS]\d+[AXYL]?\d?|RPLP\d|RPSA|MT-.+|MALAT1|NEAT1"


@cache
def lineages() -> dict[str, str]:
    """Each cell type's broad kind, by its id. Naive and memory B cells are both "B cell"."""
    return json.loads((ASSETS / "libraries" / LINEAGES_FILE).read_bytes())


def genes_to_test(genes: GeneList, library: Library) -> GeneList:
    """For cell types alone, only the genes that can mark one. A cluster's down genes mark the others."""
    if library.key != CELL_TYPES:
        return genes
    table, selection, notes = genes.table, genes.selection, list(genes.notes)
    chosen = table["chosen"].to_numpy(dtype=bool)
    down = chosen & (table["direction"] == "down").to_numpy(dtype=bool)
    kept = chosen & ~down
    if down.any():
        selection += ", up only"
        notes.append(
            f"Cell types are named by up markers. Left out: {counted(int(down.sum()), 'down gene')}."
        )
    common = [row for row, gene in table["gene"][kept].items() if re.fullmatch(UNINFORMATIVE, gene)]
    if common and kept.sum() - len(common) >= FEWEST_GENES:
        kept &= ~table.index.isin(common)
        notes.append(
            "Ribosomal and mitochondrial genes, MALAT1 and NEAT1 mark no cell type, and were left out."
        )
    if kept.sum() == chosen.sum():
        return genes
    return replace(genes, table=table.assign(chosen=kept), selection=selection, notes=tuple(notes))
