"""Drawing a query's genes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arise_core.enrichment.sides import Side
from arise_core.genesets.family import Family
from arise_core.loop.mapping import Mapping

# A random list puts at most about this many of the chosen pathway's genes in its query. Any more, and
# chance alone would get the pathway named.
CHANCE_MEMBERS = 2.0
_CROWDED_MEMBERS = 3
_SMALLEST_QUERY = 6


def fitting_query_size(family: Family, wanted: int) -> int:
    """Smaller when the background is a small panel, where a model would name large sets for any query."""
    share = family.sizes.max(initial=0) / len(family.genes)
    if wanted * share <= _CROWDED_MEMBERS:
        return wanted
    return min(wanted, max(_SMALLEST_QUERY, round(CHANCE_MEMBERS / share)))


def member_weight(set_sizes: ArrayLike, background: int, query_size: int) -> NDArray[np.float64]:
    return np.maximum(1.0, CHANCE_MEMBERS * background / (query_size * np.maximum(set_sizes, 1.0)))


def tilt(
    mapping: Mapping, pathway: int | None, query_size: int, usual: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """How much likelier each background gene is to be drawn when the query is for `pathway`.

    `usual` is each gene's mean weight on a random list, in any unit. By default, all are alike.
    """
    weights = np.ones(mapping.genes)
    if pathway is not None:
        genes, affinity = mapping.affinity(pathway)
        members = affinity.sum() if usual is None else affinity @ usual[genes] / usual.mean()
        weights[genes] += (member_weight(members, mapping.genes, query_size) - 1) * affinity
    return weights


def draw(
    genes: NDArray[np.intp], weights: NDArray[np.float64], size: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """`size` genes by weight, without replacement and shuffled. With too few, all of them.

    Each gene waits an exponential time at its own rate, and the first to arrive are drawn.
    """
    if len(genes) > size:
        genes = genes[np.sort(np.argpartition(rng.exponential(size=len(genes)) / weights, size)[:size])]
    return rng.permutation(genes)


def draw_query(
    side: Side, tilted: NDArray[np.float64], size: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    return draw(side.genes, side.weights * tilted[side.genes], size, rng)


def perturb(
    query: NDArray[np.intp], side: Side, tilted: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.intp]:
    """The query with a quarter of its genes swapped for others of the side, as far as there are others."""
    swapped = len(query) // 4
    weights = side.gene_weights * tilted
    weights[query] = 0
    spare = side.genes[weights[side.genes] > 0]
    kept = rng.permutation(query)[swapped:]
    return rng.permutation(np.concatenate([kept, draw(spare, weights[spare], swapped, rng)]))
