from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arise_core.stats.poisson_binomial import distribution, running_tail, tail


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_tail_and_distribution_equal_a_sum_over_every_outcome(chances):
    exact = np.zeros(len(chances) + 2)
    for outcome in product([0, 1], repeat=len(chances)):
        exact[sum(outcome)] += prod(p if hit else 1 - p for p, hit in zip(chances, outcome, strict=True))
    assert distribution(chances) == pytest.approx(exact[:-1], abs=1e-12)
    for hits in range(len(exact)):
        assert tail(chances, hits) == pytest.approx(exact[hits:].sum(), abs=1e-10)


def test_the_far_tail_matches_the_binomial():
    assert tail([0.001] * 300, 90) == pytest.approx(stats.binom.sf(89, 300, 0.001), rel=1e-9, abs=0)


def test_the_far_tail_with_unequal_chances_matches_scipy():
    chances = np.random.default_rng(0).uniform(0.001, 0.05, 120)
    assert tail(chances, 70) == pytest.approx(stats.poisson_binom.cdf(50, 1 - chances), rel=1e-8, abs=0)


def test_the_running_tail_by_hand():
    assert running_tail([0.5, 0.2, 0.1], 2) == pytest.approx([0, 0.1, 0.15])
