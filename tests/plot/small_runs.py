"""Small runs with a known answer, for the figures, the exports and the pages that show results.

The 2,000 genes are ranked by their number. The list is genes 0 to 119: the even ones up, the odd ones down.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from arise_core import analyze, start
from arise_core.genesets.library import GeneSet, Library
from arise_core.inputs import GeneList
from arise_core.oracles.simulated import Simulation
from arise_core.results.run import Run

MARKUP = '<img src=x onerror="window.pwned=1"></script><a href="//x.invalid">**b**</a> $x$ :red[r] {{7*7}}'
FORMULA = '=HYPERLINK("http://x.invalid","y")'
GENES = ["=1+1", "<b>G1</b>", *(f"G{number}" for number in range(2, 2000))]
IDS = ["+id0", "@id1", *(f"id{number}" for number in range(2, 2000))]
UP, DOWN = GENES[0:50:2], GENES[1:41:2]


def gene_list(**changes):
    number = np.arange(len(GENES))
    sign = np.where(number % 2, -1, 1)
    table = pd.DataFrame(
        {
            "gene": GENES,
            "id": IDS,
            "log2fc": sign * 4 / (1 + number / 40),
            "statistic": np.nan,
            "p": (number + 1) / 1e5,
            "padj": np.where(number < 120, 0.01, 0.5),
            "rank": number + 1,
            "direction": np.where(sign > 0, "up", "down"),
            "chosen": number < 120,
        }
    )
    described = {
        "source": "table.csv",
        "selection": "adjusted p < 0.05",
        "conditions": ("treated", "control"),
    }
    return GeneList(table, **described | changes)


def plain_list():
    table = gene_list().table
    blank = dict.fromkeys(["log2fc", "p", "padj"], np.nan)
    ranks = np.where(table["chosen"], 1, 121)
    return GeneList(table.assign(**blank, id=GENES, direction="none", rank=ranks))


def _library(sets):
    unrelated = [GeneSet(f"OTHER{n}", f"Other {n}", tuple(GENES[1000 + 30 * n :][:30])) for n in range(8)]
    near = GeneSet("NEAR", "Near miss", (*GENES[100:104], *GENES[900:926]))
    return Library("custom", "My sets", "", (*sets, near, *unrelated))


def library():
    """UP is called and holds all the list genes of PART. DOWN is called too."""
    return _library(
        [
            GeneSet("UP", MARKUP, (*UP, *GENES[200:205])),
            GeneSet("DOWN", FORMULA, (*DOWN, *GENES[300:315])),
            GeneSet("PART", "Part of up", (*UP[5:15], *GENES[200:202])),
        ]
    )


def on_sets(sets, **settings):
    """`sets` is {name: genes}."""
    own = tuple(GeneSet(name, name, tuple(genes)) for name, genes in sets.items())
    return analyze(gene_list(), Library("custom", "My sets", "", own), **settings)


@cache
def planted():
    return analyze(gene_list(), library())


@cache
def hostile():
    """Markup in the file's name and the conditions too."""
    return analyze(gene_list(source=f"<i>{MARKUP}", conditions=("<u>treated</u>", "=control")), library())


@cache
def plain():
    return analyze(plain_list(), library())


@cache
def nothing():
    return analyze(gene_list(), _library([]))


@cache
def unstarted():
    return start(gene_list(), library()).run


@cache
def published():
    return analyze(gene_list(exploratory=True), library(), "simulated", method="paper", rounds=6)


@cache
def extended():
    """The library has 12 of UP's 25 list genes, and the oracle knows them all. BARE never gets a gene."""
    sets = _library([GeneSet("UP", "Up", tuple(UP[:12])), GeneSet("BARE", "Bare name", ())])
    return analyze(gene_list(), sets, Simulation(knowledge={"UP": tuple(UP)}, reverse_errors=0))


@cache
def awkward():
    """Infinite and missing fold changes, and control characters in a name."""
    table = gene_list().table.copy()
    table.loc[[0, 1, 2], "log2fc"] = [np.inf, -np.inf, np.nan]
    up, *others = library().sets
    return analyze(GeneList(table), replace(library(), sets=(replace(up, name="a\tb\nc\x07"), *others)))


@cache
def unanswered():
    """No pathway is significant, and every question failed."""
    run = analyze(
        gene_list(), _library([]), Simulation(knowledge={"X": tuple(GENES[700:730])}), hypotheses=["X"]
    )
    failure = {"failure": "The server refused.", "named": ()}
    failed = (
        r.model_copy(update={"answer": r.answer.model_copy(update=failure), "hits": ()}) for r in run.rounds
    )
    return Run(run.study, tuple(failed))


@cache
def with_hypotheses():
    """The oracle knows the first, and not the second."""
    knowing = Simulation(knowledge={"My idea": tuple(UP)}, reverse_errors=0)
    return analyze(gene_list(), _library([]), knowing, hypotheses=["My idea", "Made-up name"])


@cache
def themes_alone():
    """No library, and no theme was proposed: the results are empty."""
    return analyze(gene_list(), None, themes={})


EVERY_KIND = [planted, plain, nothing, unstarted, published, extended, awkward, themes_alone]
