"""The list, its order and its background."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import protein_coding
from arise_core.inputs import inspect_source, read_genes
from arise_core.inputs.examples import EXAMPLES
from tests.inputs.planted import (
    DOWN,
    GENES,
    UP,
    assert_planted,
    csv,
    deseq2,
    noted,
    renamed,
    rows_of,
    text,
    xlsx,
)


def with_rows(*rows):
    columns = ["gene", "log2FoldChange", "stat", "pvalue", "padj"]
    return pd.concat([pd.DataFrame(rows, columns=columns), deseq2()[columns]], ignore_index=True)


def test_order_is_p_then_statistic_then_finite_change():
    table = with_rows(
        ("EGFR", np.inf, 40, 0, 0),
        ("MYC", 1, 40, 0, 0),
        ("KRAS", -2, -40, 0, 0),
        ("BRAF", 2, 40, 0, 0),
        ("TP53", 0.5, 50, 0, 0),
    )
    top = read_genes(table).table.head(6)
    assert top["gene"].iloc[[0, 3, 4, 5]].tolist() == ["TP53", "MYC", "EGFR", GENES[0]]
    assert top["rank"].tolist() == [1, 2, 2, 4, 5, 6]


def test_row_order_does_not_matter_even_among_ties():
    table = deseq2().assign(pvalue=lambda t: t["pvalue"].clip(1e-5), log2FoldChange=1.0).drop(columns="stat")
    assert read_genes(table, top=12).genes == read_genes(table.iloc[::-1], top=12).genes


def test_thresholds():
    table = deseq2().set_index("gene")
    large = [gene for gene in GENES[:30] if abs(table.loc[gene, "log2FoldChange"]) >= 3]
    assert read_genes(table, min_lfc=3).genes == large
    assert read_genes(table, padj=1e-15).genes == [gene for gene in GENES if table.loc[gene, "padj"] < 1e-15]
    down = read_genes(table, direction="down")
    assert (down.genes, len(down.background), down.significant_rows) == (DOWN, 300, 30)


def test_the_cap_is_for_each_side_and_can_be_lifted():
    capped = read_genes(deseq2(), max_genes=12)
    assert (capped.up, capped.down) == (UP[:12], DOWN)
    assert noted(capped, "20 genes up pass, and the strongest 12 were kept")
    assert_planted(read_genes(deseq2(), max_genes=0))


def test_too_few_genes_never_fall_back_silently():
    table = deseq2().assign(padj=lambda t: np.where(t["gene"].isin(GENES[:9]), 0.01, 0.5))
    with pytest.raises(ChoiceNeeded, match=r"Only 9 genes are significant.*--top"):
        read_genes(table)
    assert not read_genes(table, top=9).exploratory
    genes = read_genes(table, top=25)
    assert genes.exploratory
    assert genes.genes == GENES[:25]


def test_untested_rows_stay_out_of_the_background():
    table = deseq2()
    table.loc[table["gene"].isin(GENES[200:]), "padj"] = np.nan
    genes = read_genes(csv(table, na_rep="NA"))
    assert (set(genes.background), genes.rows) == (set(GENES[:200]), 300)


def test_duplicates_keep_their_strongest_row():
    genes = read_genes(
        with_rows(("TP53", 1, 5, 1e-6, 1e-5), ("TP53", -3, -20, 1e-80, 1e-78), ("TP53", 0, 0, 1, 1))
    )
    assert genes.down[0] == "TP53"
    assert genes.background.count("TP53") == 1
    assert noted(genes, "conflict in direction for 1 gene: TP53")


def test_an_alias_does_not_displace_the_gene_s_own_row():
    assert (
        "TP53" not in read_genes(with_rows(("p53", 3, 20, 1e-80, 1e-78), ("TP53", 0.1, 0.1, 0.9, 0.9))).genes
    )


def test_a_table_of_hits_only():
    hits = deseq2().query("padj < 0.05")
    genes = read_genes(hits)
    assert_planted(genes, background=len(protein_coding()))
    assert noted(genes, "hits only")
    raw = read_genes(hits.drop(columns="padj"))
    assert raw.exploratory
    assert raw.table["padj"].isna().all()
    assert read_genes(hits[["gene", "log2FoldChange"]]).chosen.shape[0] == 30


def test_a_ranking_gives_a_tenth_each_way_with_infinite_scores_first():
    scores = deseq2().set_index("gene")["stat"]
    scores[[GENES[-1], GENES[-2], GENES[-3]]] = [np.inf, -np.inf, np.nan]
    for source in [text(scores.to_csv(sep="\t", header=False), "a.rnk"), scores, scores.to_dict()]:
        genes = read_genes(source)
        assert genes.up == scores.nlargest(29).index.tolist()
        assert genes.down == scores.nsmallest(29).index.tolist()
        assert (genes.exploratory, genes.significant_rows, len(genes.background)) == (True, None, 299)


def test_backgrounds_of_every_kind():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(50, (300, 4)), index=GENES, columns=list("ABCD"))
    for background in [
        GENES,
        text("\r".join(GENES).lower()),
        csv(deseq2()),
        counts,
        xlsx(S=[[g] for g in GENES]),
    ]:
        genes = read_genes([*GENES[:20], "TP53"], background=background)
        assert (genes.genes, set(genes.background)) == (GENES[:20], set(GENES))
        assert noted(genes, "that the background lacks: TP53")
    assert set(read_genes(deseq2(), background=GENES[:100]).background) == set(GENES[:100])


@pytest.mark.parametrize(
    ("background", "cause"),
    [(GENES[:20], "only the listed genes"), (GENES[20:], "shares no gene"), (text(""), "background.*empty")],
)
def test_unusable_backgrounds(background, cause):
    with pytest.raises(InputError, match=cause):
        read_genes(GENES[:20], background=background)


@pytest.mark.parametrize(
    "options",
    [
        {"top": 0},
        {"padj": 5},
        {"min_lfc": -1},
        {"direction": "left"},
        {"species": "cat"},
        {"conditions": "ab"},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        read_genes(deseq2(), **options)


@pytest.mark.parametrize(
    ("key", "marker"),
    [
        ("lncap_androgen", "KLK3"),
        ("flu_69h_vs_0h", "IFI44L"),
        ("tcga_brca_tumour_vs_normal", "MKI67"),
        ("airway_dex", "DUSP1"),
    ],
)
def test_examples_go_the_way_their_conditions_say(key, marker):
    example = next(example for example in EXAMPLES if example.key == key)
    genes = read_genes(example.path, conditions=example.conditions)
    assert marker in genes.up
    assert genes.table["gene"].is_unique
    assert json.dumps([getattr(genes, field.name) for field in fields(genes)[1:]])


def test_inspection_shows_every_choice_without_asking():
    table = renamed(gene="gene", log2FoldChange="logFC_a", padj="FDR_a").assign(logFC_b=1.5, FDR_b=0.5)
    stacked = rows_of(pd.concat([table.assign(cluster="T"), table.assign(cluster="B")]))
    book = xlsx(One=stacked, Two=stacked[:50])
    seen = inspect_source(book)
    assert (seen.sheets, seen.groups, seen.contrasts) == (("One", "Two"), ("T", "B"), ("logFC_a", "logFC_b"))
    assert (seen.question.option, seen.genes) == ("sheet", None)
    assert seen.columns == tuple(stacked[0])
    assert (seen.guesses["gene_column"], seen.guesses["padj_column"]) == ("gene", "FDR_a")
    assert_planted(inspect_source(book, sheet="One", group="B", contrast="a").genes)


def test_inspection_keeps_the_preview_of_an_unusable_table():
    seen = inspect_source(csv(deseq2().drop(columns="gene")))
    assert "no gene column" in seen.problem
    assert seen.preview.shape == (50, 6)
