"""The classical tools, run from the same files and on the same gene sets."""

import logging
import warnings
from pathlib import Path

import gseapy
import numpy as np
import pandas as pd
from scipy import stats

from arise_core.genesets.family import Family
from arise_core.genesets.library import Library
from arise_core.inputs import GeneList
from benchmarks.cases import TOP_GENES


def read_with_pandas(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t").rename(columns={"pvalue": "p"})
    return table.dropna(subset=["gene", "log2fc"]).drop_duplicates("gene")


def prerank(table: pd.DataFrame, library: Library, threads: int) -> pd.DataFrame:
    """GSEApy with 1,000 permutations, on signed -log10 p or else the fold change. Best pathway first."""
    score = table["log2fc"]
    if table["p"].notna().any():
        score = np.sign(score) * -np.log10(table["p"].clip(1e-300))
    ranking = pd.Series(score.to_numpy(), table["gene"].to_numpy()).dropna().sort_values(ascending=False)
    sets = {gene_set.id: list(gene_set.genes) for gene_set in library.sets}
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        found = gseapy.prerank(
            ranking,
            sets,
            permutation_num=1000,
            min_size=10,
            max_size=500,
            threads=threads,
            seed=0,
            no_plot=True,
        ).res2d
    logging.disable(logging.NOTSET)
    found = found.assign(p=found["NOM p-val"].astype(float), size=-found["NES"].astype(float).abs())
    found = found.sort_values(["p", "size"])
    return pd.DataFrame({"pathway": found["Term"], "called": found["FDR q-val"].astype(float) < 0.05})


def threshold_test(genes: GeneList, family: Family) -> pd.DataFrame:
    """SciPy's hypergeometric test on adjusted p < 0.05 and |log2FC| > 1, or the top genes if too few."""
    table = genes.table
    listed = (((table["padj"] < 0.05) | table["p"].isna()) & (table["log2fc"].abs() > 1)).to_numpy()
    if listed.sum() < 10:
        listed = np.arange(len(table)) < TOP_GENES
    overlap = family.matrix @ listed.astype(float)
    p = stats.hypergeom.sf(overlap - 1, len(table), family.sizes, listed.sum())
    found = pd.DataFrame({"pathway": family.ids, "called": stats.false_discovery_control(p) < 0.05})
    return found.iloc[np.argsort(p, kind="stable")]
