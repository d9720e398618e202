import numpy as np
import pytest

from arise_core.inputs import read_genes
from tests.inputs.planted import csv, deseq2

TABLE = deseq2().set_index("gene")
MEAN = TABLE["baseMean"]
SHARE = 1 / (1 + 2 ** -TABLE["log2FoldChange"])
TREATED, CONTROL = 2 * MEAN * SHARE, 2 * MEAN * (1 - SHARE)


def read_with(**columns):
    return read_genes(csv(TABLE.drop(columns="baseMean").assign(**columns), index=True)).table


@pytest.mark.parametrize(
    "columns",
    [
        *({name: MEAN} for name in ["baseMean", "AveExpr", "logCPM", "mean_obs", "Mean expression"]),
        {"baseMeanA": CONTROL, "baseMean": MEAN, "baseMeanB": TREATED},
        {"value_1": CONTROL, "value_2": TREATED},
        {"WT_FPKM": CONTROL, "KO_FPKM": TREATED},
        {"WT1": CONTROL, "WT2": CONTROL, "KO1": TREATED, "KO2": TREATED},
    ],
)
def test_mean_expression_is_kept(columns):
    table = read_with(**columns)
    assert np.allclose(table["expression"], MEAN[table["gene"]])


@pytest.mark.parametrize("name", ["pct.1", "KO_mean", "baseMeanB", "value_2", "length"])
def test_one_groups_level_is_not_mean_expression(name):
    assert "expression" not in read_with(**{name: TREATED})


def test_galaxy_writes_no_header():
    table = read_genes(csv(deseq2(), header=False)).table
    assert np.allclose(table["expression"], MEAN[table["gene"]])


def test_expression_of_the_hits_alone_is_left_out():
    assert "expression" not in read_genes(deseq2().query("padj < 0.05")).table
