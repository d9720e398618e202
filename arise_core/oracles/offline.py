"""The default oracle. It is no language model: it reads the library's own gene sets."""

from collections.abc import Sequence
from itertools import compress
from threading import Event

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from arise_core.oracles.naming import offline_needs, surprise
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

    def touched_by(
        self, genes: Sequence[str], fewest: ArrayLike = 1
    ) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The pathways that hold at least `fewest` of the genes, and which ones each holds."""
        none = np.zeros(0, dtype=np.intp)
        rows = [_row(self._by_gene, self._gene_index[g]) if g in self._gene_index else none for g in genes]
        owners, places = np.concatenate([none, *rows]), np.repeat(np.arange(len(genes)), list(map(len, rows)))
        enough = np.bincount(owners, minlength=len(self.ids)) >= np.asarray(fewest)
        pathways, kept = np.flatnonzero(enough), enough[owners]
        holds = np.zeros((len(pathways), len(genes)), dtype=bool)
        holds[np.searchsorted(pathways, owners[kept]), places[kept]] = True
        return pathways, holds


def _row(matrix: csr_array, number: int) -> NDArray[np.intp]:
    return matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]


class OfflineOracle:
    """Names the fewest pathways that explain a query: the best fit, then the same for the other genes."""

    info = OracleInfo(name="offline", label="Offline gene-set lookup (not a language model)", is_lookup=True)

    def __init__(self, sets: GeneSetLookup) -> None:
        self._sets = sets
        self._needed_by_size: dict[int, NDArray[np.intp]] = {}
        self._choices: tuple[Pathway, ...] = ()
        self._offered = np.zeros(len(sets.ids), dtype=bool)

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        return [Answer(named=self._explain(query)) for query in queries]

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        """The whole set: a lookup has no reason to stop at `size`."""
        return [ReverseAnswer(genes=tuple(self._sets.genes_of(pathway.id))) for pathway in pathways]

    def _needed(self, query: Query) -> NDArray[np.intp]:
        """The fewest genes for which each set is named. More than the query has, for a set not offered."""
        size = len(query.genes)
        if size not in self._needed_by_size:
            self._needed_by_size[size] = offline_needs(size, self._sets.shares)
        if query.choices is not self._choices:
            self._choices, self._offered = query.choices, np.zeros(len(self._sets.ids), dtype=bool)
            self._offered[[self._sets.index[pathway.id] for pathway in query.choices]] = True
        return np.where(self._offered, self._needed_by_size[size], size + 1)

    def _explain(self, query: Query) -> tuple[Named, ...]:
        genes, needed = query.genes, self._needed(query)
        pathways, holds = self._sets.touched_by(genes, needed)
        named: list[Named] = []
        while len(pathways) and len(named) < MAX_NAMED:
            counts = holds.sum(axis=1)
            # Each gene explained counts double, or a small subset would often beat the set it belongs to.
            best = (surprise(counts, len(genes), self._sets.shares[pathways]) / 2.0**counts).argmin()
            cited = tuple(compress(genes, holds[best].tolist()))
            named.append(Named(pathway=self._sets.ids[pathways[best]], genes=cited))
            holds = holds & ~holds[best]
            enough = holds.sum(axis=1) >= needed[pathways]
            pathways, holds = pathways[enough], holds[enough]
        return tuple(named)
