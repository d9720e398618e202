"""However a table was saved, it gives the same genes."""

import bz2
import datetime
import gzip
import lzma
from csv import QUOTE_ALL
from pathlib import Path

import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import Upload, read_genes
from tests.inputs.planted import (
    GENES,
    assert_planted,
    csv,
    deseq2,
    noted,
    packed,
    renamed,
    rows_of,
    text,
    xlsx,
)

CSV = deseq2().to_csv(index=False)
TSV = CSV.replace(",", "\t")
HEADER, BODY = CSV.split("\n", 1)
LINES = BODY.splitlines()
SHORT = renamed(gene="gene", log2FoldChange="log2 fold change", pvalue="p value")

RESAVED = {
    "tabs": TSV,
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": deseq2().to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": deseq2().to_csv(index=False, decimal=","),
    "tabs and decimal commas": deseq2().to_csv(index=False, sep="\t", decimal=","),
    "spaces": CSV.replace(",", " "),
    "spaces in names too": SHORT.to_csv(index=False).replace(",", " "),
    "aligned": deseq2().to_string(index=False, float_format="{:.8g}".format),
    "bars": CSV.replace(",", "|"),
    "markdown": "\n".join(f"| {x.replace(',', ' | ')} |" for x in [HEADER, ",".join(["---"] * 7), *LINES]),
    "space after comma": deseq2().to_csv(index=False, quoting=QUOTE_ALL).replace(",", ", "),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "blank lines": "\n\n" + CSV.replace("\n", "\n\n"),
    "empty rows": ",,,,,,\n" + CSV.replace("\n", "\n,,,,,,\n", 5),
    "title": "Table S2. Genes, treated vs. control; n = 3\n\n" + CSV,
    "padded title": "Supplementary table,,,,,,\nDate,2024,,,,,\n" + CSV,
    "comments": "# made by a pipeline, v1.2\n# gene,log2FoldChange\n" + CSV + "# the end\n",
    "commented header": "#" + TSV,
    "separator hint": "sep=;\n" + CSV.replace(",", ";"),
    "units row": f"{HEADER}\nsymbol,counts,log2,log2,z,raw,BH\n{BODY}",
    "footnote": CSV + "\nP-values are from a Wald test, two-sided, on 3 samples\n",
    "repeated header": "\n".join([HEADER, *LINES[:150], HEADER, *LINES[150:]]),
    "R's short header": TSV.removeprefix("gene\t"),
    "R's short header with spaces": CSV.removeprefix("gene,").replace(",", " "),
    "R's row numbers": deseq2().to_csv(),
    "R's short header over row numbers": deseq2().to_csv(sep="\t", index_label=False),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty first column": "," + CSV.replace("\n", "\n,"),
    "whole lines quoted": "\n".join(f'"{line}"' for line in [HEADER, *LINES]),
    "typographic minus": CSV.replace("-", "−"),
    "powers of ten": TSV.replace("e-", " × 10^-"),
    "no header": BODY,
    "code fence": f"```csv\n{CSV}```",
    "totals row": CSV + "Total,1,2,3,4,5,6",
    "stray NUL": CSV.replace(",", "\0,", 9),
    "line break in a cell": deseq2().assign(note="two\nlines, quoted").to_csv(index=False),
    "open quote": "\n".join(
        f"{x}\t" + ('"5 prime' if n == 9 else "a b") for n, x in enumerate(TSV.splitlines())
    ),
}


@pytest.mark.parametrize("content", RESAVED.values(), ids=RESAVED)
def test_resaved_text(content):
    genes = read_genes(text(content, "wrong.xlsx"))
    assert_planted(genes)
    assert genes.rows == 300
    expected = deseq2().set_index("gene").loc[genes.background]
    assert genes.table["log2fc"].tolist() == pytest.approx(expected["log2FoldChange"].tolist())
    assert genes.table["p"].tolist() == pytest.approx(expected["pvalue"].tolist(), rel=1e-6, abs=0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(encoding):
    assert_planted(read_genes(text("Gènes régulés, 5 µM\n" + CSV, encoding=encoding)))


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: packed({"a": data}).data]
)
def test_compression(pack):
    assert_planted(read_genes(Upload("table.csv", pack(CSV.encode()))))


def test_a_separator_inside_an_unquoted_description():
    table = deseq2().assign(name="a kinase")[["gene", "name", "log2FoldChange", "pvalue", "padj"]]
    assert_planted(read_genes(text(table.to_csv(index=False).replace("a kinase", "a kinase, type 2", 40))))


def test_a_row_with_shifted_cells_is_named():
    lines = [HEADER, *LINES[:99], LINES[99].replace(".", ",", 1), *LINES[100:]]
    with pytest.raises(InputError, match="line 101: there are 8 cells"):
        read_genes(text("\n".join(lines)))


