import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arise_core.stats.interval import clopper_pearson, exact_thinned_hits, thinned_hits


@given(st.integers(1, 300), st.data())
def test_bounds_match_scipy(trials, data):
    hits = data.draw(st.integers(0, trials))
    exact = stats.binomtest(hits, trials).proportion_ci(method="exact")
    assert clopper_pearson(hits, hits, trials) == pytest.approx((exact.low, exact.high), abs=1e-9)


def test_no_trials_say_nothing():
    assert clopper_pearson(0, 0, 0) == (0, 1)


def test_certain_hits_are_not_thinned():
    assert thinned_hits([1.0] * 6, np.random.default_rng(0)) == (6, 6)


@given(st.lists(st.floats(0.05, 0.99), min_size=1, max_size=15))
def test_the_draws_find_the_exact_quantiles(confidences):
    fewest, most = thinned_hits(confidences, np.random.default_rng(0))
    exact = stats.poisson_binom(confidences)
    assert exact.ppf(0.015) <= fewest <= exact.ppf(0.035)
    assert exact.ppf(0.965) <= most <= exact.ppf(0.985)


def test_doubtful_hits_widen_the_interval_downward():
    exact = stats.binomtest(8, 20).proportion_ci(method="exact")
    sure, doubtful = (
        clopper_pearson(*thinned_hits([confidence] * 8, np.random.default_rng(0)), 20)
        for confidence in (1.0, 0.6)
    )
    assert sure == pytest.approx((exact.low, exact.high))
    assert doubtful[0] < exact.low / 4


def test_drawing_stops_early_unless_a_quantile_is_in_doubt():
    class Counting:
        draws = 0
        rng = np.random.default_rng(0)

        def random(self, shape):
            self.draws += shape[0]
            return self.rng.random(shape)

    clear, doubtful = Counting(), Counting()
    thinned_hits([0.5], clear)
    thinned_hits([0.975], doubtful)
    assert doubtful.draws >= 8 * clear.draws


@given(st.lists(st.floats(0.01, 0.99), min_size=1, max_size=12))
def test_the_exact_thinning_is_the_poisson_binomial_quantiles(confidences):
    assert exact_thinned_hits(confidences) == tuple(stats.poisson_binom.ppf([0.025, 0.975], confidences))
