"""Figures with their 95% intervals, and work spread over the cores."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from scipy import stats


def share(outcomes: Sequence[bool]) -> str:
    low, high = stats.binomtest(int(np.sum(outcomes)), len(outcomes)).proportion_ci()
    return f"{np.mean(outcomes):.1%} ({low:.1%} to {high:.1%})"


def estimate(values: Sequence[float], digits: int = 2, statistic: Callable = np.mean, groups=None) -> str:
    """With a bootstrap interval. Values of one group, such as a study, are resampled together."""
    values = np.asarray(values, dtype=float)
    labels = np.arange(len(values)) if groups is None else np.asarray(groups)
    parts = [values[labels == label] for label in np.unique(labels)]
    picks = np.random.default_rng(0).integers(len(parts), size=(2000, len(parts)))
    resampled = [statistic(np.concatenate([parts[part] for part in pick])) for pick in picks]
    low, high = np.quantile(resampled, [0.025, 0.975], method="nearest")
    return f"{statistic(values):,.{digits}f} ({low:,.{digits}f} to {high:,.{digits}f})"


def in_parallel(work: Callable, cases: Iterable) -> list:
    cases = list(cases)
    workers = os.cpu_count() or 1
    with ProcessPoolExecutor(workers, mp_context=get_context("fork")) as pool:
        return list(pool.map(work, cases, chunksize=max(1, len(cases) // (8 * workers))))
