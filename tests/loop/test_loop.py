from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from arise_core import AriseError, analyze, read_genes, start
from arise_core.errors import OracleError
from arise_core.loop.bandit import losses
from arise_core.oracles.protocol import Answer, Named
from arise_core.oracles.simulated import Simulation
from arise_core.paths import ASSETS
from arise_core.settings import make_settings
from tests import worlds
from tests.worlds import Scripted, with_status

PLANTED = {"S0", "S1", "S2"}
BIASED = Simulation(favourites=("S10", "S11", "S12"))


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("lncap_androgen", ["ANDROGEN_RESPONSE"]),
        ("flu_69h_vs_0h", ["INTERFERON_ALPHA_RESPONSE", "INTERFERON_GAMMA_RESPONSE"]),
        ("tcga_brca_tumour_vs_normal", ["E2F_TARGETS"]),
    ],
)
def test_the_examples_call_their_biology(example, expected):
    results = analyze(read_genes(ASSETS / "examples" / f"{example}.csv.gz")).results.set_index("pathway")
    for pathway in expected:
        assert results.loc[f"HALLMARK_{pathway}", ["status", "direction"]].tolist() == ["enriched", "up"]


@pytest.mark.parametrize("oracle", ["offline", "simulated", BIASED])
@pytest.mark.parametrize("options", [{}, {"batch_size": 8}, {"similarity": "closed"}, {"policy": "uniform"}])
def test_exactly_the_planted_pathways_are_called_with_their_directions(oracle, options):
    results = analyze(worlds.planted(), worlds.library(), oracle, **options).results
    calls = results[results["status"] == "enriched"]
    assert dict(zip(calls["pathway"], calls["direction"], strict=True)) == {
        "S0": "up",
        "S1": "up",
        "S2": "down",
    }
    assert calls.index.tolist() == [0, 1, 2]


def test_a_plain_list_gets_the_hypergeometric_test_and_its_order():
    results = analyze(worlds.planted(ranked=False), worlds.library()).results
    expected = stats.hypergeom.sf(results["overlap"] - 1, 4000, 60, 180)
    assert results["p_list"].tolist() == pytest.approx(expected, rel=1e-9, abs=0)
    assert results["q_list"].tolist() == pytest.approx(
        stats.false_discovery_control(expected), rel=1e-9, abs=0
    )
    assert results.loc[0, ["pathway", "overlap", "direction"]].tolist() == ["S0", 30, "none"]
    assert results.loc[0, "fold_enrichment"] == pytest.approx(30 / (60 * 180 / 4000))


def test_the_best_side_pays_for_all_three():
    genes = worlds.gene_list(range(12), range(2000, 2030))
    tied = replace(genes, table=genes.table.assign(rank=np.where(genes.table["chosen"], 1, 2)))
    p = analyze(tied, worlds.library()).results.loc[0, "p_list"]
    assert p == pytest.approx(3 * stats.hypergeom.sf(11, 4000, 60, 12), rel=1e-9, abs=0)


def test_only_genes_that_failed_their_test_pay_for_coexpression():
    def p(**fields):
        return analyze(worlds.planted(**fields), worlds.library()).results.loc[0, "p_list"]

    assert p(p=0.2, exploratory=True) > 1e3 * p(p=0.2)
    assert p(exploratory=True) == p(p=0.2)


@pytest.mark.parametrize("oracle", ["offline", BIASED])
def test_random_lists_are_rarely_called(oracle):
    library = worlds.library()
    runs = [analyze(worlds.random_genes(seed), library, oracle, seed=seed) for seed in range(150)]
    assert np.mean([len(run.tally.having("enriched")) > 0 for run in runs]) <= 0.065


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(0, 20), st.sampled_from([1, 6]), st.booleans())
def test_every_status_agrees_with_its_numbers(seed, members, batch_size, extend):
    genes = worlds.gene_list([*range(members), *range(60, 70)], range(300, 306), noise=60, seed=seed)
    library = worlds.library(TWIN=range(5, 75))
    run = analyze(genes, library, BIASED, seed=seed, batch_size=batch_size, extend_sets=extend)
    results = run.results.set_index("pathway")
    calls = results[results["status"] == "enriched"]
    assert ((calls["p_answers"] < 0.05) & (calls["ci_low"] > calls["base_rate"])).all()
    assert ((results["q_list"] <= 0.05) == (results["status"] != "not_enriched")).all()
    assert results["reason"].str.len().min() > 20
    assert "open" not in set(results["status"])
    for row in results[results["status"] == "covered"].itertuples():
        assert set(row.genes) & set(calls.loc[row.covered_by, "genes"])


def test_the_same_seed_gives_the_same_run_and_another_does_not():
    def rounds(seed):
        return analyze(worlds.planted(), worlds.library(), "simulated", seed=seed).rounds

    assert rounds(4) == rounds(4) != rounds(5)


