import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

from arise_core.stats.weighted_sum import SumNull

GENES = 600
STRATA = np.arange(GENES) % 2


def heavy_scores():
    """As real gene scores are: a few hold most of the total, and one stratum moves more, and upwards."""
    rng = np.random.default_rng(0)
    return rng.exponential(size=GENES) ** 2 * rng.choice([-1, 1], GENES) * (1 + STRATA) + STRATA


def shuffled_sets(weights, count):
    """The first half of the weights on random genes of one stratum, and the rest on the other's."""
    rng, half = np.random.default_rng(1), len(weights) // 2
    picks = [rng.random((count, GENES // 2), dtype=np.float32).argpartition(half)[:, :half] for _ in range(2)]
    columns = np.hstack([2 * picks[0], 2 * picks[1] + 1])
    return csr_array((np.tile(weights, count), columns.ravel(), np.arange(count + 1) * len(weights)))


@pytest.mark.parametrize(
    "weights",
    [np.ones(6), np.tile([1.0, 1.0, -1.0], 20), np.random.default_rng(2).normal(size=40), np.ones(300)],
    ids=["tiny", "signed", "continuous", "half of all genes"],
)
def test_the_tail_is_that_of_real_shuffles(weights):
    scores, sets = heavy_scores(), shuffled_sets(weights, 20_000)
    sets.resize(20_000, GENES)
    highest = np.argsort(-(sets @ scores))
    for beaten_by in (40, 400):
        z = SumNull(scores, STRATA).z(sets[[highest[beaten_by]]])
        assert 0.6 < stats.norm.sf(z[0]) / (beaten_by / 20_000) < 2.5


def test_one_strong_gene_is_no_more_surprising_than_drawing_it():
    scores = np.random.default_rng(0).normal(size=GENES)
    scores[0] = 200
    five = csr_array((np.ones(5), np.arange(5), [0, 5]), shape=(1, GENES))
    z = SumNull(scores, np.zeros(GENES, dtype=np.intp)).z(five)
    assert stats.norm.sf(z[0]) > 0.3 * 5 / GENES


@pytest.mark.parametrize(("size", "hits"), [(10, 3), (10, 6), (60, 10), (60, 20)])
def test_on_a_plain_list_it_errs_on_the_safe_side_of_the_hypergeometric_test(size, hits):
    listed = (np.arange(GENES) < 30).astype(float)
    members = np.r_[np.arange(hits), 100 + np.arange(size - hits)]
    one = csr_array((np.ones(size), members, [0, size]), shape=(1, GENES))
    z = SumNull(listed, np.zeros(GENES, dtype=np.intp)).z(one)[0]
    exact = stats.norm.isf(stats.hypergeom.sf(hits - 1, GENES, 30, size))
    assert 0.85 * exact < z <= exact


def test_genes_set_aside_count_as_never_measured():
    scores, sets, aside = heavy_scores(), shuffled_sets(np.ones(40), 50), np.arange(GENES) < 200
    sets.resize(50, GENES)
    cut = SumNull(scores[~aside], STRATA[~aside]).z(sets[:, 200:])
    assert SumNull(scores, STRATA, aside).z(sets) == pytest.approx(cut, abs=0.01)


def test_nothing_to_sum_scores_zero():
    sets = csr_array(np.vstack([np.ones(GENES), np.zeros(GENES)]))
    assert SumNull(heavy_scores(), STRATA).z(sets).tolist() == [0, 0]
    assert SumNull(np.zeros(GENES), STRATA).z(sets).tolist() == [0, 0]
    assert SumNull(heavy_scores(), STRATA, np.ones(GENES, dtype=bool)).z(sets).tolist() == [0, 0]
