"""Tables as particular tools and papers lay them out."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from arise_core.errors import InputError
from arise_core.genes.identifiers import protein_coding
from arise_core.inputs import read_contrasts, read_genes
from tests.inputs.planted import DOWN, GENES, UP, asked, assert_planted, csv, deseq2, rows_of, xlsx

SOURCE = deseq2()
GENE, MEAN, LFC, STAT, P, PADJ = (SOURCE[name] for name in SOURCE.columns.drop("lfcSE"))
SIZE, IS_HIT = 2 ** LFC.abs(), PADJ < 0.05
NOISE = np.random.default_rng(0).uniform(size=300)
# A second comparison, in which other genes change.
OTHER = SOURCE.drop(columns="gene")[::-1].reset_index(drop=True)
OTHER_UP = set(GENE[(OTHER["padj"] < 0.05) & (OTHER["stat"] > 0)])


def table(*columns):
    """From pairs of a name and values. Names may repeat."""
    frame = pd.DataFrame({n: values for n, (_, values) in enumerate(columns)})
    return csv(frame.set_axis([name for name, _ in columns], axis=1))


def ups(source):
    return [set(genes.up) for genes in read_contrasts(source).values()]


@pytest.mark.parametrize("names", [("FDR", "FDR"), ("p", "p"), ("padj", "padj.1"), ("padj.x", "padj.y")])
@pytest.mark.parametrize("effects", [("KO logFC", "OE logFC"), ("Day 2 logFC", "Day 1 logFC")])
def test_p_values_go_with_their_comparison_by_place(effects, names):
    first, second = (
        [(effects[0], LFC), (names[0], PADJ)],
        [(effects[1], OTHER["stat"]), (names[1], OTHER["padj"])],
    )
    assert ups(table(("gene", GENE), *first, *second)) == [set(UP), OTHER_UP]


def test_each_comparison_has_its_own_column_of_directions():
    columns = [("gene", GENE)]
    for name, own in [("KO", SOURCE), ("OE", OTHER)]:
        words = np.where(own["stat"] > 0, "up", "down")
        columns += [(f"p {name}", own["pvalue"]), (f"FC (abs) {name}", SIZE), (f"Regulation {name}", words)]
    assert ups(table(*columns)) == [set(UP), OTHER_UP]


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("Higher in", ("mutant", "control")),
        ("Highest mean condition", ("KO", "WT")),
        ("x", ("Up in A", "Up in B")),
    ],
)
def test_a_column_that_names_the_higher_side(name, labels):
    genes = read_genes(
        table(("gene", GENE), ("Fold change", SIZE), ("FDR", PADJ), (name, np.where(LFC > 0, *labels)))
    )
    assert_planted(genes)
    assert genes.conditions == labels


def hits(way, name="Fold change"):
    return pd.DataFrame({"Gene": GENE, name: SIZE, "FDR": PADJ})[IS_HIT & (way * LFC > 0)].reset_index(
        drop=True
    )


def test_unsigned_changes_under_a_heading_that_says_down():
    rows = rows_of(hits(-1))
    for source in [
        xlsx(Downregulated=rows),
        xlsx(S=[["Genes down in KO"], *rows]),
        hits(-1, "Fold decrease"),
    ]:
        genes = read_genes(source)
        assert (genes.up, genes.down, genes.chosen["log2fc"].max() < 0) == ([], DOWN, True)
    for title in ["Knock-down", "Pull down", "Down syndrome", "DN T cells"]:
        assert read_genes(xlsx(**{title: rows_of(hits(1))})).up == UP


def test_up_and_down_tables_side_by_side():
    unsigned = pd.concat([hits(1), hits(-1)], axis=1)
    titled = [
        ["Upregulated", None, None, "Downregulated"],
        *rows_of(unsigned.astype(object).where(unsigned.notna(), None)),
    ]
    signed = pd.concat([hits(-1).assign(**{"Fold change": lambda t: -t["Fold change"]}), hits(1)], axis=1)
    for source in [xlsx(S=titled), csv(signed)]:
        genes = read_genes(source)
        assert (genes.up, genes.down) == (UP, DOWN)


def test_sleuths_variances_are_no_effect():
    common = {"target_id": GENE, "pval": P, "qval": PADJ, "sigma_sq": NOISE - 0.2}
    assert_planted(read_genes(pd.DataFrame({**common, "b": LFC * np.log(2), "se_b": 0.2})))
    likelihood_ratio = read_genes(pd.DataFrame({**common, "test_stat": STAT**2 - 0.05, "other": NOISE - 0.5}))
    assert (set(likelihood_ratio.genes), likelihood_ratio.up) == ({*UP, *DOWN}, [])


def test_limmas_f_test_names_its_columns_for_their_contrasts():
    frame = pd.DataFrame(
        {"KOvsWT": LFC, "OEvsWT": -LFC, "AveExpr": 5 + NOISE, "F": STAT**2, "adj.P.Val": PADJ}
    )
    lists = read_contrasts(frame.set_axis(GENE))
    assert {name: set(genes.up) for name, genes in lists.items()} == {"KOvsWT": set(UP), "OEvsWT": set(DOWN)}


def test_scanpys_wide_tables():
    frame = pd.DataFrame(
        {"0_n": GENES[:40], "0_s": 9 + NOISE[:40], "1_n": GENES[40:80], "1_s": 7 + NOISE[:40]}
    )
    assert ups(csv(frame, index=True)) == [set(GENES[:40]), set(GENES[40:80])]
    own = {"names": GENE, "logfoldchanges": LFC, "pvals_adj": PADJ}
    turned = own | {"names": GENE[::-1].tolist()}
    two_rows = pd.concat({"0": pd.DataFrame(own), "1": pd.DataFrame(turned)}, axis=1)
    assert ups(csv(two_rows, index=True)) == [set(UP), OTHER_UP]


@pytest.mark.parametrize("header", [False, True])
def test_one_named_list_in_each_row(header):
    named = {"B": GENES[:12], "CD4+ T": GENES[12:24], "NK": GENES[24:36]}
    lists = read_contrasts(csv(pd.DataFrame(named).T, index=True, header=header))
    assert {name: genes.genes for name, genes in lists.items()} == named


def test_numbered_lists_that_start_alike_stay_apart():
    lists = read_contrasts(csv(pd.DataFrame({0: GENES[:10], 1: GENES[:6] + GENES[20:24]})))
    assert lists["1"].genes == GENES[:6] + GENES[20:24]


def test_maxquants_q_value_and_significance():
    report = {"Gene names": GENE, "Ratio H/L": 2**LFC, "Intensity": MEAN * 1e6, "Q-value": NOISE / 100}
    genes = read_genes(pd.DataFrame(report))
    assert (genes.exploratory, genes.significant_rows, genes.up[0] in UP) == (True, None, True)
    assert_planted(read_genes(pd.DataFrame({**report, "Ratio H/L Significance B": P})))


def test_an_arrays_detection_p_value_tests_no_change():
    levels = {"gene": GENE, "s1": MEAN, "Detection Pval": 1 / (1 + MEAN) ** 2}
    assert asked(pd.DataFrame(levels))[0] == "effect_column"


def test_samples_named_like_statistics():
    genes = (GENES * 4)[:1100]
    levels = np.random.default_rng(0).lognormal(5, 2, 1100)
    with pytest.raises(InputError, match="count matrix"):
        read_genes(pd.DataFrame({"gene": genes, "log_phase": levels, "stat_phase": levels * 1.1}))


def test_lone_columns_that_would_rank_wrongly_as_scores():
    assert asked(pd.DataFrame({"Name": GENE, "Score": P}))[0] == "p_column"
    assert asked(pd.DataFrame({"gene": GENE, "x": 2**LFC})) == ("effect_scale", ("ratio", "score"))
    assert asked(pd.DataFrame({"gene": GENE, "mean_rank": P.rank() + NOISE}))[0] == "effect_scale"
    assert set(read_genes(pd.DataFrame({"gene": GENE, "WT": MEAN, "KO/WT": 2**LFC}), top=10).up) < set(UP)


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("1", "0"), ("x", "")])
def test_columns_that_tick_genes(words):
    ticks = {"gene": GENE, "KO": np.where(IS_HIT, *words)}
    assert asked(csv(pd.DataFrame(ticks))) == ("contrast", ("KO", "all rows"))
    assert len(read_genes(csv(pd.DataFrame(ticks)), contrast="all rows").genes) == 300
    lists = read_contrasts(csv(pd.DataFrame({**ticks, "OE": np.where(GENE.isin(OTHER_UP), *words)})))
    assert [set(genes.genes) for genes in lists.values()] == [{*UP, *DOWN}, OTHER_UP]


def test_limmas_verdicts():
    verdicts = (np.sign(LFC) * IS_HIT).astype(int)
    assert ups(pd.DataFrame({"gene": GENE, "KO": verdicts, "OE": -verdicts})) == [set(UP), set(DOWN)]


def test_stacked_by_dose_or_by_two_factors():
    assert asked(pd.concat([SOURCE.assign(uM=dose) for dose in (0.1, 2.5)]))[1] == ("0.1", "2.5")
    parts = [SOURCE.assign(tissue=tissue, drug=drug) for tissue in "AB" for drug in "xy"]
    assert asked(pd.concat(parts))[1] == ("A / x", "A / y", "B / x", "B / y")


def test_adjusted_p_values_under_a_raw_name():
    rng = np.random.default_rng(0)
    raw = np.r_[rng.uniform(0.002, 0.01, 1200), rng.uniform(size=2800)]
    adjusted = stats.false_discovery_control(raw)
    frame = pd.DataFrame({"gene": protein_coding()[:4000], "logFC": rng.normal(size=4000), "p": adjusted})
    assert asked(frame) == ("padj_column", ("p", "none"))
    genes = read_genes(frame, padj_column="p")
    assert (len(genes.genes), genes.exploratory) == ((adjusted < 0.05).sum(), False)
    assert set(read_genes(frame.assign(p=raw)).genes) == set(genes.genes)


def test_modules_in_any_order():
    assert asked(pd.DataFrame({"gene": GENE, "color": np.where(NOISE < 0.5, "blue", "red")}))[0] == "group"
