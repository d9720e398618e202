"""Files that pass for something else: each is read rightly, asked about or refused."""

import gzip
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import protein_coding
from arise_core.inputs import Upload, inspect_source, read_genes
from arise_core.inputs.files.kinds import Kind, kind_of
from arise_core.inputs.gmt import read_gmt
from tests.inputs.planted import (
    DOWN,
    GENES,
    UP,
    asked,
    assert_planted,
    csv,
    deseq2,
    noted,
    rows_of,
    text,
    xlsx,
)

FILES = Path(__file__).with_name("faults")
SOURCE = deseq2()
GENE, LFC, P, PADJ = (SOURCE[name] for name in ("gene", "log2FoldChange", "pvalue", "padj"))
RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.lognormal(4, 2, (300, 1)), (300, 4))
LISTS = [GENES[:20], GENES[20:40], GENES[40:60]]


def sizes(genes):
    return len(genes.up), len(genes.down)


def assert_fold_changes(genes):
    assert_planted(genes)
    assert np.allclose(genes.table.set_index("gene").loc[GENE, "log2fc"], LFC)


@pytest.mark.parametrize(
    "names",
    [
        ["WT1.genes.results", "WT2.genes.results", "KO1.genes.results", "KO2.genes.results"],
        ["Ly6C_hi_1", "Ly6C_hi_2", "Ly6C_lo_1", "Ly6C_lo_2"],
        ["WT_mean", "KO_mean"],
        ["start_1", "end_1"],
        ["STAT_KO", "WT"],
        ["N", "T"],
        ["0", "1", "2"],
        ["target_id", "control_id"],
        ["count"],
        ["sample_gene"],
        ["SRR1"],
    ],
    ids=lambda names: names[0],
)
@pytest.mark.parametrize("scale", [1, 1.37])
def test_counts_are_refused_whatever_the_samples_are_called(names, scale):
    counts = pd.DataFrame(COUNTS[:, : len(names)] * scale, index=GENES, columns=names)
    with pytest.raises(InputError, match="count matrix"):
        read_genes(csv(counts, index=True))


@pytest.mark.parametrize("names", [["T", "N"], ["day3_diff", "day0"], ["FC_1", "FC_2", "HC_1"], ["WT1"]])
def test_logarithms_of_counts_are_no_changes(names):
    with pytest.raises((InputError, ChoiceNeeded), match="no fold change"):
        read_genes(pd.DataFrame(np.log2(COUNTS[:, : len(names)] + 1.5), index=GENES, columns=names))


def test_rsem_counts():
    with pytest.raises(InputError, match="count matrix"):
        read_genes(FILES / "counts_with_rsem_names.tsv")


@pytest.mark.parametrize("name", ["WT_mean", "peptides", "n_studies", ""])
def test_a_column_of_numbers_beside_a_list_is_asked_about(name):
    table = csv(pd.DataFrame({"gene": GENES[:40], name: RNG.integers(1, 9, 40)}))
    assert asked(table) == ("effect_column", (name or "column 2", "none"))
    assert read_genes(table, effect_column="none").genes == GENES[:40]


def test_row_numbers_other_ids_and_positions_are_no_surprise():
    extra = {"Gene start (bp)": COUNTS[:40, 0], "chromosome": RNG.integers(1, 23, 40), "taxon id": 9606}
    table = pd.DataFrame({"gene": GENES[:40], "HGNC ID": RNG.permutation(40) * 977 + 5, **extra})
    assert read_genes(csv(table.set_axis(RNG.permutation(900)[:40]), index=True)).genes == GENES[:40]


@pytest.mark.parametrize("names", ["012", "123", "047", ["B", "T", "NK"], ["CD4", "B cell", "DC"]])
@pytest.mark.parametrize("index", [False, True])
def test_one_list_in_each_column(names, index):
    frame = pd.DataFrame(dict(zip(names, LISTS, strict=True)))
    for source in [csv(frame, index=index), frame]:
        assert asked(source) == ("gene_column", tuple(names))
        assert read_genes(source, gene_column=names[2]).genes == LISTS[2]


def test_numbered_clusters():
    assert asked(FILES / "clusters_numbered_header.csv") == ("gene_column", ("0", "1", "2"))
    assert len(read_genes(FILES / "clusters_numbered_header.csv", gene_column="2").genes) == 15


@pytest.mark.parametrize("index", [False, True])
def test_the_header_of_a_lone_pandas_column_is_no_gene(index):
    genes = read_genes(csv(pd.Series(LISTS[0]), index=index))
    assert (genes.genes, genes.unmapped) == (LISTS[0], ())


