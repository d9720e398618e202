"""The default oracle. It is no language model: it reads the library's own gene sets."""

from collections.abc import Sequence
from threading import Event

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.oracles.naming import offline_names, surprise
from arise_core.oracles.protocol import MAX_NAMED, Answer, Named, OracleInfo, Pathway, Query, ReverseAnswer


class GeneSetLookup:
    """Gene sets as a pathways-by-genes matrix, read by gene or by pathway."""

    def __init__(self, ids: Sequence[str], genes: Sequence[str], members: csr_array) -> None:
        self.ids, self.genes = ids, genes
        self.index = {pathway: number for number, pathway in enumerate(ids)}
        self.shares = np.diff(members.indptr) / len(genes)
        self._gene_index = {gene: number for number, gene in enumerate(genes)}
        self._members, self._by_gene = members, members.T.tocsr()

    def genes_of(self, pathway: str) -> list[str]:
        if pathway not in self.index:
            return []
        return [self.genes[gene] for gene in _row(self._members, self.index[pathway])]

    def touched_by(self, genes: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The pathways that hold any of the genes, and which ones each holds."""
        none = np.zeros(0, dtype=np.intp)
        rows = [_row(self._by_gene, self._gene_index[g]) if g in self._gene_index else none for g in genes]
        pathways, row = np.unique(np.concatenate([none, *rows]), return_inverse=True)
        holds = np.zeros((len(pathways), len(genes)), dtype=bool)
        holds[row, np.repeat(np.arange(len(genes)), [len(found) for found in rows])] = True
        return pathways, holds


def _row(matrix: csr_array, number: int) -> NDArray[np.intp]:
    return matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]


class OfflineOracle:
    """Names the fewest pathways that explain a query: the most surprising, then the same for the rest."""

    info = OracleInfo(name="offline", label="Offline gene-set lookup (not a language model)")

    def __init__(self, sets: GeneSetLookup) -> None:
        self._sets = sets

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        return [Answer(named=self._explain(query.genes)) for query in queries]

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        """The whole set: a lookup has no reason to stop at `size`."""
        return [ReverseAnswer(genes=tuple(self._sets.genes_of(pathway.id))) for pathway in pathways]

    def _explain(self, genes: Sequence[str]) -> tuple[Named, ...]:
        pathways, holds = self._sets.touched_by(genes)
        named: list[Named] = []
        while len(named) < MAX_NAMED:
            counts, shares = holds.sum(axis=1), self._sets.shares[pathways]
            enough = offline_names(counts, len(genes), shares)
            if not enough.any():
                break
            pathways, holds = pathways[enough], holds[enough]
            best = surprise(counts[enough], len(genes), shares[enough]).argmin()
            cited = tuple(genes[number] for number in np.flatnonzero(holds[best]))
            named.append(Named(pathway=self._sets.ids[pathways[best]], genes=cited))
            holds = holds & ~holds[best]
        return tuple(named)
