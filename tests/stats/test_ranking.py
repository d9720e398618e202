from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from arise_core.genesets.coexpression import correlations
from arise_core.genesets.family import stack_rows
from arise_core.stats.ranking import (
    halving_weights,
    inflate,
    rank_weights,
    ranking_scores,
    variance_inflation,
)


def test_scores_over_every_possible_set_have_mean_zero_and_unit_variance():
    sets = stack_rows([np.array(genes) for genes in combinations(range(9), 3)], 9)
    scores = ranking_scores([1, 2, 2, 4, 5, 6, 7, 8, 9], sets)
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1))
    assert scores.argmax() == 0


def test_discounted_scores_have_mean_zero_and_unit_variance_over_every_ranking():
    sets = stack_rows([np.array(genes) for genes in ([0, 1, 2], [1, 2, 3, 4], [2, 5])], 6)
    scores = np.array([ranking_scores(ranks, sets, 0.5) for ranks in permutations(range(1, 7))])
    assert scores.mean(axis=0) == pytest.approx([0, 0, 0], abs=1e-9)
    assert scores.std(axis=0) == pytest.approx([1, 1, 1])


def test_a_leading_gene_counts_more_for_the_set_that_alone_has_it():
    sets = stack_rows([np.array(genes) for genes in ([0, 2], [1, 3], [1, 4], [1, 5])], 8)
    ranks = [1, 1, 3, 3, 3, 3, 3, 3]
    alone, shared, *_ = ranking_scores(ranks, sets)
    assert alone == pytest.approx(shared)
    alone, shared, *_ = ranking_scores(ranks, sets, 0.25)
    assert alone > shared + 0.1


def test_inflation_restores_the_error_rate_of_correlated_genes():
    rng = np.random.default_rng(0)
    genes = np.sqrt(0.1) * rng.normal(size=(20000, 1)) + np.sqrt(0.9) * rng.normal(size=(20000, 30))
    p = stats.norm.sf(genes.sum(axis=1) / np.sqrt(30))
    assert (p < 0.05).mean() > 0.15
    assert (inflate(p, variance_inflation(0.1, 30)) < 0.05).mean() == pytest.approx(0.05, abs=0.005)


def test_genes_that_enter_signatures_together_are_found_to_be_correlated():
    rng = np.random.default_rng(0)
    signatures = [rng.choice(np.arange(50, 5000), 100, replace=False) for _ in range(500)]
    signatures[:25] = [np.concatenate([np.arange(40), genes[:60]]) for genes in signatures[:25]]
    sets = stack_rows([np.arange(50), np.arange(100, 150)], 5000)
    together, apart = correlations(sets, stack_rows(signatures, 5000).T.tocsr())
    assert together > 0.5
    assert apart < 0.01


def test_fifths_get_weights_five_to_one():
    assert rank_weights(range(1, 11)).tolist() == [5, 5, 4, 4, 3, 3, 2, 2, 1, 1]


def test_each_halving_of_the_rank_adds_one_up_to_eight():
    assert halving_weights(range(8)).tolist() == [5, 4, 3, 3, 2, 2, 2, 2]
    assert np.bincount(halving_weights(range(1024))).tolist() == [0, 0, 512, 256, 128, 64, 32, 16, 16]


def test_ties_share_a_weight_wherever_they_stand():
    assert rank_weights([9, 1, 1, 1, 1, 5, 6, 7, 8, 10]).tolist() == [1, 4, 4, 4, 4, 3, 3, 2, 2, 1]
    assert halving_weights([9, 1, 1, 1, 1, 5, 6, 7, 8, 10]).tolist() == [2, 4, 4, 4, 4, 3, 2, 2, 2, 2]


@pytest.mark.parametrize("weigh", [rank_weights, halving_weights])
def test_a_plain_list_has_equal_weights(weigh):
    assert weigh([1] * 7).tolist() == [1] * 7