def test_a_column_may_be_a_whole_ranking():
    genes = read_genes(csv(pd.DataFrame({0: GENES[::-1], 1: GENES})), gene_column="1")
    assert (genes.genes, genes.background, genes.exploratory) == (GENES[:30], GENES, True)


def test_a_list_of_half_the_genome_is_asked_about():
    ranked = protein_coding()[::-2]
    assert asked(ranked)[0] == "top"
    genes = read_genes(ranked, top=200)
    assert (genes.genes, genes.background, genes.exploratory) == (ranked[:200], ranked, True)
    assert read_genes(ranked, top=len(ranked)).genes == ranked


@pytest.mark.parametrize("form", ["Cluster {n}\n{column}", "T cells {n}:\n{column}", "Cluster {n}: {row}"])
def test_pasted_lists_with_headings_are_groups(form):
    parts = [form.format(n=n, column="\n".join(ids), row=", ".join(ids)) for n, ids in enumerate(LISTS)]
    pasted = text("\n".join(parts))
    option, choices = asked(pasted)
    assert (option, read_genes(pasted, group=choices[1]).genes) == ("group", LISTS[1])
    assert read_genes(pasted, group="all rows").genes == GENES[:60]


@pytest.mark.parametrize("names", ["012", ["B cells", "T cells", "NK"]])
def test_lists_with_a_name_in_each_row(names):
    named = dict(zip(names, LISTS, strict=True))
    for rows in [
        [[name, *ids] for name, ids in named.items()],
        [[gene, name] for name, ids in named.items() for gene in ids],
    ]:
        for source in [csv(pd.DataFrame(rows), header=False), xlsx(S=rows)]:
            assert asked(source) == ("group", (*names, "all rows"))
            assert read_genes(source, group=names[1]).genes == LISTS[1]


def markers(column, names="abc", shared=0):
    parts = [
        pd.DataFrame({"gene": [*ids, *GENES[100 : 100 + shared]], column: name})
        for name, ids in zip(names, LISTS, strict=True)
    ]
    table = pd.concat(parts, ignore_index=True)
    p = 10 ** -RNG.uniform(5, 50, len(table))
    return table.assign(avg_log2FC=RNG.uniform(0.5, 4, len(table)), p_val=p, p_val_adj=p * 100)


@pytest.mark.parametrize("order", ["p_val", "avg_log2FC", "gene"])
@pytest.mark.parametrize(
    ("column", "shared"), [("cluster", 0), ("annotation", 0), ("Zelle", 0), ("Zelle", 1)]
)
def test_clusters_are_never_pooled_however_they_are_sorted(order, column, shared):
    table = csv(markers(column, shared=shared).sort_values(order))
    assert asked(table)[0] == "group"
    genes = read_genes(table, group="b")
    assert (set(genes.genes), genes.is_markers) == ({*LISTS[1], *GENES[100 : 100 + shared]}, True)


def test_the_group_column_can_be_named_or_turned_off():
    table = csv(markers("Zelle").rename(columns={"avg_log2FC": "logFC"}).sort_values("p_val"))
    assert set(read_genes(table, group_column="Zelle", group="c").genes) == set(LISTS[2])
    assert len(read_genes(csv(markers("cluster")), group_column="none").genes) == 60


@pytest.mark.parametrize("name", ["rank", "position", "Order", "x"])
def test_rankings_by_position(name):
    by_score = SOURCE.sort_values("stat", ascending=False)["gene"].tolist()
    table = csv(pd.DataFrame({"gene": by_score, name: np.arange(1, 301)}).sort_values("gene"))
    assert asked(table)[0] == "effect_scale"
    assert read_genes(table, effect_scale="rank").genes == by_score[:30]
    genes = read_genes(table, effect_scale="rank-up-first")
    assert (genes.up, genes.down, len(genes.background)) == (by_score[:30], by_score[:-31:-1], 300)
    assert len(read_genes(table, effect_scale="none").genes) == 300


def test_long_rankings_by_position_are_no_counts():
    assert asked(pd.Series(np.arange(4000), index=protein_coding()[:4000]))[0] == "effect_scale"
    genes = read_genes(FILES / "rank_positions.rnk", effect_scale="rank-down-first")
    assert (genes.up[0], genes.down[0], len(genes.background)) == ("IFIH1", "TOP2A", 150)


