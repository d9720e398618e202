"""An interval for how often a pathway is named, allowing for answers that may be wrong."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

from arise_core.stats.poisson_binomial import distribution

_FIRST_DRAWS = 512
_MOST_DRAWS = 8192


def clopper_pearson(
    fewest: ArrayLike, most: ArrayLike, trials: ArrayLike, level: float = 0.95
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The exact binomial lower bound for `fewest` hits, and the upper bound for `most`."""
    fewest, most, trials = np.asarray(fewest), np.asarray(most), np.asarray(trials)
    side = (1 - level) / 2
    low = betaincinv(np.maximum(fewest, 1), trials - fewest + 1, side)
    high = betaincinv(most + 1, np.maximum(trials - most, 1), 1 - side)
    return np.where(fewest > 0, low, 0.0), np.where(most < trials, high, 1.0)


def exact_thinned_hits(confidences: ArrayLike, level: float = 0.95) -> tuple[int, int]:
    """The fewest and the most hits that are plausibly true, when each is true with its confidence.

    Clopper-Pearson bounds rise with the count, so the tails of the bounds are the bounds at these two counts.
    """
    cdf, side = np.cumsum(distribution(confidences)), (1 - level) / 2
    fewest, most = np.searchsorted(cdf[:-1], [side, 1 - side])
    return int(fewest), int(most)


def thinned_hits(confidences: ArrayLike, rng: np.random.Generator, level: float = 0.95) -> tuple[int, int]:
    """The same by Monte Carlo, as published. The draws double until their error should move neither count."""
    confidences = np.asarray(confidences, dtype=float)
    side = (1 - level) / 2
    cuts = np.array([side, 1 - side])
    counts = np.zeros(len(confidences) + 1)
    while True:
        draws = max(_FIRST_DRAWS, int(counts.sum()))
        true_hits = (rng.random((draws, len(confidences))) < confidences).sum(axis=1)
        counts += np.bincount(true_hits, minlength=len(counts))
        total = counts.sum()
        cdf = np.cumsum(counts) / total
        error = 2.5 * np.sqrt(side * (1 - side) / total)
        if total >= _MOST_DRAWS or np.abs(cdf[:, None] - cuts).min() > error:
            fewest, most = np.searchsorted(cdf, cuts)
            return int(fewest), int(most)
