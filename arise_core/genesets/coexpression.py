"""How much a pathway's genes move together, learned from published signatures.

Check 3 treats genes as independent. Genes that are co-expressed enter a list together, so the number that
a signature holds varies more than chance allows. That excess is read as a correlation between the genes:

    variance / variance if independent = 1 + (set size - 1) * correlation
"""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.genesets.family import Family, library_matrix, stack_rows
from arise_core.genesets.library import Library
from arise_core.paths import ASSETS

SIGNATURES = Path("priors") / "signatures.npz"
# Stands in where the signatures say nothing: a bare name, or another species' ids.
TYPICAL_CORRELATION = 0.02
_FEWEST_GENES = 5
_SETS_AT_ONCE = 1000


def save_signatures(signatures: Family, path: Path) -> None:
    steps = np.concatenate([np.diff(genes, prepend=0) for genes in signatures.members])
    names = np.array(signatures.genes, dtype=bytes)
    np.savez_compressed(path, genes=names, sizes=signatures.sizes, steps=steps.astype(np.uint16))


@cache
def _signatures() -> tuple[dict[str, int], csr_array]:
    with np.load(ASSETS / SIGNATURES) as stored:
        genes, sizes, steps = stored["genes"].astype(str).tolist(), stored["sizes"], stored["steps"]
    members = [np.cumsum(row, dtype=np.intp) for row in np.split(steps, np.cumsum(sizes)[:-1])]
    return {gene: number for number, gene in enumerate(genes)}, stack_rows(members, len(genes)).T.tocsr()


def correlations(sets: csr_array, signatures: csr_array) -> NDArray[np.float64]:
    """For each set. `sets` is sets by genes, and `signatures` genes by signatures."""
    lengths = signatures.sum(axis=0)
    overlaps = (sets @ signatures).toarray()
    expected = np.outer(overlaps.sum(axis=1) / lengths.sum(), lengths)
    dispersion = ((overlaps - expected) ** 2).sum(axis=1) / np.maximum(expected.sum(axis=1), 1)
    sizes = np.diff(sets.indptr)
    learned = np.maximum(dispersion - 1, 0) / np.maximum(sizes - 1, 1)
    return np.where(sizes >= _FEWEST_GENES, learned, TYPICAL_CORRELATION)


@lru_cache(maxsize=6)
def library_correlations(library: Library) -> dict[str, float]:
    index, signatures = _signatures()
    sets = library_matrix(library, index)
    starts = range(0, len(library.sets), _SETS_AT_ONCE)
    found = [correlations(sets[first : first + _SETS_AT_ONCE], signatures) for first in starts]
    return {gene_set.id: value for gene_set, value in zip(library.sets, np.concatenate(found), strict=True)}
