from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from arise_core import AriseError, read_genes
from arise_core.enrichment.regulators import find_regulators
from arise_core.genesets.network import load_network
from arise_core.genesets.signatures import signature_counts
from arise_core.storage.regulators import SavedRegulators, check_saved, from_saved, to_saved
from tests.regulators import planted


@pytest.fixture(scope="module")
def found():
    return find_regulators(planted.genes(), planted.network())


def called(regulators):
    return [(call.name, regulators.activity(call)) for call in regulators.calls]


def test_the_planted_regulators_are_called_with_their_signs(found):
    assert called(found) == [("STAT1", "activated"), ("MYC", "inhibited")]
    table = found.table.set_index("regulator")
    assert list(found.table.columns[:5]) == ["regulator", "activity", "score", "q", "status"]
    assert list(table.index[:3]) == ["STAT1", "MYC", "TWIN"]
    assert table.loc["TWIN", ["status", "covered_by"]].tolist() == ["covered", "STAT1"]
    assert table.loc["CONTRARY", "status"] == "not_enriched"
    assert "TINY" not in table.index


def test_the_counts_are_those_of_the_gene_list(found):
    stat1, weights = found.named("STAT1"), planted.network().query("source == 'STAT1'")
    on, off = (set(weights["target"][weights["weight"] == sign]) for sign in (1, -1))
    agreeing = on & set(planted.genes().up) | off & set(planted.genes().down)
    assert (stat1.size, stat1.agreeing, stat1.opposing) == (60, len(agreeing), 0)
    assert set(stat1.targets[: stat1.agreeing]) == agreeing
    assert dict(zip(stat1.targets, stat1.weights, strict=True)) == dict(weights[["target", "weight"]].values)
    assert (stat1.gene, stat1.own_log2fc) == ("STAT1", 2.5)


def test_flipping_the_contrast_flips_the_scores(found):
    flipped = find_regulators(read_genes(planted.table(), flip=True), planted.network())
    assert called(flipped) == [("STAT1", "inhibited"), ("MYC", "activated")]
    assert flipped.table["score"].to_numpy() == pytest.approx(-found.table["score"].to_numpy())


def test_the_order_and_scale_of_the_network_do_not_matter(found):
    other = planted.network().sample(frac=1, random_state=0).assign(weight=lambda net: net["weight"] * 1e-3)
    pd.testing.assert_frame_equal(find_regulators(planted.genes(), other).table, found.table)


def test_a_large_parent_that_comes_first_gives_way_to_the_true_regulators():
    edges = planted.network()
    parts = edges.query("source in ('STAT1', 'MYC')")
    parent = parts.assign(source="PARENT", weight=parts["weight"] * np.where(parts["source"] == "MYC", -1, 1))
    parent = parent.groupby(parts["source"]).head(40)
    regulators = find_regulators(read_genes(planted.table(stat1=5, myc=-5)), pd.concat([edges, parent]))
    assert max(regulators.tested, key=lambda row: abs(row.score)).name == "PARENT"
    assert {call.name for call in regulators.calls} == {"STAT1", "MYC"}


@pytest.mark.parametrize("columns", [["log2FoldChange"], ["log2FoldChange", "padj"]])
def test_a_table_with_fewer_columns_gives_the_same_calls(columns):
    genes = read_genes(planted.table()[["gene", *columns]], top=100)
    assert called(find_regulators(genes, planted.network())) == [("STAT1", "activated"), ("MYC", "inhibited")]


def test_a_table_of_hits_alone_keeps_its_signs():
    genes = read_genes(planted.table().query("padj < 0.05"), background=planted.GENES)
    assert called(find_regulators(genes, planted.network())) == [("STAT1", "activated"), ("MYC", "inhibited")]


def test_a_plain_list_gets_an_unsigned_test_and_says_so():
    genes = read_genes(planted.genes().genes, background=planted.GENES)
    regulators = find_regulators(genes, planted.network().query("source != 'CONTRARY'"))
    assert called(regulators) == [("STAT1", None), ("MYC", None)]
    assert set(regulators.table["test"]) == {"unsigned"}
    assert "unsigned" in regulators.warnings[0]


def test_shuffled_tables_seldom_get_a_call():
    network, genes, rng = load_network(planted.network()), planted.genes(), np.random.default_rng(0)
    tables = (genes.table.assign(gene=rng.permutation(planted.GENES)) for _ in range(60))
    assert sum(bool(find_regulators(replace(genes, table=table), network).calls) for table in tables) <= 5


def test_targets_that_change_in_every_experiment_are_not_enough():
    rng = np.random.default_rng(0)
    usual = np.argsort(-signature_counts(planted.GENES))[:350]
    table = planted.table(stat1=0, myc=0).drop(columns=["pvalue", "padj"])
    table.loc[usual, "log2FoldChange"] += 1.5
    regulon = {"source": "USUAL", "target": table["gene"][rng.choice(usual, 80, replace=False)], "weight": 1}
    genes, network = read_genes(table, top=200), pd.concat([planted.network(), pd.DataFrame(regulon)])
    assert find_regulators(genes, network, matched=False).calls[0].name == "USUAL"
    assert find_regulators(genes, network).named("USUAL").status == "not_enriched"


def test_genes_that_failed_their_test_get_lower_scores_and_a_warning(found):
    cautious = find_regulators(replace(planted.genes(), exploratory=True), planted.network())
    assert 0 < cautious.named("STAT1").score < found.named("STAT1").score
    assert "move together" in cautious.warnings[0]
    assert not found.warnings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2}, "alpha must be"),
        ({"min_targets": 0}, "at least 1"),
        ({"min_targets": 500}, "has 500 targets"),
    ],
)
def test_options_that_cannot_work_get_a_message(options, message):
    with pytest.raises(AriseError, match=message):
        find_regulators(planted.genes(), planted.network(), **options)


def test_the_saved_form_gives_the_same_result_and_must_fit_the_genes(found):
    saved = SavedRegulators.model_validate_json(to_saved(found).model_dump_json())
    assert from_saved(saved) == found
    check_saved(saved, planted.GENES)
    with pytest.raises(ValueError, match="STAT1 does not fit"):
        check_saved(saved, planted.GENES[10:])
