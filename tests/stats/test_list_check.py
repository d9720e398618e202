from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arise_core.stats.list_check import ListNull, benjamini_hochberg, rank_weights

WHOLE_TABLE = ListNull(np.repeat([1, 2, 3, 4, 5], 70), 3000)


def test_fifths_get_weights_five_to_one():
    assert rank_weights(range(1, 11)).tolist() == [5, 5, 4, 4, 3, 3, 2, 2, 1, 1]


def test_ties_share_a_weight_wherever_they_stand():
    assert rank_weights([9, 1, 1, 1, 1, 5, 6, 7, 8, 10]).tolist() == [1, 4, 4, 4, 4, 3, 3, 2, 2, 1]


def test_a_plain_list_has_equal_weights():
    assert rank_weights([1] * 7).tolist() == [1] * 7


@given(st.lists(st.integers(1, 5), min_size=1, max_size=8), st.integers(0, 5), st.data())
def test_p_values_equal_a_count_of_every_possible_set(weights, unlisted, data):
    everyone = weights + [0] * unlisted
    size = data.draw(st.integers(1, len(everyone)))
    sums = np.array([sum(genes) for genes in combinations(everyone, size)])
    scores = np.unique(sums)
    p = ListNull(weights, len(everyone)).p_values(scores, np.full(len(scores), size))
    assert p == pytest.approx([(sums >= score).mean() for score in scores], rel=1e-10)


@pytest.mark.parametrize(("overlap", "size"), [(1, 10), (12, 200), (90, 200), (180, 200), (260, 500)])
def test_equal_weights_give_the_hypergeometric_test_far_into_the_tail(overlap, size):
    p = ListNull(np.ones(1000), 18000).p_values([overlap], [size])
    assert p[0] == pytest.approx(stats.hypergeom.sf(overlap - 1, 18000, 1000, size), rel=1e-8, abs=0)


def test_the_weighted_tail_matches_exact_integer_arithmetic():
    size, score, per_class, background = 40, 170, 50, 15000
    ways = {(0, 0): 1}
    for weight in range(1, 6):
        grown = {}
        for (genes, total), count in ways.items():
            for more in range(size - genes + 1):
                key = genes + more, total + more * weight
                grown[key] = grown.get(key, 0) + count * comb(per_class, more)
        ways = grown
    rest = background - 5 * per_class
    favourable = sum(n * comb(rest, size - genes) for (genes, total), n in ways.items() if total >= score)
    exact = float(Fraction(favourable, comb(background, size)))
    assert exact < 1e-70
    p = ListNull(np.repeat([1, 2, 3, 4, 5], per_class), background).p_values([score], [size])
    assert p[0] == pytest.approx(exact, rel=1e-8, abs=0)


def test_a_later_larger_set_is_as_exact_as_a_first():
    reused = ListNull([5, 4, 3, 2, 1] * 20, 2000)
    reused.p_values([10], [10])
    fresh = ListNull([5, 4, 3, 2, 1] * 20, 2000)
    assert reused.p_values([90], [80]) == pytest.approx(fresh.p_values([90], [80]), rel=1e-12, abs=0)


@settings(max_examples=25)
@given(st.integers(0, 1500), st.integers(300, 500))
def test_leaving_out_the_rarest_overlaps_changes_no_digit(score, size):
    weights = np.repeat([1, 2, 3, 4, 5], 70)
    alone = ListNull(weights, 3000).p_values([min(score, 1050)], [size])
    # Beside the highest possible score, no overlap can be left out.
    beside = WHOLE_TABLE.p_values([min(score, 1050), 1050], [size, 500])
    assert alone[0] == pytest.approx(beside[0], rel=1e-11, abs=0)


def test_a_p_value_too_small_for_a_float_is_not_zero():
    assert ListNull(np.ones(500), 20000).p_values([500], [500])[0] > 0


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_q_values_match_scipy(p):
    assert benjamini_hochberg(p) == pytest.approx(np.atleast_1d(stats.false_discovery_control(p)))
