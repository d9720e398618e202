import pytest
from scipy import stats

from arise_core import AriseError, analyze
from tests import worlds

RUN = analyze(worlds.planted(), worlds.library(CHILD=range(10, 60)), "simulated")


def test_the_history_ends_at_the_reported_numbers_and_scipy_agrees():
    explanation = RUN.explain("S1")
    row, last = explanation.row, explanation.history.iloc[-1]
    assert explanation.checks == (True, True, True)
    assert (last.p, last.ci_low, last.hits) == pytest.approx((row.p_answers, row.ci_low, row.times_named))
    assert row.p_answers == pytest.approx(
        stats.poisson_binom.sf(last.hits - 1, explanation.history["chance"].to_numpy())
    )
    assert explanation.null[row.times_named :].sum() == pytest.approx(row.p_answers)


def test_shared_genes_by_hand():
    assert RUN.explain("S0").sharing[["pathway", "shared"]].to_numpy().tolist() == [["CHILD", 20]]


def test_a_call_on_few_genes_does_not_survive_losing_them():
    run = analyze(worlds.gene_list(range(8), noise=40, ranked=False), worlds.library())
    without = run.explain("S0").without_strongest
    assert without.loc[1, "q_list"] == pytest.approx(30 * stats.hypergeom.sf(5, 4000, 58, 48))
    assert without["holds"].tolist() == [True] * 3 + [False] * 5


def test_a_pathway_that_was_never_asked_about_is_explained_too():
    explanation = RUN.explain("S20")
    assert explanation.checks == (False, False, False)
    assert len(explanation.genes) == 60
    assert explanation.without_strongest.empty


def test_an_unknown_pathway_is_a_message():
    with pytest.raises(AriseError, match="not tested in this run"):
        RUN.explain("S99")
