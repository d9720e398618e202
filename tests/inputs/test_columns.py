"""Each tool's columns are understood, by name or by value, and never merged."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import read_genes
from tests.inputs.planted import DOWN, GENES, UP, assert_planted, csv, deseq2, noted, renamed, text

# The gene, effect, p and adjusted p columns of each tool.
TOOLS = {
    "edgeR": ("genes", "logFC", "PValue", "FDR"),
    "limma": ("SYMBOL", "logFC", "P.Value", "adj.P.Val"),
    "Seurat": ("gene", "avg_log2FC", "p_val", "p_val_adj"),
    "scanpy": ("names", "logfoldchanges", "pvals", "pvals_adj"),
    "nf-core": ("gene_id", "log2FoldChange", "pvalue", "padj"),
    "MSstats": ("Protein", "log2FC", "pvalue", "adj.pvalue"),
    "DEP": ("name", "A_vs_B_diff", "A_vs_B_p.val", "A_vs_B_p.adj"),
    "MAST": ("primerid", "coef", "Pr(>Chisq)", "fdr"),
    "Partek": ("Gene Symbol", "Log2(Ratio) (A vs B)", "P-value (A vs B)", "FDR step up (A vs B)"),
    "CLC": ("Name", "Log₂ fold change", "P-value", "FDR p-value"),
    "IPA": ("ID", "Expr Log Ratio", "Expr p-value", "Expr False Discovery Rate (q-value)"),
    "Spectronaut": ("Genes", "AVG Log2 Ratio", "Pvalue", "Qvalue"),
    "Discoverer": (
        "Gene Symbol",
        "Abundance Ratio (log2): (A) / (B)",
        "Abundance Ratio P-Value: (A) / (B)",
        "Abundance Ratio Adj. P-Value: (A) / (B)",
    ),
    "Galaxy": ("GeneID", "log2(FC)", "P-value", "P-adj"),
    "unlisted": ("Gen", "Änderung", "Irrtum", "korrigiert"),
}


@pytest.mark.parametrize("names", TOOLS.values(), ids=TOOLS)
def test_tools(names):
    table = deseq2().rename(
        columns=dict(zip(["gene", "log2FoldChange", "pvalue", "padj"], names, strict=True))
    )
    table["pct.1"] = np.linspace(0, 1, 300)
    genes = read_genes(csv(table.iloc[:, ::-1]))
    assert_planted(genes)
    labels = ["Gene column", "Effect column", "P-value column", "Adjusted p-value column"]
    assert tuple(genes.reading[label] for label in labels) == names


def test_perseus():
    source = deseq2()
    table = pd.DataFrame(
        {
            "Q-value": np.random.default_rng(0).choice([0, 0.001], 300),
            "Reverse": ["+" if gene == GENES[-1] else "" for gene in source["gene"]],
            "-Log Student's T-test p-value A_B": -np.log10(source["pvalue"]),
            "Student's T-test Difference A_B": source["log2FoldChange"],
            "Student's T-test Test statistic A_B": source["stat"],
            "Gene names": source["gene"] + ";NOVEL1",
        }
    )
    header, body = table.to_csv(index=False, sep="\t").split("\n", 1)
    genes = read_genes(text(f"{header}\n#!{{Type}}N\tC\tN\tN\tN\tT\n{body}"))
    assert_planted(genes, background=299)
    assert genes.table["p"].iloc[0] == pytest.approx(source["pvalue"].min(), rel=1e-9, abs=0)


def test_cuffdiff():
    table = renamed(gene="gene", log2FoldChange="log2(fold_change)", pvalue="p_value", padj="q_value")
    table = table.assign(sample_1="ctrl", sample_2="drug", status="OK")
    table.loc[table["gene"].isin(GENES[-50:]), ["status", "q_value"]] = ["NOTEST", 1]
    genes = read_genes(table)
    assert_planted(genes, background=250)
    assert genes.conditions == ("drug", "ctrl")
    three_samples = pd.concat([table, table.assign(sample_2="other", q_value=1.0)])
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(three_samples)
    assert (asked.value.option, asked.value.choices) == ("contrast", ("drug vs ctrl", "other vs ctrl"))
    assert_planted(read_genes(three_samples, contrast="drug vs ctrl"), background=250)


@pytest.mark.parametrize(
    ("name", "written", "scale"),
    [
        ("FoldChange", lambda x: 2**x, "ratio"),
        ("Fold-Change", lambda x: np.sign(x) * 2 ** abs(x), "signed"),
        ("fold change", lambda x: x, "log2"),
        ("avg_logFC", lambda x: x * np.log(2), "ln"),
        ("log10 ratio", lambda x: x * np.log10(2), "log10"),
        ("KO over WT", lambda x: 2**x, "ratio"),
    ],
)
def test_effect_scales(name, written, scale):
    table = renamed(gene="gene", log2FoldChange=name, pvalue="pvalue", padj="padj")
    genes = read_genes(table.assign(**{name: written(table[name])}))
    assert_planted(genes)
    assert genes.reading["Effect scale"] == scale
    assert genes.table["log2fc"].tolist() == pytest.approx(
        table.set_index("gene").loc[genes.background, name].tolist()
    )


def test_a_fold_change_and_its_logarithm_are_one_comparison():
    table = deseq2()
    genes = read_genes(table.assign(foldChange=2 ** table["log2FoldChange"], GC_ratio=0.4))
    assert_planted(genes)
    assert genes.reading["Effect column"] == "log2FoldChange"


def test_ratios_under_a_logarithm_s_name_are_queried():
    table = deseq2().assign(log2FoldChange=lambda t: 2 ** t["log2FoldChange"]).drop(columns="stat")
    with pytest.raises(ChoiceNeeded, match="--effect-scale"):
        read_genes(table)
    assert_planted(read_genes(table, effect_scale="ratio"))


def test_direction_in_words():
    source = deseq2()
    table = source[["gene", "pvalue", "padj"]].assign(
        Regulation=np.where(source["stat"] > 0, "Up", "Down"),
        **{"FC (abs)": 2 ** source["log2FoldChange"].abs()},
    )
    assert_planted(read_genes(table))
    assert_planted(read_genes(table.drop(columns="FC (abs)")))


def test_an_f_statistic_gives_no_direction():
    table = renamed(gene="gene", pvalue="PValue", padj="FDR").assign(F=deseq2()["stat"] ** 2)
    genes = read_genes(table)
    assert (genes.genes, genes.up, genes.down) == (GENES[:30], [], [])


def test_raw_p_values_are_adjusted_like_scipy():
    table = renamed(gene="gene", log2FoldChange="logFC", pvalue="p")
    table.loc[table["gene"].isin(GENES[-20:]), "p"] = np.nan
    genes = read_genes(table)
    assert_planted(genes, background=280)
    assert genes.table["padj"].to_numpy() == pytest.approx(
        stats.false_discovery_control(genes.table["p"]), rel=1e-9, abs=0
    )
    assert noted(genes, "Benjamini-Hochberg")


def test_unlabelled_log_p_values_are_queried():
    table = renamed(gene="gene", log2FoldChange="logFC", pvalue="pvalue")
    table["pvalue"] = -np.log10(table["pvalue"])
    with pytest.raises(ChoiceNeeded, match="--p-scale"):
        read_genes(table)
    assert_planted(read_genes(table, p_scale="-log10"))


def test_p_values_as_journals_print_them():
    table = renamed(gene="gene", log2FoldChange="logFC", padj="FDR")
    genes = read_genes(table.assign(FDR=np.where(table["FDR"] < 0.05, "<0.05", "NS")))
    assert (set(genes.up), set(genes.down), len(genes.background)) == (set(UP), set(DOWN), 300)


@pytest.mark.parametrize(
    "pattern", ["{role}_{label}", "{label}.{role}", "{label} {role}", "{role} ({label})"]
)
def test_comparisons_side_by_side(pattern):
    source = renamed(log2FoldChange="logFC", pvalue="PValue", padj="FDR")
    parts = {"B vs A": source.iloc[::-1].reset_index(drop=True), "A vs B": source}
    named = [part.rename(columns=lambda c, k=k: pattern.format(role=c, label=k)) for k, part in parts.items()]
    table = pd.concat([deseq2()["gene"], *named], axis=1)
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(table)
    assert (asked.value.flag, len(asked.value.choices)) == ("--contrast", 2)
    assert_planted(read_genes(table, contrast=asked.value.choices[1]))
    assert_planted(read_genes(table, contrast="A vs B"))


@pytest.mark.parametrize(
    "names", [["logFC1", "FDR1", "logFC2", "FDR2"], ["KOlogFC", "KOpadj", "OElogFC", "OEpadj"]]
)
def test_names_run_together(names):
    source = deseq2()
    columns = [-source["log2FoldChange"], 1.0, source["log2FoldChange"], source["padj"]]
    table = source[["gene", "stat"]].assign(**dict(zip(names, columns, strict=True)))
    with pytest.raises(ChoiceNeeded, match="--contrast"):
        read_genes(table)
    genes = read_genes(table, contrast=names[2])
    assert (set(genes.up), set(genes.down)) == (set(UP), set(DOWN))


def test_whole_tables_side_by_side():
    source = renamed(gene="names", log2FoldChange="logfoldchanges", padj="pvals_adj")
    other = source.assign(names=source["names"].to_numpy()[::-1])
    table = pd.concat([other.add_prefix("0_"), source.add_prefix("1_")], axis=1)
    assert_planted(read_genes(table, contrast="1"))


@pytest.mark.parametrize(
    ("column", "option"), [("cluster", "group"), ("contrast", "contrast"), ("Zelle", "group")]
)
def test_stacked_groups(column, option):
    table = pd.concat([deseq2().assign(**{column: 0}, padj=1.0), deseq2().assign(**{column: 1})])
    for stacked in [table, table.sort_values("gene")]:
        with pytest.raises(ChoiceNeeded) as asked:
            read_genes(csv(stacked))
        assert (asked.value.option, sorted(asked.value.choices)) == (option, ["0", "1"])
        assert_planted(read_genes(csv(stacked), **{option: "1"}))


def test_tables_pasted_one_below_the_other():
    content = deseq2().assign(padj=1.0).to_csv(index=False) + "\n" + deseq2().to_csv(index=False)
    with pytest.raises(ChoiceNeeded, match="--group"):
        read_genes(text(content))
    assert_planted(read_genes(text(content), group="table 2"))


def test_annotations_are_not_groups():
    table = deseq2().assign(cluster=np.arange(300) % 4, chromosome=np.arange(300) // 30)
    assert_planted(read_genes(table))
    table = deseq2().sort_values("stat")
    assert_planted(
        read_genes(
            table.assign(group=np.select([table["stat"] > 3, table["stat"] < -3], ["Up", "Down"], "NS"))
        )
    )


def test_every_guess_can_be_overridden():
    table = deseq2().assign(other=-deseq2()["log2FoldChange"], second=GENES)
    assert read_genes(table, effect_column="other").up == DOWN
    assert read_genes(table, flip=True).up == DOWN
    assert read_genes(table, gene_column="9").reading["Gene column"] == "second"
    assert read_genes(table, p_column="none", padj_column="none").exploratory
    assert read_genes(table, padj_column="pvalue").exploratory
    with pytest.raises(InputError, match='no column "absent"'):
        read_genes(table, p_column="absent")
    for option in ["contrast", "group", "sheet"]:
        with pytest.raises(InputError):
            read_genes(table, **{option: "absent"})
