"""How unusual a weighted sum of gene scores is, when the scores are shuffled among genes of one stratum.

A few genes hold most of the score, so the sum is far from normal: one strong gene in a small set would pass
for ten standard deviations. The tail comes from a saddlepoint approximation instead. In it, each gene of a
stratum takes each of a set's weights with the chance that the shuffle gives it:

    K(t) = sum over genes of log(1 + sum over weights w of chance(w) * (exp(t * w * centred score) - 1))

That has the shuffle's mean and variance. It lets the size of the set vary, which errs on the safe side.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]

# For the shape of the tail, scores are binned this finely (on a log scale), and weights to a power of two.
_SCORE_STEP = 0.4
_WEIGHT_HALVINGS = 4
# The search for the saddlepoint: its range about the normal distribution's, in doublings, and its steps.
_SEARCH, _SEARCH_STEPS = (-7.0, 3.0), 9
_LARGEST_EXPONENT = 200.0
_SETS_AT_ONCE = 128


class SumNull:
    """The null of every weighted sum over these genes. The genes in `aside` count as not measured."""

    def __init__(self, scores: Floats, strata: NDArray[np.intp], aside: NDArray[np.bool_] | None = None):
        self._kept = np.ones(len(scores), dtype=bool) if aside is None else ~aside
        self._strata = strata
        self._sizes = np.maximum(np.bincount(strata, self._kept), 1)
        means = np.bincount(strata, scores * self._kept) / self._sizes
        self.centred = (scores - means[strata]) * self._kept
        self._variances = np.bincount(strata, self.centred**2) / np.maximum(self._sizes - 1, 1)
        # In a plain list the sum moves in whole steps, and the tail starts half a step below it.
        self._step = np.abs(scores[scores != 0]).min(initial=np.inf) if scores.any() else 0.0

        bins = np.rint(np.arcsinh(scores) / _SCORE_STEP).astype(np.intp)
        bins -= bins.min()
        width = bins.max() + 1
        bins += strata * width
        counts = np.bincount(bins, self._kept)
        used = np.flatnonzero(counts)
        self._bin_counts, self._bin_strata = counts[used], used // width
        self._bin_scores = np.bincount(bins, self.centred)[used] / counts[used]

    def z(self, weights: csr_array, exact_above: float = 1.0) -> Floats:
        """For each row of weights, the normal deviate with the same tail, signed like the sum.

        A sum within `exact_above` standard deviations of the mean is left as that many.
        """
        count, strata = weights.shape[0], len(self._sizes)
        rows = np.repeat(np.arange(count), np.diff(weights.indptr))
        values = weights.data * self._kept[weights.indices]
        largest = np.full(count, np.finfo(float).tiny)
        np.maximum.at(largest, rows, np.abs(values))
        values = values / largest[rows]
        cells = rows * strata + self._strata[weights.indices]

        sums = np.bincount(rows, values * self.centred[weights.indices], count)
        first, second = (np.bincount(cells, values**k, count * strata).reshape(-1, strata) for k in (1, 2))
        spread = np.sqrt(np.maximum(second - first**2 / self._sizes, 0) @ self._variances)
        excess = np.maximum(np.abs(sums) - self._step / 2, 0)
        z = np.divide(excess, spread, out=np.zeros(count), where=spread > 1e-6)

        halvings = np.rint(-np.log2(np.maximum(np.abs(values), 2.0**-_WEIGHT_HALVINGS)))
        rounded = np.sign(values * sums[rows]) * 2.0**-halvings
        far = np.flatnonzero(z > exact_above)
        for start in range(0, len(far), _SETS_AT_ONCE):
            batch = far[start : start + _SETS_AT_ONCE]
            place = np.full(count, -1)
            place[batch] = np.arange(len(batch))
            edges = (place[rows] >= 0) & (values != 0)
            levels, level = np.unique(rounded[edges], return_inverse=True)
            chances = np.zeros((len(levels), len(batch), strata))
            np.add.at(chances, (level, place[rows[edges]], self._strata[weights.indices[edges]]), 1)
            z[batch] = self._saddlepoint(z[batch], levels, (chances / self._sizes)[..., self._bin_strata])
        return np.sign(sums) * z

    def _saddlepoint(self, z: Floats, levels: Floats, chances: Floats) -> Floats:
        """Barndorff-Nielsen's r*. `chances` is weights by sets by bins."""
        terms = levels[:, None, None] * self._bin_scores
        left_out = np.maximum(1 - chances.sum(axis=0), 0)

        def cumulants(t: Floats) -> tuple[Floats, Floats, Floats]:
            tilted = chances * np.exp(t[:, None] * terms)
            total = left_out + tilted.sum(axis=0)
            tilted *= terms
            mean = tilted.sum(axis=0) / total
            return total, mean, tilted

        def variance(total: Floats, mean: Floats, tilted: Floats) -> Floats:
            return np.maximum(((tilted * terms).sum(axis=0) / total - mean**2) @ self._bin_counts, 1e-12)

        spread = np.sqrt(variance(*cumulants(np.zeros(len(z)))))
        observed, limit = z * spread, _LARGEST_EXPONENT / max(np.abs(self._bin_scores).max(), 1e-12)
        doublings, stride = np.full(len(z), np.mean(_SEARCH)), np.ptp(_SEARCH) / 4
        for _ in range(_SEARCH_STEPS):
            t = np.minimum(z / spread * 2**doublings, limit)
            total, mean, tilted = cumulants(t)
            doublings += np.where(mean @ self._bin_counts < observed, stride, -stride)
            stride /= 2
        w = np.sqrt(np.maximum(2 * (t * observed - np.log(total) @ self._bin_counts), 1e-12))
        u = t * np.sqrt(variance(total, mean, tilted))
        # Where the sum is all but impossible, or hangs on one gene, the correction is held to its usual size.
        return np.maximum(w + np.clip(np.log(u / w) / w, -1, 1), 0)
