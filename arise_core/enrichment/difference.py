"""Is a pathway weaker in one contrast than in another, beyond what their difference in power explains?

The null is that both contrasts measure the same changes, one perhaps with more noise. A pathway that passes
a threshold in one and misses it in the other is then just what is expected, so the two are compared directly.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betainc, ndtr

from arise_core.enrichment.aligned import AlignedList
from arise_core.stats.ranking import variance_inflation

# No single gene counts for more than this many standard deviations of noise.
_LARGEST_Z = 6.0
_FEWEST_COMMON_GENES = 200


def p_weaker(
    lead: AlignedList,
    other: AlignedList,
    sets: csr_array,
    ways: NDArray[np.int_],
    correlations: NDArray[np.float64],
) -> NDArray[np.float64]:
    """For each set, the one-sided p-value that it is weaker in `other` than in `lead`.

    `ways` is each set's direction in `lead`: 1, -1, or 0 for none or both.
    """
    gaps = _gene_gaps(lead, other) if lead.is_whole and other.is_whole else None
    p = np.ones(len(ways))
    for way in np.unique(ways).tolist():
        which = ways == way
        part = sets if which.all() else sets[which]
        if way and gaps is not None:
            p[which] = _p_from_gaps(way * gaps, part, correlations[which])
        else:
            p[which] = _p_from_lists(lead, other, part, way, correlations[which])
    return p


def _gene_gaps(lead: AlignedList, other: AlignedList) -> NDArray[np.float64] | None:
    """How far each gene falls short, in `other`, of what `lead` predicts for it. NaN where one lacks it."""
    first, second = lead.z_scores, other.z_scores
    both = ~np.isnan(first + second)
    # One F-test for several contrasts gives them all the same p-values, which then tell nothing apart.
    if both.sum() >= _FEWEST_COMMON_GENES and not np.array_equal(abs(first[both]), abs(second[both])):
        power = _relative_power(first[both], second[both], lead.effects[both], other.effects[both])
        return np.clip(power * first, -_LARGEST_Z, _LARGEST_Z) - np.clip(second, -_LARGEST_Z, _LARGEST_Z)
    first, second = lead.effects, other.effects
    both = ~np.isnan(first + second)
    if both.sum() < _FEWEST_COMMON_GENES or not first[both].std():
        return None
    return min(1.0, second[both].std() / first[both].std()) * first - second


def _relative_power(
    first: NDArray[np.float64],
    second: NDArray[np.float64],
    first_effects: NDArray[np.float64],
    second_effects: NDArray[np.float64],
) -> float:
    """The factor that takes a gene's expected z-score from the first contrast to the second, at most 1.

    There are two estimates, and the smaller is the safer. The ratio of the z-scores' spread beyond noise
    fails when p-values are optimistic. The ratio of standard errors fails when fold changes are shrunken.
    """
    signal = [max(np.mean(z**2) - 1, 0) for z in (first, second)]
    estimates = [1.0, np.sqrt(signal[1] / signal[0]) if signal[0] else 1.0]
    usable = abs(first * second * first_effects * second_effects) > 0
    if usable.sum() >= _FEWEST_COMMON_GENES:
        errors = (first_effects[usable] / first[usable]) / (second_effects[usable] / second[usable])
        estimates.append(np.median(abs(errors)))
    return float(min(estimates))


def _p_from_gaps(
    gaps: NDArray[np.float64], sets: csr_array, correlations: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Compares the mean gap of a set's genes with that of all genes, allowing for their correlation."""
    known = ~np.isnan(gaps)
    centred = np.where(known, gaps - gaps[known].mean(), 0)
    sizes = np.maximum(sets @ known, 1)
    means = sets @ centred / sizes
    variances = np.maximum(sets @ centred**2 / sizes - means**2, centred[known].var())
    errors = np.sqrt(variances * variance_inflation(correlations, sizes) / sizes)
    return ndtr(-np.divide(means, errors, out=np.full(len(means), -np.inf), where=errors > 1e-9))


def _p_from_lists(
    lead: AlignedList, other: AlignedList, sets: csr_array, way: int, correlations: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Compares a set's share of the genes that only `lead` lists with its share of those only `other` lists.

    With the same changes and less power, `other` lists few genes of its own, and the test then finds nothing.
    A ranked `lead` is cut to the length of `other`, since a longer list reaches weaker changes.
    """
    if way and other.ways and way not in other.ways:
        return np.ones(sets.shape[0])
    (first, ranks), (second, _) = lead.listed, other.listed
    measured = other.in_background[first]
    first, ranks, second = first[measured], ranks[measured], second[lead.in_background[second]]
    if len(first) > len(second) > 0:
        first = first[ranks <= ranks[len(second) - 1]]
    is_shared = other.chosen[first] & (lead.signs[first] * other.signs[first] >= 0)
    only_first, only_second = first[~is_shared], len(second) - is_shared.sum()
    if not len(only_first) or not only_second:
        return np.ones(sets.shape[0])
    # A set's shared genes count for `other`: a noisier list dilutes even the strongest set a little.
    ours, theirs = _counts(sets, lead, only_first, way), _counts(sets, other, second, way)
    inflation = variance_inflation(correlations, ours + theirs)
    # The binomial tail, at the counts that independent genes would be worth.
    chance = len(only_first) / (len(only_first) + only_second)
    return np.where(ours > 0, betainc(np.maximum(ours, 1) / inflation, theirs / inflation + 1, chance), 1.0)


def _counts(sets: csr_array, genes: AlignedList, among: NDArray[np.intp], way: int) -> NDArray[np.float64]:
    counted = np.zeros(genes.width)
    counted[among] = way * genes.signs[among] >= 0
    return sets @ counted
