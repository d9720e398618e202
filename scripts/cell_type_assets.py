"""Write the library of cell types: each type's best-supported markers."""

import json
from pathlib import Path

import pandas as pd
from cell_type_names import CELL_TYPES, FROM_COMMON_TYPES

from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.cell_types import LINEAGES_FILE, UNINFORMATIVE
from arise_core.genesets.embedded import save_library
from arise_core.genesets.sets import GeneSet

_ONTOLOGY_PAGE = "http://purl.obolibrary.org/obo/CL_{}"
_FEWEST = 20
# Below about this weight the markers come in long ties, in alphabetical order: the word of one source.
_WEAK = 5.0


def build(reference: Path, assets: Path) -> None:
    markers = pd.read_csv(reference / "cell_types.tsv.gz", sep="\t")
    markers = markers.assign(gene=current_symbols(markers["gene"].tolist())).dropna(subset="gene")
    markers = markers[~markers["gene"].str.fullmatch(UNINFORMATIVE)].drop_duplicates(["id", "gene"])
    by_type = dict(list(markers.sort_values("weight", ascending=False, kind="stable").groupby("id")))
    sets, lineages = [], {}
    for lineage, names in CELL_TYPES.items():
        for number, name in names.items():
            ranked = by_type[FROM_COMMON_TYPES.get(number, f"CL:{number}")]
            kept = max((ranked["weight"] > _WEAK).sum(), _FEWEST)
            genes = tuple(sorted(ranked["gene"].head(kept)))
            sets.append(GeneSet(f"CL:{number}", name, genes, _ONTOLOGY_PAGE.format(number)))
            lineages[f"CL:{number}"] = lineage
    save_library(sets, assets / "libraries" / "celltypes.npz")
    (assets / "libraries" / LINEAGES_FILE).write_text(json.dumps(lineages, indent=0) + "\n")
