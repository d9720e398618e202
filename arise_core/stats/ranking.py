"""A score over the whole ranking, and the allowance for genes that are not independent."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from arise_core.stats.list_check import middle_positions


def ranking_scores(ranks: ArrayLike, sets: csr_array, discount: float = 0.0) -> NDArray[np.float64]:
    """Each set's sum of -log(position in the ranking), in standard deviations above a shuffled ranking's.

    It needs no threshold: the first genes count most, and every gene counts a little. A gene in k sets
    says less about any one of them, and weighs k to the power of minus `discount`.
    """
    scores = -np.log(middle_positions(ranks))
    genes = len(scores)
    weights = np.maximum(sets.sum(axis=0), 1.0) ** -discount
    scatter = np.maximum(genes * (sets @ weights**2) - (sets @ weights) ** 2, 0)
    spread = scores.std() * np.sqrt(scatter / max(genes - 1, 1))
    excess = sets @ (weights * (scores - scores.mean()))
    return np.divide(excess, spread, out=np.zeros(len(spread)), where=spread > 1e-6)


def variance_inflation(correlations: ArrayLike, sizes: ArrayLike) -> NDArray[np.float64]:
    """How many times more a sum of equally correlated genes varies than one of independent genes."""
    return 1 + np.asarray(correlations) * np.maximum(np.asarray(sizes) - 1, 0)


def inflate(p: NDArray[np.float64], inflation: NDArray[np.float64]) -> NDArray[np.float64]:
    """One-tailed p-values under a null with `inflation` times the variance. None gets smaller."""
    return np.where(inflation > 1, np.maximum(p, ndtr(ndtri(p) / np.sqrt(inflation))), p)