def test_roc_markers_are_ranked_by_their_area():
    path = FILES / "seurat_roc_markers.csv"
    genes = read_genes(path, group="0")
    assert (sizes(genes), genes.significant_rows, noted(genes, "hits only")) == ((60, 0), None, True)
    assert set(read_genes(path, group="0", top=20).genes) == set(pd.read_csv(path)["gene"][:20])


def test_probabilities_that_rise_with_the_effect_are_no_p_values():
    power = LFC.abs() / LFC.abs().max()
    genes = read_genes(pd.DataFrame({"gene": GENE, "logFC": LFC, "power": power, "area": (1 + power) / 2}))
    assert (genes.significant_rows, genes.genes[0]) == (None, GENE[power.idxmax()])


def test_comparisons_keep_their_directions_under_unfamiliar_names():
    idep = FILES / "two_contrasts_unfamiliar_effect_name.csv"
    assert [sizes(read_genes(idep, contrast=f"Drug{x}_FDR")) for x in "AB"] == [(20, 15), (15, 20)]
    for contrast, padj in [(None, "Drug|fdr"), ("Drug|wald-p-value", "Drug|wald-fdr")]:
        genes = read_genes(FILES / "mageck_mle.txt", contrast=contrast)
        assert (sizes(genes), genes.reading["Effect column"]) == ((20, 15), "Drug|beta")
        assert genes.reading["Adjusted p-value column"] == padj


def test_effects_go_with_their_comparison_by_order_when_names_do_not_say():
    table = pd.DataFrame({"gene": GENE, "x1": -LFC, "padj_A": PADJ, "x2": LFC, "padj_B": PADJ})
    assert [sizes(read_genes(table, contrast=name)) for name in "AB"] == [(10, 20), (20, 10)]


def test_each_cluster_has_its_own_names_and_scores():
    scores = SOURCE["stat"]
    table = pd.DataFrame({"B_names": GENE, "B_scores": scores, "T_names": GENES, "T_scores": scores**2})
    assert read_genes(table, contrast="B", top=30).up == UP


def test_a_screen_with_two_conditions():
    one = pd.read_csv(FILES / "mageck_mle.txt", sep="\t")
    other = one.iloc[:, 2:].rename(columns=lambda name: name.replace("Drug", "DMSO"))
    both = one.join(other.assign(**{name: -other[name] for name in ("DMSO|beta", "DMSO|z")}))
    assert len(asked(both)[1]) == 2
    assert sizes(read_genes(both, contrast="DMSO|wald-p-value")) == (15, 20)
    assert sizes(read_genes(both, p_column="DMSO|p-value")) == (15, 20)


def test_lost_directions_are_reported():
    assert noted(read_genes(SOURCE[["gene", "padj"]]), "no direction")


def test_raw_p_values_in_both_roles_stay_exploratory():
    for options in [{"p_column": "pvalue"}, {}, {"p_column": "pvalue", "top": 20}]:
        genes = read_genes(SOURCE, padj_column="pvalue", **options)
        assert genes.exploratory and "adjusted" not in genes.selection
    assert not read_genes(SOURCE, p_column="padj", padj_column="padj").exploratory


def with_effect(name, values):
    return csv(pd.DataFrame({"gene": GENE, name: values, "pvalue": P}))


@pytest.mark.parametrize("name", ["% change", "Percent_change", "pct_change", "Change (%)"])
def test_changes_in_per_cent(name):
    percent = 100 * (2**LFC - 1)
    for written in [percent, percent.astype(str) + "%", percent / 100]:
        assert_fold_changes(read_genes(with_effect(name, written)))


def test_effects_that_do_not_fit_their_name_are_asked_about():
    for name, values, scale in [
        ("logFC", np.sign(LFC) * 2 ** LFC.abs(), "signed"),
        ("Change", 100 * (2**LFC - 1), "percent"),
    ]:
        option, choices = asked(with_effect(name, values))
        assert (option, choices[0]) == ("effect_scale", scale)
        assert_fold_changes(read_genes(with_effect(name, values), effect_scale=scale))
    filtered = SOURCE[(LFC.abs() > 1) & (PADJ < 0.05)]
    assert read_genes(filtered).reading["Effect scale"] == "log2"


@pytest.mark.parametrize("placeholder", [-1, -999])
def test_a_placeholder_among_ratios_is_missing(placeholder):
    gaps = GENE.isin(GENES[-20:])
    genes = read_genes(with_effect("Ratio", (2**LFC).mask(gaps, placeholder)))
    assert_planted(genes)
    assert np.allclose(genes.table.set_index("gene").loc[GENE, "log2fc"], LFC.mask(gaps), equal_nan=True)


