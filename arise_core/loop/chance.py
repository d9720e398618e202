"""How often each pathway would be named if the list were random."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import comb

from arise_core.enrichment.list_test import ListTest
from arise_core.loop.record import Chances
from arise_core.oracles.naming import model_chance, offline_needs
from arise_core.stats.matched_null import hypergeometric_pmf

# No rate is taken to be below this, and rates are recorded to this precision.
LOWEST_RATE = 1e-4


def _curves(sizes: NDArray[np.int64], background: int, query_size: int, offline: bool) -> NDArray[np.float64]:
    """P(named | k genes in the query), as a table [set, k]."""
    counts = np.arange(query_size + 1)
    if offline:
        return (counts >= offline_needs(query_size, sizes / background)[:, None]).astype(float)
    return np.broadcast_to(model_chance(counts), (len(sizes), len(counts)))


def naming_rates(
    sizes: NDArray[np.int64], background: int, query_size: int, *, offline: bool
) -> NDArray[np.float64]:
    """Base rates: the chance that a set of each size is named for genes drawn evenly from the background."""
    sizes, which = np.unique(sizes, return_inverse=True)
    counts = hypergeometric_pmf(np.arange(query_size + 1), background, query_size, sizes[:, None])
    rates = (counts * _curves(sizes, background, query_size, offline)).sum(axis=1)
    return np.maximum(rates, LOWEST_RATE)[which]


def above_floor(
    rates: NDArray[np.float64], pathways: NDArray[np.intp], floor: NDArray[np.float64]
) -> Chances:
    """Only rates that clearly exceed their floor are worth recording."""
    kept = rates > 1.25 * floor + LOWEST_RATE
    return Chances(pathways=tuple(pathways[kept].tolist()), rates=tuple(rates[kept].round(4).tolist()))


def naming_chances(
    test: ListTest, side: int, tilted: NDArray[np.float64], sets: csr_array, query_size: int, *, offline: bool
) -> NDArray[np.float64]:
    """The chance that each set is named for a query drawn with this tilt, had the list been random."""
    in_query = _chances_in_query(test, side, tilted, query_size)
    size = round(in_query.sum())
    share = np.minimum(sets @ in_query / max(size, 1), 1.0)[:, None]
    counts = np.arange(size + 1)
    binomial = comb(size, counts) * share**counts * (1 - share) ** (size - counts)
    return (binomial * _curves(np.diff(sets.indptr), len(tilted), size, offline)).sum(axis=1)


def _chances_in_query(
    test: ListTest, side: int, tilted: NDArray[np.float64], size: int
) -> NDArray[np.float64]:
    """For each gene: that it is on a random list, and among the first to arrive in `sampling.draw`."""
    counts = test.weight_counts(side)
    on_list = counts[:, 1:] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    size = min(size, counts[:, 1:].sum())
    # A row for the untilted genes of each stratum, then one for each favoured gene.
    favoured = np.flatnonzero((tilted != 1) & ~test.aside)
    plain = counts.sum(axis=1) - np.bincount(test.strata[favoured], minlength=len(counts))
    genes = np.append(plain, np.ones(len(favoured)))
    on_list = np.concatenate([on_list, on_list[test.strata[favoured]]])
    speeds = np.outer(np.append(np.ones(len(counts)), tilted[favoured]), np.arange(1, counts.shape[1]))
    # Newton's method finds the time by which `size` genes have arrived.
    waiting, time = on_list, 0.0
    while (lacking := size - genes @ (on_list - waiting).sum(axis=1)) > 1e-3:
        time += lacking / (genes @ (waiting * speeds).sum(axis=1))
        waiting = on_list * np.exp(-time * speeds)
    arrived = (on_list - waiting).sum(axis=1)
    chances = arrived[test.strata] * ~test.aside
    chances[favoured] = arrived[len(counts) :]
    return chances