def test_paths_and_frames(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(CSV)
    indexed = deseq2().set_index("gene")
    for source in [path, str(path), deseq2(), indexed, indexed.rename_axis(None), deseq2().sample(frac=1)]:
        assert_planted(read_genes(source))
    assert_planted(read_genes(deseq2().convert_dtypes().astype({"gene": "category"})))


def test_workbook_with_a_title_and_a_legend():
    legend = [["Column", "Meaning"], ["padj", "Adjusted p-value"], ["stat", "Wald statistic"]]
    rows = [["Table S1"], [], *[[None, *row] for row in rows_of(deseq2())]]
    genes = read_genes(xlsx(Legend=legend, Empty=[], Results=rows))
    assert_planted(genes)
    assert genes.reading["Sheet"] == "Results"


def test_sheets_are_a_choice():
    book = xlsx(A=rows_of(deseq2().head(100)), B=rows_of(deseq2()))
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(book)
    assert (asked.value.flag, asked.value.choices) == ("--sheet", ("A", "B"))
    assert_planted(read_genes(book, sheet="b"))
    assert_planted(read_genes(book, sheet="2"))
    with pytest.raises(InputError, match="Choose one of: A, B"):
        read_genes(book, sheet="C")


def test_old_excel_format():
    genes = read_genes(Path(__file__).with_name("two_sheets.xls"), sheet="Second")
    assert genes.genes == ["TP53", "SEPTIN9", "EGFR"]


def test_text_pasted_into_a_workbook():
    assert_planted(read_genes(xlsx(Sheet=[[line] for line in CSV.splitlines()])))
    shifted = rows_of(deseq2())
    assert_planted(read_genes(xlsx(Sheet=[shifted[0][1:], *shifted[1:]])))


def test_date_cells():
    cells = ["Gene", "TP53", datetime.datetime(2023, 9, 2), datetime.date(2023, 3, 1), "MYC"]
    genes = read_genes(xlsx(Sheet=[[cell] for cell in cells]))
    assert genes.genes == ["TP53", "SEPTIN2", "MYC"]
    assert genes.unmapped == ("2023-03-01",)


def test_comparisons_named_above_their_columns():
    table = renamed(gene="gene", log2FoldChange="logFC", padj="FDR")
    rows = [[gene, -change, 1.0, change, padj] for gene, change, padj in table.to_numpy().tolist()]
    book = xlsx(Sheet=[[None, "2 h", None, "24 h", None], ["gene", "logFC", "FDR", "logFC", "FDR"], *rows])
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(book)
    assert asked.value.choices == ("2 h logFC", "24 h logFC")
    assert_planted(read_genes(book, contrast="24 h"))


LISTED = ["TP53", "EGFR", "MYC", "KRAS", "HLA-A", "SET"]


@pytest.mark.parametrize(
    "content",
    [
        "TP53\nEGFR\nMYC\nKRAS\nHLA-A\nSET",
        "Gene Symbol\nTP53\nEGFR\nMYC\nKRAS\nHLA-A\nSET\n",
        "x\ntp53\negfr\nmyc\nkras\nhla-a\nset\n",
        "These are the genes that we found\nTP53\nEGFR\nMYC\nKRAS\nHLA-A\nSET\n",
        "TP53, EGFR, MYC, KRAS, HLA-A, SET.",
        "Genes: TP53; EGFR; MYC; KRAS; HLA-A; SET",
        "TP53 EGFR MYC KRAS HLA-A SET",
        "TP53\tEGFR\tMYC\tKRAS\tHLA-A\tSET",
        "TP53,EGFR,MYC\nKRAS,HLA-A,SET\n",
        "TP53 EGFR MYC\nKRAS HLA-A SET\n",
        "TP53, EGFR\nMYC\nKRAS,\nHLA-A SET\nTP53",
        "['TP53', 'EGFR', 'MYC', 'KRAS', 'HLA-A', 'SET']",
        'c("TP53", "EGFR", "MYC", "KRAS", "HLA-A", "SET")',
        '[1] "TP53" "EGFR" "MYC"\n[4] "KRAS" "HLA-A" "SET"',
        '"","x"\n"1","TP53"\n"2","EGFR"\n"3","MYC"\n"4","KRAS"\n"5","HLA-A"\n"6","SET"\n',
        "1. TP53\n2. EGFR\n3. MYC\n4. KRAS\n5. HLA-A\n6. SET",
        "TP53 tumor protein\nEGFR growth factor receptor\nMYC\nKRAS small GTPase\nHLA-A class one\nSET",
        "7157\n1956\n4609\n3845\n3105\n6418",
        "7157, 1956, 4609, 3845, 3105, 6418",
        "7157,1956,4609\n3845,3105,6418",
        "symbol,note\nTP53,a b\nEGFR,c d\nMYC,\nKRAS,e f\nHLA-A,g\nSET,h\n",
    ],
)
def test_pasted_lists(content):
    genes = read_genes(text(content))
    assert genes.genes == LISTED
    assert genes.unmapped == ()
    assert genes.up == genes.down == []
    assert set(genes.chosen["rank"]) == {1}
    assert noted(genes, "protein-coding")
    assert not genes.exploratory


def test_lists_in_memory():
    for source in [
        LISTED,
        iter(LISTED),
        pd.Series(LISTED),
        pd.Index(LISTED),
        [7157, None, 1956.0, *LISTED[2:]],
    ]:
        assert read_genes(source).genes == LISTED
    assert read_genes(set(LISTED)).genes == sorted(LISTED)


def test_lists_side_by_side_are_a_choice():
    lists = csv(pd.DataFrame({"Treated": GENES[:20], "Knockout": GENES[20:40]}))
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(lists)
    assert (asked.value.option, asked.value.choices) == ("gene_column", ("Treated", "Knockout"))
    assert read_genes(lists, gene_column="Knockout").genes == GENES[20:40]
