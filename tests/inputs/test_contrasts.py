import inspect

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import Upload, contrasts, inspect_contrasts, read_contrasts, read_genes
from arise_core.inputs.files import opening
from arise_core.inputs.options import ABOUT
from tests.inputs.planted import DOWN, GENES, UP, assert_planted, csv, deseq2, noted, renamed, rows_of, xlsx

ONE = renamed(gene="gene", log2FoldChange="logFC", pvalue="PValue", padj="FDR")
OPPOSITE = ONE.assign(logFC=-ONE["logFC"])
FLAT = ONE.assign(FDR=0.9)


def beside(**tables):
    return pd.concat(
        [ONE["gene"], *(t.iloc[:, 1:].add_suffix(f".{name}") for name, t in tables.items())], axis=1
    )


def stacked(column, **tables):
    return pd.concat([table.assign(**{column: name}) for name, table in tables.items()], ignore_index=True)


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        ([xlsx(Legend=[["about"]], A=rows_of(ONE), B=rows_of(OPPOSITE), C=rows_of(FLAT))], "{}"),
        ([csv(beside(A=ONE, B=OPPOSITE, C=FLAT))], "logFC.{}"),
        ([stacked("contrast", A=ONE, B=OPPOSITE, C=FLAT)], "{}"),
        ([stacked("cluster", A=ONE, B=OPPOSITE, C=FLAT)], "{}"),
        ([Upload(f"{n}.csv", csv(t).data) for n, t in zip("ABC", [ONE, OPPOSITE, FLAT], strict=True)], "{}"),
    ],
    ids=["sheets", "side by side", "stacked", "clusters", "files"],
)
def test_every_layout_gives_the_same_contrasts(sources, names):
    lists = read_contrasts(*sources)
    assert list(lists) == [names.format(name) for name in "ABC"]
    first, second, flat = lists.values()
    assert_planted(first)
    assert (second.up, second.down, second.contrast) == (DOWN, UP, "B")
    assert (flat.genes, len(flat.background), noted(flat, "Too few")) == ([], 300, True)


def test_layouts_nest():
    wide = beside(early=ONE, late=OPPOSITE)
    book = xlsx(X=rows_of(stacked("cluster", T=wide, B=wide)), Y=rows_of(ONE))
    lists = read_contrasts(book)
    assert list(lists) == [*(f"X / {c} / logFC.{t}" for c in "TB" for t in ("early", "late")), "Y"]
    assert lists["X / B / logFC.late"].up == DOWN
    assert list(read_contrasts(book, sheet="X", group="T")) == ["T / logFC.early", "T / logFC.late"]


def test_one_list_in_each_column_however_short():
    columns = {"0": GENES[:200], "1": GENES[200:250], "2": GENES[250:253]}
    lists = read_contrasts(csv(pd.DataFrame({name: pd.Series(ids) for name, ids in columns.items()})))
    assert {name: genes.genes for name, genes in lists.items()} == columns
    assert {name: genes.genes for name, genes in read_contrasts(columns).items()} == columns
    assert lists["0"].is_markers


def test_a_lone_table_is_named_after_its_file(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        ONE.to_csv(tmp_path / folder / "result.csv.gz", index=False)
    assert list(read_contrasts(tmp_path / "a" / "result.csv.gz")) == ["result"]
    assert list(read_contrasts(sorted(map(str, tmp_path.glob("*/*.gz"))))) == ["result", "result (2)"]


def test_options_apply_to_all_and_the_file_is_parsed_once(tmp_path, monkeypatch):
    stacked("cluster", A=ONE, B=OPPOSITE).to_csv(path := tmp_path / "all.csv", index=False)
    parsed, parse = [], opening.read_text
    monkeypatch.setattr(opening, "read_text", lambda name, text: parsed.append(name) or parse(name, text))
    lists = read_contrasts(path, direction="up", background=GENES[:100])
    assert [(genes.genes, len(genes.background)) for genes in lists.values()] == [(UP, 100), (DOWN, 100)]
    assert parsed == ["all.csv"]


def test_a_contrast_that_cannot_be_read_is_named_and_does_not_stop_the_others():
    counts = pd.DataFrame({"gene": GENES, "a": np.arange(300) ** 2, "b": np.arange(300) ** 2 + 1})
    book = xlsx(A=rows_of(ONE), Counts=rows_of(counts))
    found = inspect_contrasts(book, Upload("empty.csv", b""))
    assert (list(found.lists), list(found.problems)) == (["book / A"], ["book / Counts", "empty"])
    assert noted(read_contrasts(book)["A"], "count matrix")
    with pytest.raises(InputError, match="count matrix"):
        read_contrasts(counts)
    with pytest.raises(ChoiceNeeded, match="--p-scale"):
        read_contrasts(ONE.assign(PValue=-np.log10(ONE["PValue"])))


def test_a_shared_p_value_goes_to_the_comparison_in_which_the_gene_changed():
    in_first = ONE["gene"].isin(GENES[:15])
    noise = np.random.default_rng(0).normal(0, 0.1, 300)
    table = ONE.drop(columns="logFC").assign(
        logFC_a=ONE["logFC"].where(in_first, noise), logFC_b=ONE["logFC"].mask(in_first, noise), logFC_c=noise
    )
    a, b, c = read_contrasts(table).values()
    assert (set(a.genes), set(b.genes), c.genes) == (set(GENES[:15]), set(GENES[15:30]), [])
    assert a.chosen["log2fc"].abs().is_monotonic_decreasing
    assert read_genes(table, contrast="a").genes == a.genes


def test_markers_are_told_from_changes():
    seurat = ONE.rename(columns={"logFC": "avg_log2FC"}).assign(**{"pct.1": 0.5, "pct.2": 0.4})
    for table, is_markers in [
        (stacked("cluster", A=seurat, B=seurat), True),
        (stacked("cell type", A=ONE.query("logFC > 0"), B=OPPOSITE.query("logFC > 0")), True),
        (stacked("cell type", A=deseq2(), B=deseq2()), False),
        (seurat, False),
    ]:
        assert {genes.is_markers for genes in read_contrasts(table).values()} == {is_markers}


def test_the_limit_on_contrasts():
    table = pd.DataFrame({"gene": (GENES * 3)[:603], "cluster": np.arange(603) // 3})
    with pytest.raises(InputError, match=f"more than {contrasts.MAX_CONTRASTS} contrasts"):
        read_contrasts(table)


@pytest.mark.parametrize("read", [read_genes, read_contrasts])
def test_the_signatures_spell_out_the_declared_options(read):
    assert set(list(inspect.signature(read).parameters)[1:]) == {*ABOUT, "library"}
