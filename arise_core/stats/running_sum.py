"""The running sum that GSEA draws: where a set's genes stand in the whole ranking. A description, not a test.

Walking down the ranking, the sum rises at each of the set's genes, by that gene's share of their weight, and
falls evenly at all the others. It starts and ends at 0. Its largest swing, with its sign, is the score.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def running_sum(weights: NDArray[np.float64], is_member: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Its value after each gene. Both arrays are in the order of the ranking."""
    rises = weights * is_member / max(weights[is_member].sum(), 1e-300)
    return np.cumsum(rises - ~is_member / max(int((~is_member).sum()), 1))


def enrichment_scores(weights: NDArray[np.float64], sets: csr_array) -> NDArray[np.float64]:
    """For many sets at once, whose columns are in the order of the ranking. An empty set gets NaN."""
    sets = sets.sorted_indices()
    sizes = np.diff(sets.indptr)
    starts = np.repeat(sets.indptr[:-1], sizes)
    rises = weights[sets.indices] / np.repeat(np.maximum(sets @ weights, 1e-300), sizes)
    risen = np.cumsum(rises)
    others_passed = sets.indices - (np.arange(len(rises)) - starts)
    # The extremes are just after and just before one of the set's own genes.
    after = (
        risen
        - (risen - rises)[starts]
        - others_passed / np.repeat(np.maximum(len(weights) - sizes, 1), sizes)
    )
    scores, firsts = np.full(len(sizes), np.nan), sets.indptr[:-1][sizes > 0]
    if len(firsts):
        top, bottom = np.maximum.reduceat(after, firsts), np.minimum.reduceat(after - rises, firsts)
        scores[sizes > 0] = np.where(top >= -bottom, top, bottom)
    return scores
