"""Names, marks and headings that people write by hand must not change what is read."""

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import read_genes
from tests.inputs.planted import DOWN, GENES, UP, assert_planted, csv, deseq2, noted, rows_of, text, xlsx

SOURCE = deseq2()
GENE, LFC, P, PADJ = (SOURCE[name] for name in ("gene", "log2FoldChange", "pvalue", "padj"))
HIT, FOLD = PADJ < 0.05, 2 ** LFC.abs()


def table(columns):
    return pd.DataFrame({"gene": GENE, **columns})


def other(column):
    return column.to_numpy()[::-1]


def assert_values(genes):
    assert_planted(genes)
    found = genes.table.set_index("gene").loc[GENE]
    assert np.allclose(found["log2fc"], LFC, atol=0.01)
    assert np.allclose(found["padj"], PADJ)


@pytest.mark.parametrize("name", ["upper_leaf", "SE", "KO_rank", "LPS.p.i", "LN", "LG", "RAW", "30 min"])
def test_a_condition_may_be_named_like_a_statistic(name):
    columns = {"MAP_log2FC": other(LFC), "MAP_padj": other(PADJ), f"{name}_log2FC": LFC, f"{name}_padj": PADJ}
    with pytest.raises(ChoiceNeeded):
        read_genes(table(columns))
    assert_values(read_genes(table(columns), contrast=f"{name}_log2FC"))


@pytest.mark.parametrize(
    "columns",
    [
        {"log2FC_pvalue": P},
        {"log-rank p": P},
        {"T_vs_adj_pvalue": P},
        {"pvalue_adj_vs_T": P, "padj_adj_vs_T": PADJ},
        {"-log2(p-value)": -np.log2(P)},
        {"ln(p)": np.log(P)},
        {"-10log10(p)": -10 * np.log10(P)},
        {"q-value(%)": 100 * PADJ},
        {"g1_g2.p-value": PADJ},
        {"FalseDiscoveryRate": PADJ},
        {"prob": 1 - PADJ},
        {"padj": "p = " + PADJ.astype(str)},
        {"padj": PADJ, "log2FC.lo": LFC - 1, "log2FC.hi": LFC + 1, "t ratio": SOURCE["stat"].abs()},
    ],
    ids=lambda columns: list(columns)[-1],
)
def test_ways_to_write_significance(columns):
    genes = read_genes(table({"log2FC": LFC, **columns}))
    assert (set(genes.up), set(genes.down)) == (set(UP), set(DOWN))
    assert np.allclose(genes.table.set_index("gene").loc[GENE, "padj"], PADJ)


@pytest.mark.parametrize(
    ("up", "down"), [("+", "-"), (1, -1), ("↑", "↓"), ("Up in KO", "Down in KO"), ("UP_REG", "DOWN_REG")]
)
def test_unsigned_fold_changes_take_a_stated_direction(up, down):
    assert_values(
        read_genes(table({"FC": FOLD, "direction": np.where(LFC > 0, up, down), "padj": PADJ, "p": P}))
    )


def test_a_strand_is_no_direction():
    genes = read_genes(table({"abs_logFC": LFC.abs(), "strand": np.where(LFC > 0, "+", "-"), "padj": PADJ}))
    assert (genes.up, genes.down, set(genes.genes)) == ([], [], {*UP, *DOWN})


def test_directions_from_a_statistic_or_a_signed_p():
    assert_values(read_genes(table({"abs_logFC": LFC.abs(), "t": SOURCE["stat"], "pvalue": P})))
    assert_planted(read_genes(table({"signed -log10 p": -np.log10(P) * np.sign(LFC)})))


@pytest.mark.parametrize("suffix", ["x", "-fold", " ± 0.2", " (1.1, 9.5)"])
def test_numbers_with_wording(suffix):
    written = (FOLD * np.sign(LFC)).round(4).astype(str) + suffix
    assert_values(read_genes(table({"Fold change": written, "pvalue": P})))


def test_section_headings_give_directions():
    frame = table({"Fold change": FOLD, "padj": PADJ})
    (header, *up), (_, *down) = (rows_of(frame[HIT & side]) for side in (LFC > 0, LFC < 0))
    for source in [
        xlsx(S=[header, ["Upregulated genes"], *up, ["Downregulated genes"], *down]),
        xlsx(S=[header, ["Up"], *up, ["Down"], *down[:4], ["Lipid metabolism"], *down[4:]]),
        xlsx(S=[["Up-regulated"], header, *up, [], ["Down-regulated"], header, *down]),
        text("\n".join(["Up:", *UP, "", "Down:", *DOWN])),
        text(f"Up-regulated: {', '.join(UP)}\nDown-regulated: {', '.join(DOWN)}"),
    ]:
        genes = read_genes(source)
        assert (set(genes.up), set(genes.down), genes.rows) == (set(UP), set(DOWN), 30)


