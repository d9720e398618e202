"""The results of scanpy and PyDESeq2, from the real packages."""

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import read_contrasts, read_genes
from tests.inputs.planted import GENES

pytestmark = pytest.mark.filterwarnings("ignore")


def counts(groups, size):
    """Twenty genes of its own are eight times higher in each group but the last."""
    rng = np.random.default_rng(0)
    labels = np.repeat(groups, size)
    means = np.tile(rng.uniform(20, 200, 300), (len(labels), 1))
    for number, group in enumerate(groups[:-1]):
        means[labels == group, 20 * number : 20 * number + 20] *= 8
    index = [f"sample{n}" for n in range(len(labels))]
    values = pd.DataFrame(rng.negative_binomial(50, 50 / (50 + means)), index=index, columns=GENES)
    return values, pd.DataFrame({"kind": pd.Categorical(labels)}, index=index)


def test_anndata():
    scanpy = pytest.importorskip("scanpy")
    values, cells = counts(["0", "1", "T cell"], 30)
    data = scanpy.AnnData(np.log1p(values), obs=cells)
    with pytest.raises(InputError, match="no marker genes yet"):
        read_genes(data)
    scanpy.tl.rank_genes_groups(data, "kind", key_added="markers", pts=True)
    lists = read_contrasts(data, min_lfc=2)
    assert list(lists) == ["0", "1", "T cell"]
    assert (set(lists["0"].up), set(lists["1"].up)) == (set(GENES[:20]), set(GENES[20:40]))
    assert (lists["0"].is_markers, len(lists["0"].background)) == (True, 300)
    with pytest.raises(ChoiceNeeded, match="--group"):
        read_genes(data)

    scanpy.tl.rank_genes_groups(data, "kind", key_added="one", groups=["1"], reference="T cell")
    with pytest.raises(InputError, match="several marker tests"):
        read_genes(data)
    assert set(read_genes(data.uns["one"], min_lfc=2).up) == set(GENES[20:40])
    assert list(read_contrasts(data.uns["one"])) == ["1"]


def test_deseq_stats():
    pytest.importorskip("pydeseq2")
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.ds import DeseqStats

    values, samples = counts(["treated", "control"], 3)
    dataset = DeseqDataSet(counts=values.iloc[:, :80], metadata=samples, design="~kind", quiet=True, n_cpus=1)
    dataset.deseq2()
    stats = DeseqStats(dataset, contrast=["kind", "treated", "control"], quiet=True, n_cpus=1)
    with pytest.raises(InputError, match="summary"):
        read_genes(stats)
    stats.summary()
    genes = read_genes(stats, min_lfc=1.5)
    assert (set(genes.up), genes.down, genes.conditions) == (set(GENES[:20]), [], ("treated", "control"))
    assert np.allclose(genes.table["expression"], stats.results_df.loc[genes.background, "baseMean"])
    assert list(read_contrasts(stats)) == ["treated vs control"]
