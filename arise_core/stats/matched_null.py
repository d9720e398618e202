"""The exact distribution of a gene set's summed weights, when each of its genes is swapped for a random
gene of the same stratum.

Within a stratum, a set's m genes share k with the list, where k is hypergeometric, and those k are a random
draw from the list's weights:

    P(S >= s | m) = sum over k of P(k | m) * P(S >= s | k)

The strata are independent, so their sums are convolved. Tails are built from positive terms, and never as
1 - cdf, which keeps them exact down to 1e-300. With one stratum and equal weights, this is the usual
hypergeometric test.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

SMALLEST_P = 1e-300
_SETS_AT_ONCE = 200
_TILTS = np.geomspace(0.02, 12, 32)


class MatchedNull:
    """`counts[stratum, weight]` is the number of background genes. Those not on the list weigh 0.

    The methods take `members[set, stratum]`: how many genes each set has in each stratum.
    """

    def __init__(self, counts: NDArray[np.int64]) -> None:
        self._used = counts.any(axis=1)
        self._counts = counts[self._used]
        self._genes, self._listed = self._counts.sum(axis=1), self._counts[:, 1:].sum(axis=1)

    def p_values(self, scores: NDArray[np.int64], members: NDArray[np.int64]) -> NDArray[np.float64]:
        """P(S >= score) for each set."""
        p = np.ones(len(scores))
        by_score = np.argsort(scores)[np.count_nonzero(scores == 0) :]
        if len(by_score):
            tables, rows = self._stratum_tails(members[by_score][:, self._used], int(scores.max()))
            # Sets of like score go together, because the cost is the square of the highest.
            for first in range(0, len(by_score), _SETS_AT_ONCE):
                sets = by_score[first : first + _SETS_AT_ONCE]
                tails = _convolve(tables, rows[first : first + _SETS_AT_ONCE], scores[sets[-1]])
                p[sets] = tails[np.arange(len(sets)), scores[sets]]
        return np.clip(p, SMALLEST_P, 1.0)

    def tails(self, members: NDArray[np.int64], highest: int) -> NDArray[np.float64]:
        """For one set, P(S >= s) for each s from 0 to `highest`."""
        return _convolve(*self._stratum_tails(members[None, self._used], highest), highest)[0]

    def log_bounds(self, scores: NDArray[np.int64], members: NDArray[np.int64]) -> NDArray[np.float64]:
        """Chernoff's upper bound on log p: a thousand times quicker than p, and in nearly the same order."""
        weights = np.arange(self._counts.shape[1])
        generating = np.log((self._counts / self._genes[:, None]) @ np.exp(np.outer(weights, _TILTS)))
        return (members[:, self._used] @ generating - np.outer(scores, _TILTS)).min(axis=1)

    def _stratum_tails(
        self, members: NDArray[np.int64], highest: int
    ) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """P(S >= s | m) as a table [row, s], and the row of each set and stratum."""
        most = int(min(highest, np.minimum(members.max(axis=0), self._listed).max()))
        given_overlap = self._tails_given_overlap(most, highest)
        stride = int(members.max()) + 1
        cells, rows = np.unique(members + stride * np.arange(members.shape[1]), return_inverse=True)
        strata, sizes = np.divmod(cells, stride)
        k = np.arange(min(stride, self._listed.max() + 1))
        overlap = hypergeometric_pmf(k, self._genes[strata, None], self._listed[strata, None], sizes[:, None])
        parts = np.split(overlap[:, : most + 1], np.flatnonzero(np.diff(strata)) + 1)
        tables = np.concatenate([part @ tails for part, tails in zip(parts, given_overlap, strict=True)])
        # An overlap beyond the highest score reaches every score.
        return tables + overlap[:, most + 1 :].sum(axis=1, keepdims=True), rows.reshape(members.shape)

    def _tails_given_overlap(self, most: int, highest: int) -> NDArray[np.float64]:
        """P(S >= s | k) as a table [stratum, k, s], built one weight at a time, from the heaviest.

        Columns hold the excess, S - k * the lightest weight so far. A gene of the lightest weight leaves it
        unchanged, so adding those genes is one matrix product.
        """
        weights = np.flatnonzero(self._counts[:, 1:].any(axis=0))[::-1] + 1
        tails = np.zeros((len(self._counts), 1, 2 if len(weights) else highest + 1))
        tails[..., 0] = 1
        seen, excess = np.zeros((2, len(self._counts), 1, 1), dtype=np.int64)
        for weight, lighter in pairwise([*weights, 0]):
            total = seen + self._counts[:, weight, None, None]
            k = np.arange(min(most, total.max()) + 1)[:, None]
            tails = hypergeometric_pmf(np.arange(tails.shape[1]), total, seen, k) @ tails
            seen, excess = total, excess + total * (weight - lighter)
            width = min(highest, excess.max() + 1) if lighter else highest
            tails = _shift_rows(tails, weight - lighter, width + 1)
        return tails


def _shift_rows(tails: NDArray[np.float64], step: int, width: int) -> NDArray[np.float64]:
    """Row k of each table moves right by `step` * k. A sum is sure to reach what it moved past."""
    strata, rows, known = tails.shape
    margin = step * (rows - 1)
    padded = np.empty((strata, rows, margin + width))
    padded[..., :margin], padded[..., margin + known :] = 1, 0
    padded[..., margin : margin + known] = tails[..., :width]
    # Reading each row `step` cells short of its full length starts the next one that much earlier.
    windows = sliding_window_view(padded.reshape(strata, -1), width, axis=1)
    return windows[:, margin :: max(margin + width - step, 1)][:, :rows]


def _convolve(tables: NDArray[np.float64], rows: NDArray[np.intp], highest: int) -> NDArray[np.float64]:
    """The tails of each set's sum over the strata, as [set, s]."""
    strata = tables[rows.T, : highest + 1]
    chances = -np.diff(strata, append=0.0)
    padded = np.ones((len(rows), 2 * highest + 1))
    padded[:, highest:] = strata[0]
    windows = sliding_window_view(padded, highest + 1, axis=1)
    for pmf, reach in zip(chances[1:], strata[1:].any(axis=1).sum(axis=1), strict=True):
        flipped = np.ascontiguousarray(pmf[:, reach - 1 :: -1])
        padded[:, highest:] = np.einsum("nsj,nj->ns", windows[..., -reach:], flipped)
    return padded[:, highest:]


def hypergeometric_pmf(
    k: ArrayLike, total: ArrayLike, marked: ArrayLike, drawn: ArrayLike
) -> NDArray[np.float64]:
    """The chance of `k` marked items among `drawn` taken from `total`. The arguments broadcast."""
    k, total, marked, drawn = map(np.asarray, (k, total, marked, drawn))
    largest = int(max(total.max(), k.max(), drawn.max(initial=0)))
    # Negative numbers index the infinite half, which makes an impossible draw's chance 0.
    log_factorial = _log_factorials(1 << (2 * largest).bit_length())

    def log_choose(n: NDArray[np.int64], r: NDArray[np.int64]) -> NDArray[np.float64]:
        return log_factorial[n] - log_factorial[r] - log_factorial[n - r]

    logs = log_choose(total - marked, drawn - k) + log_choose(marked, k)
    logs -= log_choose(total, np.minimum(drawn, total))
    return np.exp(logs, out=np.zeros(logs.shape), where=logs > -np.inf)


@lru_cache(maxsize=24)
def _log_factorials(count: int) -> NDArray[np.float64]:
    return np.concatenate([gammaln(np.arange(count) + 1.0), np.full(count, np.inf)])
