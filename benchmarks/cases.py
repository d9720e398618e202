"""The inputs that benchmarks share: real tables, random lists, and lists with planted pathways."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from arise_core import ChoiceNeeded, read_genes
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import PATHWAY_LIBRARIES, Library, load_library
from arise_core.inputs import GeneList
from arise_core.oracles.simulated import Simulation
from arise_core.paths import ASSETS

TOP_GENES = 500
FOUR = list(PATHWAY_LIBRARIES)


@dataclass(frozen=True)
class Table:
    id: str
    path: Path
    kind: str
    study: str
    library: str | Path
    targets: tuple[str, ...]


def tables(shared: Path, *kinds: str) -> list[Table]:
    folder = shared / "benchmark"
    rows = pd.read_csv(folder / "manifest.tsv", sep="\t", dtype=str, keep_default_na=False)
    return [
        Table(
            id=row.id,
            path=folder / row.file,
            kind=row.kind,
            study=row.study,
            library=folder / "kegg.gmt.gz" if row.library == "kegg" else row.library,
            targets=tuple(filter(None, row.targets.split(";"))),
        )
        for row in rows.itertuples()
        if row.kind in kinds
    ]


@cache
def genes_of(table: Table) -> GeneList:
    """The default list, or the top genes where too few are significant."""
    try:
        return read_genes(table.path)
    except ChoiceNeeded:
        return read_genes(table.path, top=TOP_GENES)


@cache
def library_of(source: str | Path) -> Library:
    return load_library(source)


@cache
def _background() -> np.ndarray:
    return np.array(protein_coding(), dtype=object)


def ranked_list(strongest: list[str], up: np.ndarray, rng: np.random.Generator) -> GeneList:
    """These genes as the significant ones, above the other protein-coding genes in random order."""
    listed = set(strongest)
    genes = strongest + [gene for gene in rng.permutation(_background()).tolist() if gene not in listed]
    going_up = np.concatenate([up, rng.random(len(genes) - len(up)) < 0.5])
    table = pd.DataFrame({"gene": genes, "id": genes}).assign(
        log2fc=np.nan,
        statistic=np.nan,
        p=np.nan,
        padj=np.nan,
        rank=np.arange(1, len(genes) + 1),
        direction=np.where(going_up, "up", "down"),
        chosen=np.arange(len(genes)) < len(strongest),
    )
    return GeneList(table)


def random_list(seed: int) -> GeneList:
    """20 to 2,000 genes, evenly on a log scale. Every other list has no ranks and no directions."""
    rng = np.random.default_rng([1, seed])
    size = round(20 * 100 ** rng.random())
    genes = ranked_list(rng.choice(_background(), size, replace=False).tolist(), rng.random(size) < 0.5, rng)
    if seed % 2:
        return GeneList(genes.table.assign(direction="none", rank=np.where(genes.table["chosen"], 1, 2)))
    return genes


@cache
def _example(name: str) -> GeneList:
    return read_genes(ASSETS / "examples" / f"{name}.csv.gz")


def biased_list(seed: int, power: float) -> GeneList:
    """100 to 1,000 genes of an example, each as likely as its percentile of expression to this power."""
    rng = np.random.default_rng([3, seed])
    table = _example(("airway_dex", "lncap_androgen", "tcga_brca_tumour_vs_normal")[seed % 3]).table
    odds = table["expression"].rank(pct=True).to_numpy() ** power
    order = np.argsort(rng.exponential(size=len(table)) / odds)
    place = np.arange(len(table))
    shuffled = table.iloc[order].assign(
        rank=place + 1,
        direction=np.where(rng.random(len(table)) < 0.5, "up", "down"),
        chosen=place < 100 * 10 ** rng.random(),
    )
    return GeneList(shuffled.reset_index(drop=True))


def planted_list(
    library: Library, seed: int, *, pathways: int = 5, share: float = 0.4, noise: int = 200
) -> tuple[GeneList, set[str]]:
    """`share` of the genes of some random pathways of 20 to 200 genes, shuffled among `noise` others."""
    rng = np.random.default_rng([2, seed])
    coding = set(_background())
    eligible = [
        gene_set for gene_set in library.sets if 20 <= len(coding.intersection(gene_set.genes)) <= 200
    ]
    planted = [eligible[number] for number in rng.choice(len(eligible), pathways, replace=False)]
    going_up = {gene: rng.random() < 0.5 for gene in rng.choice(_background(), noise, replace=False)}
    for gene_set in planted:
        genes = sorted(coding.intersection(gene_set.genes))
        going_up |= dict.fromkeys(
            rng.choice(genes, round(share * len(genes)), replace=False).tolist(), rng.random() < 0.5
        )
    order = rng.permutation(list(going_up)).tolist()
    genes = ranked_list(order, np.array([going_up[gene] for gene in order]), rng)
    return genes, {gene_set.id for gene_set in planted}


@cache
def with_hidden_genes(key: str, kept: float) -> tuple[Library, Simulation]:
    """A library that keeps only this share of each set, and a simulated model that knows all of it."""
    whole, rng = load_library(key), np.random.default_rng(3)
    sets = tuple(
        replace(
            gene_set,
            genes=tuple(rng.permutation(gene_set.genes)[: round(kept * len(gene_set.genes))].tolist()),
        )
        for gene_set in whole.sets
    )
    # The key changes too: the embedded prior was learned from the whole sets.
    return replace(whole, key="custom", sets=sets), Simulation(knowledge={s.id: s.genes for s in whole.sets})


def with_favourites(key: str) -> Simulation:
    """A simulated model that names each of three pathways for half of all queries."""
    sets = [gene_set.id for gene_set in load_library(key).sets if 100 <= len(gene_set.genes) <= 300]
    return Simulation(favourites=tuple(sets[:: len(sets) // 3][:3]))


def called(run) -> list[str]:
    """The enriched pathways, strongest first. Quicker than building the results table."""
    return [run.study.family.ids[pathway] for pathway in run.tally.having("enriched")]
