"""The Dirichlet model of which genes a pathway gives rise to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import expit, gammaln, logit, softmax

from arise_core.genesets.family import stack_rows

# Library membership weighs as much as being in the top fifth of five corpus tables.
MEMBER_COUNT = 25.0
# The part of a pathway's draws that are its own genes: about five in a query of twenty.
OWN_SHARE = 0.25


class Mapping:
    """Dirichlet parameters alpha[i, g] = floor[i] + counts[i, g], where the counts are sparse."""

    def __init__(self, members: Sequence[NDArray[np.intp]], genes: int) -> None:
        self.genes = genes
        # Rises whenever a pathway gains a gene.
        self.revision = 0
        self._columns = list(members)
        self._counts = [np.full(len(row), MEMBER_COUNT) for row in members]
        self._sums = np.array([len(row) * MEMBER_COUNT for row in members])

    def add(self, pathway: int, genes: NDArray[np.intp], counts: ArrayLike) -> None:
        """The conjugate update: observed counts add to the parameters."""
        known = self._columns[pathway]
        places = np.searchsorted(known, genes)
        if (places < len(known)).all() and (known[places] == genes).all():
            np.add.at(self._counts[pathway], places, counts)
            self._sums[pathway] = self._counts[pathway].sum()
            return
        columns, where = np.unique(np.concatenate([known, genes]), return_inverse=True)
        values = np.concatenate([self._counts[pathway], np.broadcast_to(counts, genes.shape)])
        self.revision += 1
        self._columns[pathway], self._counts[pathway] = columns, np.bincount(where, values, len(columns))
        self._sums[pathway] = values.sum()

    def counts(self, pathways: NDArray[np.intp]) -> csr_array:
        columns = [self._columns[pathway] for pathway in pathways]
        return stack_rows(columns, self.genes, [self._counts[pathway] for pathway in pathways])

    def floor(self, pathways: NDArray[np.intp]) -> NDArray[np.float64]:
        return np.maximum(self._sums[pathways], MEMBER_COUNT) * (1 / OWN_SHARE - 1) / self.genes

    def total(self, pathways: NDArray[np.intp]) -> NDArray[np.float64]:
        return self.floor(pathways) * self.genes + self._sums[pathways]

    def affinity(self, pathway: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The genes with any count, and how far each counts as a member, from 0 to 1."""
        return self._columns[pathway], np.minimum(self._counts[pathway] / MEMBER_COUNT, 1.0)

    def log_likelihood(self, query: NDArray[np.intp], pathways: NDArray[np.intp]) -> NDArray[np.float64]:
        """Equation 8: the product of the query's alphas, over the rising factorial of their total."""
        in_query = np.zeros(self.genes, dtype=bool)
        in_query[query] = True
        rows = [self._columns[pathway] for pathway in pathways]
        found = in_query[np.concatenate(rows)]
        owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])[found]
        counts = np.concatenate([self._counts[pathway] for pathway in pathways])[found]
        floor, total = self.floor(pathways), self.total(pathways)
        lift = np.bincount(owner, np.log1p(counts / floor[owner]), len(rows))
        return len(query) * np.log(floor) + lift - gammaln(total + len(query)) + gammaln(total)

    def posterior(self, query: NDArray[np.intp], pathways: NDArray[np.intp]) -> NDArray[np.float64]:
        """Equation 9: which one of `pathways` gave rise to the query, under a uniform prior."""
        return softmax(self.log_likelihood(query, pathways))

    def presence(self, query: NDArray[np.intp], base_rates: NDArray[np.float64]) -> NDArray[np.float64]:
        """The published null: each pathway's posterior against genes drawn evenly from the background."""
        log_ratio = self.log_likelihood(query, np.arange(len(base_rates))) + len(query) * np.log(self.genes)
        return expit(log_ratio + logit(base_rates))
