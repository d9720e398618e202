from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.matched_null import MatchedNull


def p_value(counts, members, score):
    return MatchedNull(np.array(counts)).p_values(np.array([score]), np.array([members]))[0]


@settings(max_examples=60)
@given(st.lists(st.lists(st.integers(0, 7), max_size=6), min_size=1, max_size=3).filter(any), st.data())
def test_p_values_equal_a_count_of_every_possible_set(strata, data):
    members = [data.draw(st.integers(0, len(weights))) for weights in strata]
    draws = [
        list(map(sum, combinations(weights, size))) for weights, size in zip(strata, members, strict=True)
    ]
    sums = np.array(list(map(sum, product(*draws))))
    null = MatchedNull(
        np.array([np.bincount(np.array(weights, dtype=int), minlength=8) for weights in strata])
    )
    scores, sets = np.unique(sums), np.tile(members, (len(np.unique(sums)), 1))
    expected = np.array([(sums >= score).mean() for score in scores])
    assert null.p_values(scores, sets) == pytest.approx(expected, rel=1e-10)
    assert [null.p_values(scores[[n]], sets[:1])[0] for n in range(len(scores))] == pytest.approx(
        expected, rel=1e-10
    )
    assert null.tails(sets[0], int(scores[-1]) + 1)[[*scores, -1]] == pytest.approx([*expected, 0], abs=1e-12)
    assert (null.log_bounds(scores, sets)[expected < 0.5] >= np.log(expected[expected < 0.5]) - 1e-9).all()


@pytest.mark.parametrize(("overlap", "size"), [(1, 10), (12, 200), (90, 200), (180, 200), (260, 500)])
def test_equal_weights_give_the_hypergeometric_test_far_into_the_tail(overlap, size):
    expected = stats.hypergeom.sf(overlap - 1, 18000, 1000, size)
    assert p_value([[17000, 1000]], [size], overlap) == pytest.approx(expected, rel=1e-8, abs=0)


def test_the_matched_weighted_tail_equals_integer_arithmetic_far_out():
    counts, members = (
        [[9000, 30, 20, 9, 4, 2, 1, 1], [3000, 60, 30, 16, 8, 4, 2, 2], [700, 9, 0, 3, 0, 1, 0, 0]],
        [25, 30, 6],
    )
    total = Counter({0: 1})
    for stratum, size in zip(counts, members, strict=True):
        ways = Counter({(0, score): count for score, count in total.items()})
        for weight, genes in enumerate(stratum):
            grown = Counter()
            for (drawn, score), count in ways.items():
                for more in range(min(size - drawn, genes) + 1):
                    grown[drawn + more, score + more * weight] += count * comb(genes, more)
            ways = grown
        total = Counter({score: count for (drawn, score), count in ways.items() if drawn == size})
    for score in (3, 40, 120, 200):
        exact = float(
            Fraction(sum(count for reached, count in total.items() if reached >= score), total.total())
        )
        assert p_value(counts, members, score) == pytest.approx(exact, rel=1e-8, abs=0)
    assert 0 < exact < 1e-120


def test_a_p_value_too_small_for_a_float_is_not_zero():
    assert p_value([[19500, 500]], [500], 500) > 0


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_q_values_match_scipy(p):
    assert benjamini_hochberg(p) == pytest.approx(np.atleast_1d(stats.false_discovery_control(p)))
