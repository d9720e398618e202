"""How often each pathway would be named if the list were random."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import comb

from arise_core.enrichment.sides import Side
from arise_core.loop.record import Chances
from arise_core.oracles.naming import model_chance, offline_needs
from arise_core.stats.list_check import hypergeometric_pmf

# No rate is taken to be below this, and rates are recorded to this precision.
LOWEST_RATE = 1e-4
_DECOY_LISTS = 400
# Decoy lists of a very long side hold no more genes than this in all.
_MOST_DECOY_GENES = 300_000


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
    counts = hypergeometric_pmf(np.arange(query_size + 1), background, query_size, sizes[:, None])
    return np.maximum((counts * _curves(sizes, background, query_size, offline)).sum(axis=1), LOWEST_RATE)


def above_floor(
    rates: NDArray[np.float64], pathways: NDArray[np.intp], floor: NDArray[np.float64]
) -> Chances:
    """Only rates that clearly exceed their floor are worth recording."""
    kept = rates > 1.25 * floor + LOWEST_RATE
    return Chances(pathways=tuple(pathways[kept].tolist()), rates=tuple(rates[kept].round(4).tolist()))


class DecoyLists:
    """Random lists from the background, shaped like the sides. Sampling them costs no oracle call."""

    def __init__(self, sides: Sequence[Side], query_size: int, seed: int, *, offline: bool) -> None:
        self._sides, self._query_size, self._seed, self._offline = sides, query_size, seed, offline
        self._lists: dict[int, tuple[NDArray[np.intp], NDArray[np.float32]]] = {}

    def naming_chances(
        self, side: int, tilted: NDArray[np.float64], sets: csr_array
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The sets that hold a favoured gene, and each one's chance of being named under this tilt.

        The favoured genes that reach each decoy query are counted. The rest of a query is an even draw, so
        its part is summed exactly, which keeps sampling noise out of the rare events.
        """
        favoured = tilted > 1
        background = len(tilted)
        held = sets @ favoured.astype(float)
        touched = np.flatnonzero(held)
        if not len(touched):
            return touched, np.zeros(0)
        drawn = self._favoured_in_queries(side, tilted)
        decoys, size = drawn.shape[1], min(self._query_size, len(self._sides[side].genes))
        counts = (sets[touched] @ drawn).toarray().astype(np.intp)
        cells = counts + (size + 1) * np.arange(len(touched))[:, None]
        from_favoured = np.bincount(cells.ravel(), minlength=len(touched) * (size + 1)) / decoys
        from_favoured = from_favoured.reshape(-1, size + 1)

        sizes = np.diff(sets.indptr)[touched]
        share = ((sizes - held[touched]) / max(background - int(favoured.sum()), 1))[:, None]
        places = size - drawn.nnz // decoys
        extra = np.arange(places + 1)
        from_rest = comb(places, extra) * share**extra * (1 - share) ** (places - extra)
        curves = _curves(sizes, background, size, self._offline)
        total = np.minimum(np.arange(size + 1)[:, None] + extra, size)
        named = sum(from_rest[:, [more]] * curves[:, total[:, more]] for more in extra)
        return touched, (from_favoured * named).sum(axis=1)

    def _favoured_in_queries(self, side: int, tilted: NDArray[np.float64]) -> csr_array:
        """Genes by decoys: the favoured genes that are among the first to arrive."""
        if side not in self._lists:
            self._lists[side] = self._draw_lists(side)
        genes, waits = self._lists[side]
        favoured = tilted > 1
        # A tilt only shortens waits, so a gene that is neither favoured nor early already cannot get in.
        contending = favoured[genes]
        contending[:, : self._query_size] = True
        entries = np.flatnonzero(contending)
        decoy, gene = entries // genes.shape[1], genes.ravel()[entries]
        place = np.arange(len(decoy)) - np.searchsorted(decoy, np.arange(len(genes)))[decoy]
        wait = waits.ravel()[entries] / tilted[gene]
        queue = np.full((len(genes), max(place.max() + 1, self._query_size)), np.inf)
        queue[decoy, place] = wait
        drawn = favoured[gene] & (wait <= np.sort(queue, axis=1)[decoy, self._query_size - 1])
        return csr_array((np.ones(drawn.sum()), (gene[drawn], decoy[drawn])), shape=(len(tilted), len(genes)))

    def _draw_lists(self, number: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The lists, and in rising order the untilted waits by which `sampling.draw` would pick from each.

        Cutting one shuffle into several lists is quick, and spreads every set evenly over them.
        """
        side = self._sides[number]
        rng = np.random.default_rng([self._seed, 0, number + 1])
        size = len(side.genes)
        lists = int(np.clip(_MOST_DECOY_GENES // size, 50, _DECOY_LISTS))
        per_shuffle = side.background // size
        shuffles = [
            rng.permutation(side.background)[: per_shuffle * size] for _ in range(-(-lists // per_shuffle))
        ]
        genes = np.concatenate(shuffles).reshape(-1, size)[:lists]
        waits = rng.standard_exponential(genes.shape, dtype=np.float32) / side.weights.astype(np.float32)
        return genes, np.sort(waits, axis=1)
