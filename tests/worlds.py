"""Small invented worlds with a known answer."""

import numpy as np
import pandas as pd

from arise_core.genesets.library import GeneSet, Library
from arise_core.inputs import GeneList
from arise_core.oracles.protocol import OracleInfo, ReverseAnswer

GENES = [f"G{number}" for number in range(4000)]


def library(**extra):
    """Thirty separate sets of 60 genes, S0 to S29, and any others given as gene numbers."""
    sets = {f"S{number}": range(60 * number, 60 * number + 60) for number in range(30)} | extra
    gene_sets = (GeneSet(key, f"Set {key}", tuple(GENES[g] for g in genes)) for key, genes in sets.items())
    return Library("custom", "Test sets", "", tuple(gene_sets))


def gene_list(up, down=(), *, ranked=True, noise=0, seed=0, p=np.nan, **fields):
    """These gene numbers, shuffled among `noise` genes that are in no numbered set."""
    rng = np.random.default_rng(seed)
    going = dict.fromkeys(up, "up") | dict.fromkeys(down, "down")
    for gene in rng.choice(np.arange(2000, 4000), noise, replace=False).tolist():
        going[gene] = "up" if rng.random() < 0.5 or not down else "down"
    order = rng.permutation(list(going)).tolist()
    order += [gene for gene in rng.permutation(len(GENES)).tolist() if gene not in going]
    chosen = np.arange(len(GENES)) < len(going)
    table = pd.DataFrame({"gene": [GENES[g] for g in order], "id": [GENES[g].lower() for g in order]}).assign(
        log2fc=np.nan,
        statistic=np.nan,
        p=p,
        padj=np.nan,
        rank=np.arange(1, len(GENES) + 1) if ranked else np.where(chosen, 1, 2),
        direction=[going.get(gene, "up") if ranked else "none" for gene in order],
        chosen=chosen,
    )
    return GeneList(table, species="other", **fields)


def planted(**options):
    """S0 and S1 up, and S2 down."""
    return gene_list([*range(30), *range(60, 85)], range(120, 145), noise=100, **options)


def random_genes(seed, size=150):
    genes = np.random.default_rng(seed).choice(len(GENES), size, replace=False).tolist()
    return gene_list(genes[: size // 2], genes[size // 2 :], seed=seed)


def with_status(run, status="enriched"):
    return set(run.results.loc[run.results["status"] == status, "pathway"])


class Scripted:
    def __init__(self, answer, reverse=lambda pathway: (), **info):
        self.info = OracleInfo(name="scripted", label="Scripted", **info)
        self._answer, self._reverse = answer, reverse

    def forward(self, queries, stop):
        return [self._answer(query) for query in queries]

    def reverse(self, pathways, size, stop):
        return [ReverseAnswer(genes=tuple(self._reverse(pathway.id))) for pathway in pathways]
