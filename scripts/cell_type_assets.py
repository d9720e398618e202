"""Write the library of cell types: each type's best-supported markers."""

import json
from pathlib import Path

import pandas as pd
from cell_type_names import CELL_TYPES, FROM_COMMON_TYPES, WITHOUT

from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.cell_types import LINEAGES_FILE, UNINFORMATIVE
from arise_core.genesets.embedded import save_library
from arise_core.genesets.sets import GeneSet

_ONTOLOGY_PAGE = "http://purl.obolibrary.org/obo/CL_{}"
_FEWEST = 30
# Below about this weight the markers come in long ties, in alphabetical order: the word of one source.
_WEAK = 5.0
_LEADING, _OWN_SHARE = 10, 0.5


def build(reference: Path, assets: Path) -> None:
    markers = _markers(reference)
    is_first = markers.groupby("number").cumcount() < _FEWEST
    kept = markers[is_first | ((markers["weight"] > _WEAK) & _is_own(markers))]
    genes = kept.groupby("number")["gene"].agg(sorted)
    types = [(lineage, *each) for lineage, names in CELL_TYPES.items() for each in names.items()]
    sets = [GeneSet(f"CL:{n}", name, tuple(genes[n]), _ONTOLOGY_PAGE.format(n)) for _, n, name in types]
    save_library(sets, assets / "libraries" / "celltypes.npz")
    lineages = {f"CL:{number}": lineage for lineage, number, _ in types}
    (assets / "libraries" / LINEAGES_FILE).write_text(json.dumps(lineages, indent=0) + "\n")


def _markers(reference: Path) -> pd.DataFrame:
    """Those of each embedded type, heaviest first."""
    source = pd.read_csv(reference / "cell_types.tsv.gz", sep="\t")
    source = source.assign(gene=current_symbols(source["gene"].tolist())).dropna(subset="gene")
    source = source[~source["gene"].str.fullmatch(UNINFORMATIVE)].drop_duplicates(["id", "gene"])
    by_type = {key: rows.set_index("gene")["weight"] for key, rows in source.groupby("id")}
    parts = []
    for lineage, numbers in CELL_TYPES.items():
        for number in numbers:
            weights = by_type[FROM_COMMON_TYPES.get(number, f"CL:{number}")]
            for descendant in WITHOUT.get(number, ()):
                weights = weights - by_type[f"CL:{descendant}"].reindex(weights.index, fill_value=0)
            ranked = weights[weights > 0].sort_values(ascending=False, kind="stable")
            parts.append(ranked.reset_index().assign(number=number, lineage=lineage))
    return pd.concat(parts, ignore_index=True)


def _is_own(markers: pd.DataFrame) -> pd.Series:
    """Is a marker about as prominent in this type as in any? If not, it is a neighbour's or a subtype's.

    The lineage that weighs a marker most cannot lose it to another.
    """
    leading = markers.groupby("number")["weight"].transform(lambda weights: weights.head(_LEADING).mean())
    markers = markers.assign(prominence=markers["weight"] / leading)
    anywhere, in_lineage = (
        markers.groupby(keys)[["weight", "prominence"]].transform("max")
        for keys in ("gene", ["gene", "lineage"])
    )
    rival = in_lineage["prominence"].where(in_lineage["weight"] == anywhere["weight"], anywhere["prominence"])
    return markers["prominence"] > _OWN_SHARE * rival
