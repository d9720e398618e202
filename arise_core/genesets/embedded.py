"""The libraries that ship with ARISE, and the form in which they are stored."""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from arise_core.genesets.sets import GeneSet, Library, LibraryPart, Numbered
from arise_core.paths import ASSETS

PATHWAY_LIBRARIES = {
    "hallmark": "Hallmark",
    "reactome": "Reactome",
    "wikipathways": "WikiPathways",
    "gobp": "GO Biological Process",
}
LIBRARIES = PATHWAY_LIBRARIES | {
    "gomf": "GO Molecular Function",
    "gocc": "GO Cellular Component",
    "signatures": "Published signatures",
    "celltypes": "Cell types",
}
_VERSIONS = dict.fromkeys(LIBRARIES, "MSigDB 2025.1") | {"celltypes": "cellconsensus 1.2.0"}


@cache
def embedded_library(key: str) -> Library:
    with np.load(ASSETS / "libraries" / f"{key}.npz") as stored:
        labels, genes = (stored[name].tobytes().decode().splitlines() for name in ("labels", "genes"))
        # The steps wrap round at 2^16, and so does their sum.
        numbers = np.cumsum(stored["steps"], dtype=np.uint16).astype(np.int32)
        numbered = Numbered(list(map(sys.intern, genes)), numbers, stored["sizes"].astype(int))
    members = np.array(numbered.genes, dtype=object)[numbers].tolist()
    ends = [0, *np.cumsum(numbered.sizes).tolist()]
    rows = (label.split("\t") for label in labels)
    sets = tuple(
        GeneSet(set_id, name, tuple(members[start:end]), url, key)
        for (set_id, name, url), (start, end) in zip(rows, pairwise(ends), strict=True)
    )
    part = LibraryPart(key, LIBRARIES[key], _VERSIONS[key], own=False)
    return Library(key, part.title, part.version, sets, parts=(part,)).numbered_as(numbered)


def save_library(sets: Sequence[GeneSet], path: Path) -> None:
    """Genes are stored as the steps between their numbers, which pack to half the size of their symbols."""
    genes = sorted({gene for gene_set in sets for gene in gene_set.genes})
    index = {gene: number for number, gene in enumerate(genes)}
    numbers = [index[gene] for gene_set in sets for gene in gene_set.genes]
    labels = [f"{gene_set.id}\t{gene_set.name}\t{gene_set.url}" for gene_set in sets]
    np.savez_compressed(
        path,
        labels=np.frombuffer("\n".join(labels).encode(), dtype=np.uint8),
        genes=np.frombuffer("\n".join(genes).encode(), dtype=np.uint8),
        sizes=np.array([len(gene_set.genes) for gene_set in sets], dtype=np.uint16),
        steps=np.diff(numbers, prepend=0).astype(np.uint16),
    )
