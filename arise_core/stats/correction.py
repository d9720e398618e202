"""Correcting for many tests."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def benjamini_hochberg(p: ArrayLike, tests: int | None = None) -> NDArray[np.float64]:
    """q-values. SciPy's own lives in `scipy.stats`, whose import costs more than a Hallmark run.

    `tests` is the size of the family, when `p` is only a part of it.
    """
    p = np.asarray(p, dtype=float)
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * (tests or len(p)) / np.arange(len(p), 0, -1))
    return np.minimum(q, 1.0)
