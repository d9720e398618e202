import random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arise_core import analyze
from arise_core.genes.identifiers import protein_coding
from arise_core.oracles.simulated import Simulation
from tests import worlds
from tests.planted_list import planted_genes

RUN = analyze(worlds.planted(), worlds.library(CHILD=range(10, 60)))


def test_the_unexplained_genes_are_those_in_no_call_strongest_first():
    listed = worlds.planted().genes
    noise = [gene for gene in listed if int(gene[1:]) >= 2000]
    assert RUN.unexplained["gene"].tolist() == noise
    assert (RUN.explained.genes, RUN.explained.of) == (80, 180)
    assert RUN.explained.strongest.genes == len(set(listed[:100]) - set(noise))
    growth = RUN.explained_by_round
    assert growth == [RUN.at(number + 1).explained.share for number in range(len(RUN.rounds))]
    assert growth[0] < growth[-1] == 80 / 180


def test_editing_the_results_changes_nothing_else():
    before = RUN.results
    for edited in (RUN.results, RUN.calls):
        edited.loc[0, "genes"].clear()
        edited["status"] = "edited"
    RUN.explain("S0").row["genes"].clear()
    pd.testing.assert_frame_equal(RUN.results, before)
    assert RUN.explain("S0").row["status"] == "enriched"
    assert len(RUN.explain("S0").row["genes"]) == 30


def test_several_libraries_are_one_family_with_one_correction():
    run = analyze(["TP53", *planted_genes()], ["hallmark", "wikipathways", {"Mine": planted_genes()[:40]}])
    results = run.results
    assert set(results["library"]) == {"hallmark", "wikipathways", "custom"}
    assert results["q_list"].tolist() == pytest.approx(
        stats.false_discovery_control(results["p_list"]), rel=1e-9, abs=0
    )
    assert "" not in run.unexplained["name"].tolist()


def test_own_sets_that_the_size_limits_leave_out_are_named():
    genes = planted_genes()
    run = analyze(genes, {"Big enough": genes[:40], "Tiny": genes[:3]})
    assert any("fewer than 10 genes in the background: Tiny." in warning for warning in run.warnings)


def test_q_library_is_the_same_with_any_oracle():
    library = worlds.library(**{f"SMALL{n}": range(2000 + 5 * n, 2005 + 5 * n) for n in range(70)})
    knowing = Simulation(knowledge={"S0": tuple(worlds.GENES[:70])})
    offline, model = (
        analyze(worlds.planted(), library, oracle).results.set_index("pathway")
        for oracle in ("offline", knowing)
    )
    assert len(model) == len(offline) + 70
    assert (
        model.loc[offline.index, "q_library"].tolist()
        == offline["q_library"].tolist()
        == offline["q_list"].tolist()
    )


def test_a_call_that_rests_on_one_gene_family_says_so():
    histones = [gene for gene in protein_coding() if gene.startswith(("H2AC", "H2BC", "H4C"))][:30]
    calls = analyze([*histones, *random.Random(0).sample(protein_coding(), 150)], "reactome").calls
    assert "histone" in calls.iloc[0]["note"]
    assert calls.iloc[0]["note"] in calls.iloc[0]["reason"]
    assert set(analyze(planted_genes()).calls["note"]) == {""}


def test_a_pathway_that_fails_names_what_stood_in_its_way():
    def cause(members, **fields):
        genes = worlds.gene_list(range(members), noise=150, ranked=False, **fields)
        return analyze(genes, worlds.library()).explain("S0").row["cause"]

    assert [cause(2), cause(6), cause(9, p=0.2, exploratory=True)] == [
        "chance",
        "many_tests",
        "coexpression",
    ]
    assert cause(9) == "backed"


def test_the_enrichment_score_is_the_largest_swing_of_a_walk_down_the_ranking():
    for pathway in ("S0", "S2", "S20"):
        explanation = RUN.explain(pathway)
        walk = explanation.running_sum
        total, others, position, path = walk.loc[walk["member"], "score"].abs().sum(), 3940, 0.0, []
        for score, member in zip(walk["score"], walk["member"], strict=True):
            position += abs(score) / total if member else -1 / others
            path.append(position)
        assert walk["sum"].tolist() == pytest.approx(path, abs=1e-9)
        assert explanation.row["enrichment_score"] == pytest.approx(max(path, key=abs))
    assert RUN.explain("S0").row["enrichment_score"] > 0.5 > -0.5 > RUN.explain("S2").row["enrichment_score"]
    assert np.isnan(analyze(worlds.planted(ranked=False), worlds.library()).results["enrichment_score"]).all()


def test_a_covered_pathway_names_the_calls_that_take_its_genes():
    explanation = RUN.explain("CHILD")
    assert explanation.taken_by[["pathway", "shared"]].to_numpy().tolist() == [["S0", 20]]
    chances, observed, _ = explanation.list_null
    assert 3 * chances[observed:].sum() == pytest.approx(explanation.row["p_list"], rel=1e-6, abs=0)
