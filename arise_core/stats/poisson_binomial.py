"""The naming test: was a pathway named more often than chance, which differs from round to round?"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arise_core.stats.matched_null import SMALLEST_P


def running_tail(chances: ArrayLike, hits: int) -> NDArray[np.float64]:
    """P(at least `hits` successes in the first t trials), for every t from 1.

    The tail is the chance that the deciding success falls on one of the trials so far. That is a sum of
    positive terms, kept as logarithms, so it stays right where 1 - cdf would round to zero.
    """
    p = np.clip(np.asarray(chances, dtype=float), SMALLEST_P, 1 - 1e-15)
    if hits <= 0:
        return np.ones(len(p))
    log_miss = np.log1p(-p)
    log_odds = np.log(p) - log_miss
    ending_here = log_odds
    for _ in range(hits - 1):
        earlier = np.concatenate(([-np.inf], np.logaddexp.accumulate(ending_here)[:-1]))
        ending_here = earlier + log_odds
    return np.exp(np.minimum(np.logaddexp.accumulate(ending_here + np.cumsum(log_miss)), 0.0))


def tail(chances: ArrayLike, hits: int) -> float:
    """The one-tailed p-value, P(X >= hits)."""
    if hits <= 0:
        return 1.0
    tails = running_tail(chances, hits)
    return max(float(tails[-1]), SMALLEST_P) if len(tails) >= hits else 0.0


def distribution(chances: ArrayLike) -> NDArray[np.float64]:
    """P(X = k) for k from 0 to the number of trials."""
    pmf = np.ones(1)
    for chance in np.asarray(chances, dtype=float):
        pmf = np.convolve(pmf, [1 - chance, chance])
    return pmf
