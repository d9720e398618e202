"""Naming the regulator behind a table, beside decoupler's ULM on the same tables and network."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import decoupler
import numba
import numpy as np
import pandas as pd
from scipy.special import ndtri

from arise_core import read_genes
from arise_core.enrichment.regulators import find_regulators
from arise_core.enrichment.strata import gene_strata
from arise_core.genesets.network import Network, load_network
from arise_core.inputs import GeneList
from arise_core.paths import ASSETS
from benchmarks.cases import Table, genes_of, tables
from benchmarks.summary import in_parallel, share

# decoupler starts Numba's threads before the workers are forked, which OpenMP does not survive.
numba.config.THREADING_LAYER = "workqueue"

# Model-labelled: the factors that count for an experiment, by a word of its first target pathway.
KNOWN = {
    "INTERFERON": {"STAT1", "STAT2", "IRF1", "IRF9"},
    "NFKB": {"RELA", "NFKB1", "REL", "NFKB"},
    "HYPOXIA": {"HIF1A", "EPAS1", "ARNT"},
    "TGF_BETA": {"SMAD2", "SMAD3", "SMAD4"},
    "P53": {"TP53"},
    "ESTROGEN": {"ESR1"},
    "ANDROGEN": {"AR"},
    "STAT3": {"STAT3"},
    "UNFOLDED": {"ATF4", "XBP1", "ATF6", "DDIT3"},
}
SHUFFLES, ULM_SHUFFLES = 5, 1
Method = Callable[[GeneList, Path], pd.DataFrame]


@cache
def _network(path: Path) -> Network:
    return load_network(path)


@cache
def _edges(path: Path) -> pd.DataFrame:
    """The same network for decoupler, with the same current symbols."""
    network = _network(path)
    edges = network.weights.tocoo()
    sources, targets = np.array(network.regulators)[edges.row], np.array(network.targets)[edges.col]
    return pd.DataFrame({"source": sources, "target": targets, "weight": edges.data})


def _arise(genes: GeneList, path: Path, *, read_again: bool = False) -> pd.DataFrame:
    table = find_regulators(genes, _edges(path) if read_again else _network(path)).table
    return table.assign(called=table["status"] == "enriched").set_index("regulator")


def _ulm(genes: GeneList, path: Path) -> pd.DataFrame:
    """On each gene's signed z, or its fold change where the table has no p-values."""
    table = genes.table
    sign = table["direction"].map({"up": 1.0, "down": -1.0, "none": 0.0})
    values = sign * -ndtri(table["p"].clip(1e-300) / 2) if table["p"].notna().any() else table["log2fc"]
    data = pd.DataFrame([np.nan_to_num(values.to_numpy(dtype=float))], columns=genes.background)
    scores, q = decoupler.mt.ulm(data, _edges(path), tmin=5)
    found = pd.DataFrame({"score": scores.iloc[0], "called": q.iloc[0] < 0.05})
    return found.sort_values("score", key=abs, ascending=False)


def shuffled(genes: GeneList, seed: int, *, within_strata: bool) -> GeneList:
    """The same statistics under other genes' names."""
    rng = np.random.default_rng([4, seed])
    names = np.array(genes.background, dtype=object)
    strata = gene_strata(genes) if within_strata else np.zeros(len(names))
    for stratum in np.unique(strata):
        names[strata == stratum] = rng.permutation(names[strata == stratum])
    return replace(genes, table=genes.table.assign(gene=names))


def _plain(genes: GeneList) -> GeneList:
    table = genes.table.assign(direction="none", log2fc=np.nan, rank=np.where(genes.table["chosen"], 1, 2))
    return replace(genes, table=table)


def _outcome(method: Method, path: Path, shuffles: int, table: Table) -> dict:
    genes = genes_of(table)
    started = time.process_time()
    # Both are timed from a DataFrame of the network.
    found = _arise(genes, path, read_again=True) if method is _arise else method(genes, path)
    outcome = {"seconds": time.process_time() - started, "calls": found["called"].sum()}
    if not table.targets:
        return outcome
    known = found.index.isin(next(KNOWN[word] for word in KNOWN if word in table.targets[0]))
    by_score = np.argsort(-found["score"].abs().to_numpy(), kind="stable")
    seeds = range(len(genes.table), len(genes.table) + shuffles)
    return outcome | {
        "top": known[:3].any(),
        "top by score": known[by_score[:3]].any(),
        "called": (known & found["called"]).any(),
        **{
            key: [method(make(seed), path)["called"].any() for seed in seeds]
            for key, make in [
                ("shuffled", partial(shuffled, genes, within_strata=False)),
                ("strata", partial(shuffled, genes, within_strata=True)),
                ("plain", partial(shuffled, _plain(genes), within_strata=True)),
            ]
            if key != "plain" or method is _arise
        },
    }


def _column(method: Method, shared: Path, shuffles: int) -> dict[str, str]:
    path = shared / "benchmark" / "collectri.csv.gz"
    airway = method(read_genes(ASSETS / "examples" / "airway_dex.csv.gz"), path)
    receptor = airway.loc["NR3C1"]
    work = partial(_outcome, method, path, shuffles)
    real = pd.DataFrame(in_parallel(work, tables(shared, "perturbation")))
    nulls = pd.DataFrame(in_parallel(work, tables(shared, "no-effect")))

    def any_call(key: str) -> str:
        return f"{share(real[key].sum())} of {len(real[key].sum())}" if key in real else ""

    return {
        f"Known factor in the top three, of {len(real)}": f"{real['top'].sum()}",
        "The same, ordered by score alone": f"{real['top by score'].sum()}",
        "Known factor called": f"{real['called'].sum()}",
        "Factors called, median (most)": f"{real['calls'].median():g} ({real['calls'].max()})",
        "NR3C1 in airway": f"rank {airway.index.get_loc('NR3C1') + 1}, score {receptor['score']:+.1f}, "
        + ("called" if receptor["called"] else "not called")
        + f"; {airway['called'].sum()} called in all",
        "Any call, gene names shuffled": any_call("shuffled"),
        "Any call, shuffled among genes of one kind": any_call("strata"),
        "The same, as a plain list": any_call("plain"),
        f"Any call, {len(nulls)} no-effect tables": f"{(nulls['calls'] > 0).sum()}",
        "Processor time a table, median": f"{real['seconds'].median():.2f} s",
        "The same, no-effect tables": f"{nulls['seconds'].median():.2f} s",
    }


def measure(shared: Path) -> dict:
    for table in tables(shared, "perturbation", "no-effect"):
        genes_of(table)
    ours, theirs = _column(_arise, shared, SHUFFLES), _column(_ulm, shared, ULM_SHUFFLES)
    return {"known": [{"Measure": name, "ARISE": ours[name], "ULM": theirs[name]} for name in ours]}
