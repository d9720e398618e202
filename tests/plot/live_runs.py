"""Small runs whose truth is planted: the list holds most of three sets, and little of the others."""

from functools import cache

import numpy as np
import pandas as pd

from arise_core.api import start
from arise_core.genesets.library import GeneSet, Library
from arise_core.inputs import GeneList, read_genes
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.protocol import Answer, Named, OracleInfo, ReverseAnswer, Usage
from arise_core.oracles.simulated import Simulation

MARKUP = '<img src=x onerror="window.injected=1"> & <b>b</b>'
MARKUP_GENE = "<i>G0</i>"
GENES = [MARKUP_GENE, *(f"G{number}" for number in range(1, 3000))]
PLANTED = ["SET_0", "SET_1", "SET_2"]
LONG_NAME = "Regulation of a very long and winding process by way of several other processes that wind too"


def planted_loop(oracle="offline", *, planted=3, **settings):
    """Set n has genes 30n to 30n + 29. The list has 24 genes of each planted set, and 60 of no set."""
    names = [MARKUP, LONG_NAME, *(f"Pathway {number}" for number in range(2, 60))]
    sets = tuple(
        GeneSet(f"SET_{n}", name, tuple(GENES[30 * n : 30 * n + 30])) for n, name in enumerate(names)
    )
    position = np.arange(len(GENES))
    chosen = ((position < 30 * planted) & (position % 30 < 24)) | (position >= len(GENES) - 60)
    unknown = dict.fromkeys(("log2fc", "statistic", "p", "padj"), np.nan)
    table = pd.DataFrame(
        {"gene": GENES, "id": GENES, **unknown, "rank": 1, "direction": "up", "chosen": chosen}
    )
    genes = GeneList(table, conditions=("treated", "control"))
    return start(genes, Library("custom", "Planted", "1", sets), oracle, priors=None, **settings)


@cache
def planted_run(planted=3):
    return planted_loop(planted=planted).finish()


@cache
def real_run(kind):
    """On the influenza example. The noisy oracle answers in batches, as a model does, and refuses some."""
    oracle, settings = {
        "offline": ("offline", {}),
        "noisy": (Simulation(misses=0.6), {"batch_size": 4, "patience": 2, "max_plays": 3, "rounds": 60}),
        "paper": (Simulation(), {"method": "paper", "rounds": 25}),
    }[kind]
    return start(
        _influenza(), "hallmark" if kind == "paper" else ["hallmark", "reactome"], oracle, **settings
    ).finish()


@cache
def _influenza():
    return read_genes(next(example for example in EXAMPLES if example.key.startswith("flu")).path)


class Scripted:
    """Gives one answer to every query, at one call and 120 tokens each."""

    def __init__(self, *named, extends_sets=False, **answer):
        self.info = OracleInfo(
            name="script", label="Script", is_language_model=True, extends_sets=extends_sets
        )
        self.named, self.answer = named, answer

    def forward(self, queries, stop):
        usage = Usage(calls=1, input_tokens=100, output_tokens=20)
        return [
            Answer(
                named=tuple(Named(pathway=p, genes=query.genes[:2]) for p in self.named),
                usage=usage,
                **self.answer,
            )
            for query in queries
        ]

    def reverse(self, pathways, size, stop):
        return [ReverseAnswer(failure="refused") for _ in pathways]


def played(loop, rounds):
    for _ in range(rounds):
        loop.step()
    return loop.run


def first(run, kind):
    """The run just after its first round of this kind."""
    return run.at(next(each.number for each in run.rounds if each.kind == kind))