def test_stepping_and_looking_back_give_the_same_results():
    loop = start(worlds.planted(), worlds.library(), "simulated")
    seen = [loop.run.results]
    while loop.step():
        seen.append(loop.run.results)
    assert len(seen) == len(loop.run.rounds) + 1 > 5
    assert all(loop.run.at(number).results.equals(results) for number, results in enumerate(seen))


def test_parents_and_children_fold_into_the_planted_set():
    run = analyze(
        worlds.planted(), worlds.library(CHILD=range(10, 60), PARENT=[*range(60), *range(900, 1000)])
    )
    assert with_status(run) == PLANTED
    assert run.results.set_index("pathway").loc[["CHILD", "PARENT"], "covered_by"].tolist() == ["S0", "S0"]


def test_an_overlapping_set_with_evidence_of_its_own_keeps_its_call():
    genes = worlds.gene_list([*range(45), *range(1900, 1915)], noise=100)
    assert with_status(analyze(genes, worlds.library(TWIN=[*range(20), *range(1900, 1920)]))) == {
        "S0",
        "TWIN",
    }


@pytest.mark.parametrize(("patient_below", "plays"), [(0, 5), (1e-3, 10)])
def test_a_silent_oracle_leaves_pathways_unconfirmed(patient_below, plays):
    silent = Scripted(lambda query: Answer())
    run = analyze(worlds.planted(), worlds.library(), silent, patient_below=patient_below)
    assert with_status(run, "unconfirmed") == PLANTED
    assert run.results["plays"].head(3).tolist() == [plays] * 3


def test_failed_rounds_are_no_evidence_of_absence():
    run = analyze(worlds.planted(), worlds.library(), Scripted(lambda query: Answer(failure="refused")))
    assert with_status(run, "open") == PLANTED
    assert run.results["trials"].max() == 0
    assert any("no usable answer" in warning for warning in run.warnings)


def test_the_budget_leaves_pathways_open():
    run = analyze(worlds.planted(), worlds.library(), rounds=1)
    assert (len(run.rounds), run.stop_reason) == (1, "budget")
    assert with_status(run, "open")


def test_an_answer_given_to_every_list_is_not_a_call():
    always = Answer(named=(Named(pathway="S0"), Named(pathway="not in the library")))
    run = analyze(worlds.planted(), worlds.library(), Scripted(lambda query: always))
    assert not with_status(run)
    assert run.results.set_index("pathway").loc["S0", "base_rate"] > 0.6
    assert run.habits.favourites == {"S0": run.habits.decoys}
    assert any("no better" in warning for warning in run.warnings)


def test_a_model_that_always_answers_is_warned_about_only_when_it_guesses():
    rng = np.random.default_rng(0)
    guessing = Scripted(
        lambda query: Answer(named=tuple(Named(pathway=f"S{n}") for n in rng.choice(30, 3, replace=False)))
    )
    apt = Simulation(favourites=("S10",), favourite_rate=1)
    genes = worlds.gene_list([60 * pathway + gene for pathway in range(6) for gene in range(25)], noise=100)
    for oracle, warned in [(guessing, True), (apt, False)]:
        run = analyze(genes, worlds.library(), oracle)
        assert run.habits.decoys_answered == run.habits.decoys >= 4
        assert any("no better" in warning for warning in run.warnings) == warned


def test_one_lucky_decoy_costs_no_call():
    loop = start(worlds.planted(), worlds.library(), "simulated")
    forward, lucky = loop.oracle.forward, [Answer(named=(Named(pathway="S2"),))]
    loop.oracle.forward = lambda queries, stop: lucky if queries[0].key == "0/1" else forward(queries, stop)
    run = loop.finish()
    assert run.habits.decoys_answered >= 1
    assert with_status(run) == PLANTED
    assert run.results["base_rate"].max() < 0.01


def test_guessing_from_a_shortlist_is_expected_to_name_the_querys_own_pathway():
    extra = {f"X{number}": range(2000 + 6 * number, 2012 + 6 * number) for number in range(300)}
    rng = np.random.default_rng(0)

    def guess(query):
        return Answer(
            named=tuple(Named(pathway=query.choices[n].id) for n in rng.choice(16, 5, replace=False))
        )

    run = analyze(worlds.planted(), worlds.library(**extra), Scripted(guess))
    history = run.explain("S0").history.set_index("round")
    own = [played.number for played in run.rounds if played.arm == "S0" and played.number in history.index]
    assert history.loc[own, "chance"].min() > 0.12