def test_up_and_down_on_separate_sheets_or_in_separate_columns():
    hits = pd.DataFrame({"gene": GENE, "Fold change": 2 ** LFC.abs(), "padj": PADJ})[PADJ < 0.05]
    up, down = rows_of(hits[hits["gene"].isin(UP)]), rows_of(hits[hits["gene"].isin(DOWN)])
    lists = {"Down genes": [[gene] for gene in DOWN], "Up genes": [[gene] for gene in UP]}
    for source in [
        xlsx(Upregulated=up, Downregulated=down),
        xlsx(Legend=[["made in 2024"]], KO_down=down, KO_up=up),
        xlsx(**lists),
        {"up": UP, "down": DOWN},
    ]:
        genes = read_genes(source)
        assert (genes.up, genes.down) == (UP, DOWN)
    book = xlsx(A_up=up, A_down=down, B_up=down, B_down=up)
    assert asked(book)[1][:2] == ("A_up + A_down", "B_up + B_down")
    assert read_genes(book, sheet="B_up + B_down").up == DOWN
    assert read_genes(book, sheet="A_up").genes == UP


def test_ids_with_something_added_to_each():
    assert sizes(read_genes(FILES / "symbols_with_dash_one.csv")) == (20, 15)
    for pattern in ["{}_HUMAN", "{}-1", "ref:{}"]:
        assert_planted(read_genes(SOURCE.assign(gene=GENE.map(pattern.format))))
    assert read_genes(["TP53_HUMAN", "P53_HUMAN", "EGFR_HUMAN"]).genes == ["TP53", "EGFR"]
    assert read_genes(["EGFR_MOUSE", "MYC_MOUSE", "MDM2_MOUSE"]).species == "mouse"


def test_mitochondrial_names_are_known_by_their_company():
    genes = read_genes(FILES / "mito_ncbi_symbols.txt")
    assert (genes.species, len(genes.genes), genes.genes[-3]) == ("human", 13, "MT-CO1")
    assert read_genes(["COX2", "IL6", "TNF"]).unmapped == ("COX2",)


def test_notes_are_true():
    short = read_genes(FILES / "lists_of_unequal_length.csv", gene_column="Short")
    assert (len(short.genes), short.rows, noted(short, "Left out")) == (12, 12, False)
    assert read_genes(FILES / "scanpy_missing_fold_changes.csv").reading["Up means"] == '"scores" above 0'


def test_a_term_to_gene_file():
    assert [len(entry.genes) for entry in read_gmt(FILES / "term2gene.tsv").sets] == [20, 15]


def test_gene_sets_and_saved_runs_are_told_from_genes():
    gmt = "\n".join("\t".join([f"SET_{n}", "na", *ids[n:]]) for n, ids in enumerate(LISTS))
    run = Upload("run.json.gz", gzip.compress(b'{"format": "arise-run", "format_version": 2}'))
    assert [kind_of(file) for file in (text(gmt), run)] == [Kind.GENE_SETS, Kind.SAVED_RUN]
    for source, words in [
        (text(gmt), "as the library"),
        (FILES / "long_names.gmt", "GMT"),
        (run, "saved run"),
    ]:
        with pytest.raises(InputError, match=words):
            read_genes(source)
    grid = pd.DataFrame(np.reshape(GENES[:60], (10, 6)))
    for other in [csv(grid, sep="\t", header=False), csv(grid, sep="\t", index=True), csv(SOURCE, sep="\t")]:
        assert kind_of(other) is Kind.GENES


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame(COUNTS, index=GENES),
        ["AT1G01010", "AT5G67640"],
        ["apple", "banana", "cherry"],
        SOURCE.assign(gene=[f"ENST{n:011}" for n in range(300)]),
    ],
)
def test_the_pages_messages_name_no_flags(source):
    assert "--" not in inspect_source(source).problem


def test_names_that_are_not_utf8_can_be_saved(tmp_path):
    name = os.fsdecode(b"r\xe9sultats.csv")
    genes = read_genes(Upload(name, csv(SOURCE).data), conditions=(name, "control"))
    assert genes.source.encode() == genes.conditions[0].encode() == "r\ufffdsultats.csv".encode()
    with pytest.raises(InputError, match=r"no file .*r\ufffdsultats"):
        read_genes(tmp_path / name)
