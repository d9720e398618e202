"""Is a pathway weaker in one contrast than in another, beyond what their difference in power explains?

The null is that both contrasts measure the same changes, one perhaps with more noise. A pathway that passes
a threshold in one and misses it in the other is then just what is expected, so the two are compared directly.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betainc, ndtr

from arise_core.enrichment.aligned import AlignedList
from arise_core.stats.ranking import variance_inflation

# No single gene counts for more than this many standard deviations of noise.
_LARGEST_Z = 6.0
_FEWEST_COMMON_GENES = 200
# The median size of a standard normal number.
_MEDIAN_NOISE = 0.6745
# One platform can show the same change as twice another's fold change.
_EFFECTS_MAY_DIFFER = 2.0
# The noise of real z-scores can have twice the variance that it should.
_NOISE_MAY_EXCEED = 2.0


class _Gaps(NamedTuple):
    # For each gene. NaN where either contrast lacks it.
    values: NDArray[np.float64]
    # The most variance that noise alone could give them.
    noise: float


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
            p[which] = _p_from_gaps(gaps, way, part, correlations[which])
        else:
            p[which] = _p_from_lists(lead, other, part, way, correlations[which])
    return p


def _gene_gaps(lead: AlignedList, other: AlignedList) -> _Gaps | None:
    """The stronger contrast is scaled down to the weaker one's power, and `other` is taken from `lead`."""
    first, second = lead.z_scores, other.z_scores
    both = ~np.isnan(first + second)
    # One F-test for several contrasts gives them all the same p-values, which then tell nothing apart.
    if both.sum() >= _FEWEST_COMMON_GENES and not np.array_equal(abs(first[both]), abs(second[both])):
        ratio = min(
            _signal_ratio(first[both], second[both]), _EFFECTS_MAY_DIFFER * _precision_ratio(lead, other)
        )
        scales = np.array([min(ratio, 1), min(1 / ratio, 1)])
        first, second = np.clip(scales[:, None] * [first, second], -_LARGEST_Z, _LARGEST_Z)
        return _Gaps(first - second, _NOISE_MAY_EXCEED * float(scales @ scales))
    first, second = lead.effects, other.effects
    both = ~np.isnan(first + second)
    if both.sum() < _FEWEST_COMMON_GENES or not first[both].std():
        return None
    return _Gaps(min(1.0, second[both].std() / first[both].std()) * first - second, np.inf)


def _signal_ratio(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """The second's spread beyond noise, over the first's. The second's noise is estimated generously."""
    noise = np.clip((np.median(abs(second)) / _MEDIAN_NOISE) ** 2, 1, _NOISE_MAY_EXCEED)
    return float(np.sqrt(max(np.mean(second**2) - noise, 1e-6) / max(np.mean(first**2) - 1, 1e-6)))


def _precision_ratio(lead: AlignedList, other: AlignedList) -> float:
    """How much more precise `other`'s fold changes are, by their standard errors. Infinite if unknown.

    It bounds the power of a contrast whose z-scores are spread out by noise that its test did not model.
    """
    ours, theirs = lead.effects * other.z_scores, other.effects * lead.z_scores
    usable = abs(ours * theirs) > 0
    return float(np.median(abs(ours[usable] / theirs[usable]))) if usable.any() else np.inf


def _p_from_gaps(
    gaps: _Gaps, way: int, sets: csr_array, correlations: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Compares the mean gap of a set's genes with that of all genes, allowing for their correlated noise."""
    known = ~np.isnan(gaps.values)
    centred = np.where(known, gaps.values - gaps.values[known].mean(), 0)
    sizes = np.maximum(sets @ known, 1)
    means = sets @ centred / sizes
    variances = np.maximum(sets @ centred**2 / sizes - means**2, centred[known].var())
    shared = np.minimum(variances, gaps.noise) * (variance_inflation(correlations, sizes) - 1)
    errors = np.sqrt((variances + shared) / sizes)
    return ndtr(-np.divide(way * means, errors, out=np.full(len(means), -np.inf), where=errors > 1e-9))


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