def test_a_model_can_confirm_a_pathway_that_is_a_quarter_of_a_small_panel():
    genes = worlds.gene_list(range(60), noise=30)
    on_panel = genes.table["chosen"] | genes.table["gene"].isin(worlds.GENES[:570])
    panel = replace(genes, table=genes.table[on_panel].reset_index(drop=True))
    assert "S0" in with_status(analyze(panel, worlds.library(S0=range(150)), "simulated"))


def test_a_pause_loses_nothing_and_asks_nothing_twice():
    expected = analyze(worlds.planted(), worlds.library(), "simulated", batch_size=5)
    loop = start(worlds.planted(), worlds.library(), "simulated", batch_size=5)
    asked, forward, calls = [], loop.oracle.forward, iter(range(1000))

    def unreliable(queries, stop):
        if next(calls) % 2:
            raise OracleError("busy")
        asked.extend(query.key for query in queries)
        return forward(queries, stop)

    loop.oracle.forward = unreliable
    pauses = 0
    while not loop.finished:
        try:
            loop.step()
        except OracleError:
            pauses += 1
    assert pauses > 1
    assert loop.run.rounds == expected.rounds
    assert len(asked) == len(set(asked))


def test_answers_move_the_graph():
    def edge(**options):
        return analyze(worlds.planted(), worlds.library(), **options).graph.edge_chances([0, 1])[0, 1]

    assert edge(online_updates=False) == pytest.approx(0.01)
    assert edge() > 0.05


def test_the_loss_by_hand():
    named, confidence, relevance = (
        np.array([True, False, False]),
        np.array([0.8, 0, 0]),
        np.array([1, 1, 0.0]),
    )
    assert losses(named, confidence, relevance, make_settings()) == pytest.approx([0.1, 0.625, 0.5])
    assert losses(named, confidence, relevance, make_settings("paper")) == pytest.approx([0.8, 0.5, 0])


def test_as_published_a_favourite_answer_is_called_on_a_random_list_under_a_warning():
    run = analyze(worlds.random_genes(1), worlds.library(), BIASED, method="paper")
    assert with_status(run) & set(BIASED.favourites)
    assert any("as published" in warning for warning in run.warnings)
    assert not with_status(analyze(worlds.random_genes(1), worlds.library(), BIASED))


class TestExtendingSets:
    KNOWING = Simulation(knowledge={gene_set.id: gene_set.genes for gene_set in worlds.library().sets})

    def test_names_alone_are_called_from_the_oracles_genes(self):
        names = [f"S{number}" for number in range(30)] + ["unheard of"]
        run = analyze(worlds.planted(), None, self.KNOWING, hypotheses=names)
        assert with_status(run) == PLANTED
        assert with_status(run, "untested") == {"unheard of"}
        assert set(run.explain("S0").genes["source"]) == {"oracle"}
        assert (run.results["q_library"] == 1).all()

    def test_a_pathway_whose_listed_genes_the_library_lacks_is_found(self):
        library = worlds.library(S0=range(40, 60))
        assert "S0" not in with_status(analyze(worlds.planted(), library))
        run = analyze(worlds.planted(), library, self.KNOWING)
        assert with_status(run) == PLANTED
        assert "oracle supplied" in run.results.set_index("pathway").loc["S0", "versus_classical"]

    def test_genes_cited_in_answers_never_enter_the_list_test(self):
        def parrot(query):
            return Answer(named=(Named(pathway="idea", genes=query.genes),))

        oracle = Scripted(parrot, lambda pathway: worlds.GENES[900:950], extends_sets=True)
        [row] = analyze(worlds.planted(), None, oracle, hypotheses=["idea"]).results.itertuples()
        assert (row.status, row.overlap, row.p_list) == ("not_enriched", 0, 1)

    def test_the_choice_between_two_sets_doubles_p(self):
        plain = analyze(worlds.planted(), worlds.library()).results
        oracle = Scripted(lambda query: Answer(), extends_sets=True)
        run = analyze(worlds.planted(), worlds.library(), oracle)
        assert run.results.loc[0, "p_list"] == 2 * plain.loc[0, "p_list"]
        assert sum(played.kind == "untilted" for played in run.rounds) == 8

    def test_the_offline_oracle_says_that_it_cannot_test_a_name(self):
        with pytest.raises(AriseError, match="Choose a language model"):
            analyze(worlds.planted(), worlds.library(), hypotheses=["ferroptosis"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oracle": "gpt"}, "no oracle called"),
        ({"rounds": 0}, "rounds"),
        ({"sede": 1}, "sede"),
        ({"method": "best"}, "method"),
        ({"min_set_size": 100}, "No set of"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(AriseError, match=message):
        analyze(worlds.planted(), worlds.library(), **options)


def test_crossed_set_sizes_are_refused_by_name():
    with pytest.raises(AriseError, match=r"smallest set size \(50\) is above the largest \(20\)"):
        analyze(worlds.random_genes(1), worlds.library(), min_set_size=50, max_set_size=20)
