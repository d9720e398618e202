"""Small inputs with a planted answer: the hypoxia genes go up."""

from functools import cache

import numpy as np
import pandas as pd

from arise_core.api import start
from arise_core.genesets.library import load_library
from arise_core.inputs import read_genes
from arise_core.inputs.examples import EXAMPLES

PLANTED = "HALLMARK_HYPOXIA"


@cache
def hallmark():
    return {gene_set.id: gene_set for gene_set in load_library("hallmark").sets}


def planted_table(pathway=PLANTED, hits=60):
    """DESeq2's columns. The first `hits` genes of the pathway go up, and 20 other genes go down."""
    rng = np.random.default_rng(0)
    up = list(hallmark()[pathway].genes[:hits])
    rest = sorted({gene for gene_set in hallmark().values() for gene in gene_set.genes} - set(up))
    genes = up + list(rng.permutation(rest))
    changed = hits + 20 if hits else 0
    p = np.r_[np.geomspace(1e-30, 1e-8, changed), rng.uniform(0.02, 1, len(genes) - changed)]
    change = np.r_[
        np.full(hits, 2.5), np.full(changed - hits, -1.5), rng.normal(0, 0.2, len(genes) - changed)
    ]
    padj = np.where(p < 0.01, p * 50, 0.9 + p / 10)
    return pd.DataFrame({"gene": genes, "log2FoldChange": change, "pvalue": p, "padj": padj})


def csv(table):
    return table.to_csv(index=False).encode()


@cache
def planted_genes():
    return read_genes(planted_table())


def planted_loop(oracle="simulated", **options):
    return start(planted_genes(), oracle=oracle, **options)


@cache
def _influenza():
    return read_genes(next(example for example in EXAMPLES if example.key.startswith("flu")).path)


def lasting_loop(rounds=12):
    """A real experiment, with enough open pathways to use all its rounds."""
    return start(_influenza(), oracle="simulated", rounds=rounds)