def test_sections_and_merged_cells_are_groups():
    header, *mine = rows_of(table({"log2FC": LFC, "pvalue": P}))
    _, *theirs = rows_of(table({"log2FC": other(LFC), "pvalue": other(P)}))
    merged = [
        [None if n else name, *row]
        for name, rows in [("A", theirs), ("B b", mine)]
        for n, row in enumerate(rows)
    ]
    for rows in [[header, ["A a"], *theirs, ["B b"], *mine], [["Cluster", *header], *merged]]:
        with pytest.raises(ChoiceNeeded):
            read_genes(xlsx(S=rows))
        assert_planted(read_genes(xlsx(S=rows), group="B b"))


def test_group_and_contrast_together():
    parts = [
        SOURCE.assign(
            cluster_id=cluster, contrast=contrast, gene=GENE if cluster + contrast == "By" else other(GENE)
        )
        for cluster in "AB"
        for contrast in "xy"
    ]
    assert_planted(read_genes(pd.concat(parts, ignore_index=True), group="B", contrast="y"))


@pytest.mark.parametrize(
    "labels", [np.where(HIT, "Significant", "Not significant"), GENE.where(P.rank() < 9)]
)
def test_plot_labels_are_no_groups(labels):
    assert_planted(read_genes(csv(SOURCE.assign(label=labels).sort_values("pvalue"))))


def test_headers_over_two_rows():
    rows = rows_of(table({"a": LFC, "b": PADJ}))[1:]
    genes = read_genes(xlsx(S=[["Gene", "Log2", "Adjusted"], ["symbol", "fold change", "p-value"], *rows]))
    assert genes.reading["Adjusted p-value column"] == "Adjusted p-value"
    rows = rows_of(table({"a": other(LFC), "b": LFC, "c": other(P), "d": P}))[1:]
    book = xlsx(S=[[None, "log2FC", None, "pvalue", None], ["Gene", "6h", "24h", "6h", "24h"], *rows])
    assert_values(read_genes(book, contrast="24h"))


@pytest.mark.parametrize(
    "marks", [HIT, HIT.astype(int), np.where(HIT, np.where(LFC > 0, "up", "down"), "no")]
)
def test_marked_hits_are_the_list_and_the_rest_is_the_background(marks):
    genes = read_genes(csv(table({"significant": marks})))
    assert (set(genes.genes), len(genes.background)) == ({*UP, *DOWN}, 300)


@pytest.mark.parametrize("score", ["1.#INF", "about 3", "３.５"])
def test_a_gene_with_an_odd_score_is_no_header(score):
    ranking = table({"score": LFC}).to_csv(sep="\t", header=False, index=False)
    genes = read_genes(text(f"TP53\t{score}\n{ranking}"))
    assert (genes.rows, genes.reading["Gene column"]) == (301, "column 1")


@pytest.mark.parametrize("name", ["rank", "rank_metric"])
def test_a_signed_rank_is_a_score(name):
    genes = read_genes(table({name: SOURCE["stat"]}), top=30)
    assert (genes.up, genes.down, genes.exploratory) == (UP, DOWN, True)


def test_a_loosely_filtered_table_holds_hits_only():
    padj = np.r_[np.full(30, 0.001), np.linspace(0.06, 0.249, 270)]
    assert noted(read_genes(pd.DataFrame({"gene": GENES, "FDR": padj})), "hits only")


@pytest.mark.parametrize(
    "names", [("N", "T", "Z"), ("Q-value", "LFQ intensity a", "LFQ intensity b")], ids=["letters", "MaxQuant"]
)
def test_levels_named_like_statistics_are_a_matrix(names):
    columns = {name: (SOURCE["baseMean"] * (n + 1)).round() for n, name in enumerate(names)}
    if "Q-value" in columns:
        columns["Q-value"] = np.linspace(0, 0.01, 300)
    with pytest.raises(InputError, match="matrix"):
        read_genes(table(columns))


def test_joined_ids():
    ids = [
        "TP53_7157",
        "MDM2:4193",
        "P38936_CDKN1A",
        "BAX-mRNA",
        "ACTB__chr7",
        "hsa:1956",
        "Myc OX=9606 GN=MYC PE=1",
    ]
    genes = read_genes([*ids, "cluster_672"])
    assert genes.genes == ["TP53", "MDM2", "CDKN1A", "BAX", "ACTB", "EGFR", "MYC"]
