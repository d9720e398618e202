"""Weights and scores from a ranking, and the allowance for genes that are not independent."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

RANK_WEIGHTS = (5, 4, 3, 2, 1)
_HEAVIEST = 8


def middle_positions(ranks: ArrayLike) -> NDArray[np.float64]:
    """How far down the ranking each gene is, between 0 and 1. Ties share the middle of their stretch."""
    _, group, sizes = np.unique(np.asarray(ranks), return_inverse=True, return_counts=True)
    return ((np.cumsum(sizes) - sizes / 2) / len(group))[group]


def rank_weights(ranks: ArrayLike) -> NDArray[np.int64]:
    """5 for the strongest fifth of the genes down to 1 for the weakest, or all 1 when all are tied."""
    middle = middle_positions(ranks)
    if (middle == 0.5).all():
        return np.ones(len(middle), dtype=np.int64)
    return np.array(RANK_WEIGHTS)[(middle * len(RANK_WEIGHTS)).astype(int)]


def halving_weights(ranks: ArrayLike) -> NDArray[np.int64]:
    """2 for the weaker half of the genes, 3 for the next quarter, and so on up to 8. All 1 when all are tied.

    Starting from 1 would find no more in real tables, and far less when a pathway's genes are spread evenly.
    """
    middle = middle_positions(ranks)
    if (middle == 0.5).all():
        return np.ones(len(middle), dtype=np.int64)
    return np.minimum(1 + np.ceil(-np.log2(middle)), _HEAVIEST).astype(np.int64)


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
