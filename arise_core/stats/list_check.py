"""Check 3: does the list hold more of a pathway than a random list does?"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

SMALLEST_P = 1e-300
RANK_WEIGHTS = (5, 4, 3, 2, 1)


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


def hypergeometric_pmf(k: ArrayLike, total: int, marked: int, drawn: ArrayLike) -> NDArray[np.float64]:
    """The chance of `k` marked items among `drawn` taken from `total`. Broadcasts `k` against `drawn`."""
    k, drawn = np.broadcast_arrays(np.asarray(k), np.asarray(drawn))
    rest = drawn - k
    possible = (k >= 0) & (k <= marked) & (rest >= 0) & (rest <= total - marked)
    log_factorial = gammaln(np.arange(total + 1) + 1.0)

    def log_choose(n: int, r: NDArray[np.int64]) -> NDArray[np.float64]:
        return log_factorial[n] - log_factorial[r] - log_factorial[n - r]

    pmf = np.zeros(k.shape)
    pmf[possible] = np.exp(
        log_choose(marked, k[possible])
        + log_choose(total - marked, rest[possible])
        - log_choose(total, drawn[possible])
    )
    return pmf


class ListNull:
    """The exact distribution of a random gene set's summed weights.

    A set of m genes shares k with the list, where k is hypergeometric, and those k are a random draw from
    the weight classes:

        P(S >= s) = sum over k of P(k | m) * P(S >= s | k)

    The second factor does not depend on m, so one table serves a whole library. Every term is positive,
    which keeps the far tail exact. With equal weights this is the usual hypergeometric test.
    """

    def __init__(self, weights: ArrayLike, background: int) -> None:
        self._values, self._counts = np.unique(np.asarray(weights, dtype=np.int64), return_counts=True)
        self._listed = int(self._counts.sum())
        self._background = background
        self._tails = np.zeros((0, 0))

    def p_values(self, scores: ArrayLike, sizes: ArrayLike) -> NDArray[np.float64]:
        scores, sizes = np.rint(scores).astype(np.int64), np.asarray(sizes, dtype=np.int64)
        if not len(sizes) or not self._listed:
            return np.ones(len(sizes))
        distinct, which = np.unique(sizes, return_inverse=True)
        k = np.arange(min(distinct[-1], self._listed) + 1)
        overlap = hypergeometric_pmf(k, self._background, self._listed, distinct[:, None])
        most = self._largest_overlap_that_matters(overlap, which, scores)
        if most >= len(self._tails):
            self._tails = self._tails_given_overlap(most)
        p = np.einsum("sk,ks->s", overlap[which, : most + 1], self._tails[: most + 1, scores])
        return np.where(scores > 0, np.clip(p, SMALLEST_P, 1.0), 1.0)

    def _largest_overlap_that_matters(
        self, overlap: NDArray[np.float64], which: NDArray[np.intp], scores: NDArray[np.int64]
    ) -> int:
        """The table's cost grows with the cube of its overlaps, and the last ones change no digit.

        At the overlap whose mean score is the observed one, P(S >= s | k) is about a half. So the p-value is
        at least of the order of that overlap's chance, and overlaps that are far rarer can be left out.
        """
        at_least = np.cumsum(overlap[:, ::-1], axis=1)[:, ::-1]
        mean_weight = self._values @ self._counts / self._listed
        typical = np.zeros(len(overlap), dtype=np.int64)
        np.maximum.at(
            typical, which, np.minimum(np.ceil(scores / mean_weight), overlap.shape[1] - 1).astype(int)
        )
        negligible = 1e-14 * at_least[np.arange(len(overlap)), typical]
        return int(max((at_least > negligible[:, None]).sum(axis=1).max() - 1, typical.max()))

    def _tails_given_overlap(self, most: int) -> NDArray[np.float64]:
        """P(S >= s | k) as a table [k, s], built one weight class at a time."""
        k = np.arange(most + 1)
        # Columns hold the shortfall, heaviest weight so far * k - S. Drawing from the heaviest class leaves
        # it unchanged, so adding a class is one matrix product.
        shortfall = (k <= self._counts[0]).astype(float)[:, None]
        seen = int(self._counts[0])
        for step, count in zip(np.diff(self._values), self._counts[1:], strict=True):
            width = shortfall.shape[1]
            shifted = np.zeros((most + 1, width + step * most))
            shifted[k[:, None], np.arange(width) + step * k[:, None]] = shortfall
            shortfall = hypergeometric_pmf(k, seen + count, seen, k[:, None]) @ shifted
            seen += int(count)
        at_most = np.cumsum(shortfall, axis=1)
        allowed = self._values[-1] * k[:, None] - np.arange(self._values[-1] * most + 1)
        tails = np.take_along_axis(at_most, np.clip(allowed, 0, at_most.shape[1] - 1), axis=1)
        return np.where(allowed >= 0, tails, 0.0)


def benjamini_hochberg(p: ArrayLike) -> NDArray[np.float64]:
    """q-values. SciPy's own lives in `scipy.stats`, whose import costs more than a Hallmark run."""
    p = np.asarray(p, dtype=float)
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
