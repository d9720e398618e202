"""The chance that a pathway is named, by how many of its genes a query holds."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

# For 0 to 6 or more genes. Fitted to a capable model's answers to 150 blinded 20-gene Hallmark queries.
MODEL_CURVE = np.array([0.0, 0.002, 0.08, 0.32, 0.81, 0.81, 0.88])
# The offline oracle names a pathway when a random query would hold as many of its genes this rarely.
OFFLINE_SURPRISE = 0.002


def model_chance(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    return MODEL_CURVE[np.minimum(counts, len(MODEL_CURVE) - 1)]


def surprise(counts: NDArray[np.intp], query_size: int, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The binomial chance of at least `counts` genes from a set that is `shares` of the background."""
    return bdtrc(counts - 1, query_size, shares)


def offline_needs(query_size: int, shares: NDArray[np.float64]) -> NDArray[np.intp]:
    """The fewest genes in a query for which the offline oracle names each set. Never one alone."""
    distinct, which = np.unique(shares, return_inverse=True)
    common = surprise(np.arange(query_size + 1), query_size, distinct[:, None]) > OFFLINE_SURPRISE
    return np.maximum(common.sum(axis=1), 2)[which]
