"""A small experiment whose answer is known by construction, and ways to save it."""

import io
import zipfile
from functools import cache

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

from arise_core.errors import ChoiceNeeded
from arise_core.genes.identifiers import protein_coding
from arise_core.inputs import Upload, read_genes

GENES = protein_coding()[7::60][:300]
np.random.default_rng(0).shuffle(GENES)
# The first 30 genes change, strongest first: two up, one down, and so on.
UP = [gene for n, gene in enumerate(GENES[:30]) if n % 3]
DOWN = GENES[:30:3]

MOUSE = {
    "Trp53": "TP53",
    "Cdkn1a": "CDKN1A",
    "H2-Ab1": "HLA-DQB1",
    "Zfp42": "ZFP42",
    "Cyp3a11": "CYP3A5",
    "Actb": "ACTB",
    "Mdm2": "MDM2",
    "mt-Nd1": "MT-ND1",
}


@cache
def _deseq2():
    rng = np.random.default_rng(1)
    z = np.r_[np.linspace(12, 6, 30) * np.where(np.arange(30) % 3, 1, -1), rng.uniform(-1.9, 1.9, 270)]
    error = rng.uniform(0.2, 0.5, 300)
    p = 2 * stats.norm.sf(np.abs(z))
    columns = {
        "gene": GENES,
        "baseMean": rng.lognormal(6, 1.5, 300),
        "log2FoldChange": z * error,
        "lfcSE": error,
        "stat": z,
        "pvalue": p,
        "padj": stats.false_discovery_control(p),
    }
    return pd.DataFrame(columns).sort_values("gene", ignore_index=True)


def deseq2():
    return _deseq2().copy()


def renamed(**names):
    """The table with only these columns, in this order: renamed(gene="Symbol", pvalue="P")."""
    return deseq2()[list(names)].rename(columns=names)


def text(content, name="table.txt", encoding="utf-8"):
    return Upload(name, content.encode(encoding))


def csv(frame, **options):
    return text(frame.to_csv(**{"index": False, **options}), "table.csv")


def rows_of(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return Upload("book.xlsx", buffer.getvalue())


def packed(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return Upload("book", buffer.getvalue())


def xlsx_sharing(text, rows):
    with zipfile.ZipFile(io.BytesIO(xlsx(S=[["TP53"]]).data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    row = "<row>" + '<c t="s"><v>0</v></c>' * 10 + "</row>"
    members["xl/sharedStrings.xml"] = f"<sst><si><t>{text}</t></si></sst>"
    members["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{row * rows}</sheetData></worksheet>"
    return packed(members)


def assert_planted(genes, background=300):
    assert (genes.up, genes.down) == (UP, DOWN)
    assert len(genes.background) == background
    assert not genes.exploratory


def asked(source, **options):
    with pytest.raises(ChoiceNeeded) as question:
        read_genes(source, **options)
    return question.value.option, question.value.choices


def noted(genes, words):
    return any(words in note for note in genes.notes)
