"""What cannot be used gets the reader's own error, with the cause, and never a crash."""

import contextlib
import gzip
import io
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import Upload, read_genes
from arise_core.inputs.files import sources
from arise_core.inputs.gmt import read_gmt
from tests.inputs.planted import GENES, csv, deseq2, rows_of, text, xlsx

RNG = np.random.default_rng(0)
COUNTS = pd.DataFrame(
    RNG.poisson(RNG.lognormal(4, 2, (300, 1)), (300, 4)), columns=["T_1", "T_2", "P_1", "P_2"]
)
REFUSED = {
    "is empty": text(" \n"),
    "no rows of data": text("gene,logFC,padj\n"),
    "no known genes": text("apple\nbanana\ncherry"),
    "count matrix": csv(COUNTS.assign(gene=GENES)),
    "expression matrix": csv(np.log2(COUNTS + 0.5).assign(gene=GENES)),
    "probe ids": csv(deseq2().assign(gene=[f"{200000 + n}_s_at" for n in range(300)])),
    "transcript ids": csv(deseq2().assign(gene=[f"ENST{n:011}.2" for n in range(300)])),
    "no gene column": csv(deseq2().drop(columns="gene")),
    "results of an enrichment tool": csv(deseq2().assign(gene=lambda table: table["gene"] + ";TP53;MYC")),
    "holds sentences": text("Once upon a time there lived a fox.\nIt had very many friends.\n" * 300),
    "binary": Upload("a.csv", RNG.bytes(3000)),
    "a PDF": text("%PDF-1.7\n"),
    "web page": text("<!DOCTYPE html><html>TP53</html>"),
    "cut short": Upload("a.gz", gzip.compress(csv(deseq2()).data)[:500]),
    "damaged": Upload("a.xls", sources.XLS_MAGIC + bytes(600)),
    "no file": "absent.csv",
    "Give a path": 5,
    "more than 5,000 columns": text("\n".join([",".join(["1.5"] * 5001)] * 3)),
    "more than 2,000,000 rows": text("A\n" * 2_000_002),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_the_cause_is_named(cause):
    with pytest.raises(InputError, match=cause):
        read_genes(REFUSED[cause])


@pytest.mark.parametrize("read", [read_genes, read_gmt])
def test_a_small_archive_that_unpacks_to_gigabytes(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 8 * sources.MB)
    archive = Upload("big.gz", gzip.compress(b"TP53\n" * 2_000_000) * 300)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks to more than 8 MB"):
            read(archive)
        assert tracemalloc.get_traced_memory()[1] < 40 * sources.MB
    finally:
        tracemalloc.stop()


def test_an_oversized_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", sources.MB)
    (tmp_path / "big.txt").write_bytes(b"TP53\n" * 300_000)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_genes(tmp_path / "big.txt")


def test_a_stray_cell_in_the_far_corner_of_a_sheet():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "TP53", "x"
    book.save(buffer)
    with pytest.raises(InputError, match="more than 5,000 columns"):
        read_genes(Upload("far.xlsx", buffer.getvalue()))


def test_a_sheet_that_is_both_long_and_wide():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["B90000"], book.active["ZZ1"] = "TP53", "x"
    book.save(buffer)
    with pytest.raises(InputError, match="more than 30,000,000 cells"):
        read_genes(Upload("far.xlsx", buffer.getvalue()))


def read_or_refuse(upload, **options):
    with contextlib.suppress(InputError):
        assert any(gene_set.genes for gene_set in read_gmt(upload).sets)
    with contextlib.suppress(InputError, ChoiceNeeded):
        table = read_genes(upload, **options).table
        assert table["gene"].is_unique
        assert table["chosen"].any()
        assert table["rank"].is_monotonic_increasing
        assert table[["p", "padj"]].stack().dropna().between(0, 1).all()


NAMES = st.sampled_from(
    ["gene", "logFC", "FC", "p", "padj", "-log10 p", "t", "cluster", "status", "x", "", "#"]
)
ODD = st.sampled_from(
    ["", "NA", "inf", "-inf", "0", "1", "1,5", "1e999", '"', "2-Sep", "up", "Trp53", "7157"]
)
KINDS = st.sampled_from([st.sampled_from(GENES), st.floats(0, 1).map(str), st.floats(-9, 9).map(str), ODD])


@st.composite
def tables(draw):
    kinds = [st.sampled_from(GENES), *draw(st.lists(KINDS, max_size=4))]
    row = st.tuples(*(st.one_of(kind, kind, kind, ODD) for kind in kinds))
    rows = [
        draw(st.lists(NAMES, min_size=len(kinds) - 1, max_size=len(kinds))),
        *draw(st.lists(row, max_size=12)),
    ]
    separator = draw(st.sampled_from(",;\t |"))
    return "\n".join(map(separator.join, rows))


@settings(max_examples=100)
@given(tables(), st.sampled_from([{}, {"top": 3}, {"top": 3, "species": "other"}, {"direction": "up"}]))
def test_any_table_gives_a_result_or_a_message(content, options):
    read_or_refuse(text(content), **options)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 8)):
        start = rng.integers(0, min(len(data), rng.choice([80, len(data)])) + 1)
        data[start : start + rng.choice([0, 1, 1, 30])] = rng.choice(
            [b"", b'"', b"\n", b",", b"\t", rng.bytes(2)]
        )
    return bytes(data[: rng.choice([len(data), len(data), rng.integers(len(data) + 1)])])


def test_damaged_files_give_a_result_or_a_message():
    table, rng = deseq2().head(40), np.random.default_rng(0)
    originals = [
        csv(table),
        csv(table, sep=" ", header=False),
        xlsx(S=rows_of(table)),
        text("S\tna\tTP53\tMYC\n" * 3),
    ]
    for original in originals * 20:
        read_or_refuse(Upload("damaged", damaged(original.data, rng)), top=5)
