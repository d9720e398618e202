"""How much a pathway's genes move together, learned from published signatures.

The list test treats genes as independent. Genes that are co-expressed enter a list together, so the number
that a signature holds varies more than chance allows. That excess is read as a correlation between the genes:

    variance / variance if independent = 1 + (set size - 1) * correlation
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.embedded import embedded_library
from arise_core.genesets.family import Family, library_matrix
from arise_core.genesets.sets import GeneSet, Library
from arise_core.paths import ASSETS

# Those of the embedded libraries, worked out in advance.
CORRELATIONS = Path("priors") / "correlations.npz"
# Stands in where the signatures say nothing: a bare name, or another species' ids.
TYPICAL_CORRELATION = 0.02
_FEWEST_GENES = 5
_SETS_AT_ONCE = 1000


@cache
def signature_corpus() -> Family:
    return Family.cut(embedded_library("signatures"), protein_coding(), smallest=10, largest=2000)


def correlations(sets: csr_array, signatures: csr_array) -> NDArray[np.float64]:
    """For each set. `sets` is sets by genes, and `signatures` genes by signatures."""
    lengths = signatures.sum(axis=0)
    overlaps = (sets @ signatures).toarray()
    expected = np.outer(overlaps.sum(axis=1) / lengths.sum(), lengths)
    dispersion = ((overlaps - expected) ** 2).sum(axis=1) / np.maximum(expected.sum(axis=1), 1)
    sizes = np.diff(sets.indptr)
    learned = np.maximum(dispersion - 1, 0) / np.maximum(sizes - 1, 1)
    return np.where(sizes >= _FEWEST_GENES, learned, TYPICAL_CORRELATION)


def learn_correlations(sets: Sequence[GeneSet]) -> NDArray[np.float64]:
    corpus = signature_corpus()
    matrix = library_matrix(Library("custom", "", "", tuple(sets)), corpus.gene_index)
    signatures = corpus.matrix.T.tocsr()
    starts = range(0, len(sets), _SETS_AT_ONCE)
    return np.concatenate([correlations(matrix[at : at + _SETS_AT_ONCE], signatures) for at in starts])


@lru_cache(maxsize=6)
def library_correlations(library: Library) -> dict[str, float]:
    """The correlation of each set's genes, by its id."""
    known: dict[tuple[str, ...], float] = {(): TYPICAL_CORRELATION}
    with np.load(ASSETS / CORRELATIONS) as stored:
        for key in (part.key for part in library.parts if not part.own):
            members = (gene_set.genes for gene_set in embedded_library(key).sets)
            known.update(zip(members, stored[key].tolist(), strict=True))
    found = {gene_set.id: known.get(gene_set.genes, -1.0) for gene_set in library.sets}
    if others := [gene_set for gene_set in library.sets if found[gene_set.id] < 0]:
        found.update(zip((s.id for s in others), learn_correlations(others).tolist(), strict=True))
    return found
