from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arise_core.loop.mapping import MEMBER_COUNT, Mapping
from arise_core.loop.similarity import closed_world, open_world

ALL = np.arange(3)


def example(genes=8):
    mapping = Mapping([np.array([0, 1, 2]), np.array([2, 3]), np.array([], dtype=np.intp)], genes)
    mapping.add(1, np.array([3, 5]), [4.0, 2.0])
    return mapping


def alphas(mapping):
    return mapping.counts(ALL).toarray() + mapping.floor(ALL)[:, None]


def test_counts_add_to_membership():
    assert example().counts(ALL).toarray()[1].tolist() == [0, 0, MEMBER_COUNT, MEMBER_COUNT + 4, 0, 2, 0, 0]


@given(st.sets(st.integers(0, 7), min_size=1))
def test_the_likelihood_is_one_ordering_of_scipys_dirichlet_multinomial(query):
    counts = np.isin(np.arange(8), list(query)).astype(int)
    orderings = len(list(permutations(query)))
    exact = [stats.dirichlet_multinomial.pmf(counts, a, len(query)) / orderings for a in alphas(example())]
    genes = np.array(list(query))
    assert np.exp(example().log_likelihood(genes, ALL)) == pytest.approx(exact)
    assert example().posterior(genes, ALL) == pytest.approx(exact / np.sum(exact))


def test_presence_is_bayes_rule_against_an_even_background():
    alpha = alphas(example())[0]
    likelihood = alpha[0] * alpha[1] / (alpha.sum() * (alpha.sum() + 1))
    expected = 0.1 * likelihood / (0.1 * likelihood + 0.9 / 64)
    assert example().presence(np.array([0, 1]), np.full(3, 0.1))[0] == pytest.approx(expected)


def test_closed_world_matches_scipys_divergence():
    rows = alphas(example())
    expected = [[np.exp(-4 * stats.entropy(i, j)) for j in rows] for i in rows]
    assert closed_world(example(), ALL, 4) == pytest.approx(np.array(expected))


def test_open_world_is_the_mean_gain_over_every_possible_draw():
    rows = alphas(example())
    rows /= rows.sum(axis=1, keepdims=True)
    expected = np.zeros((3, 3))
    for draw in np.ndindex(8, 8, 8):
        expected += np.outer(rows[:, draw].prod(axis=1), rows[:, list(set(draw))].sum(axis=1))
    assert open_world(example(), ALL, 3) == pytest.approx(expected)
