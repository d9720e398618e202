"""A small table in which two regulators of a made-up network are known to have moved."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from arise_core import analyze, read_genes
from arise_core.genes.identifiers import protein_coding

GENES = [*protein_coding()[::7][:2500], "STAT1", "MYC"]
GENES = list(dict.fromkeys(GENES))
SETS = {"First": GENES[1:60:3], "Second": GENES[100:160:3], "Quiet": GENES[500:540]}


@cache
def _edges():
    rng = np.random.default_rng(0)
    signs = np.where(np.arange(60) % 3, 1.0, -1.0)
    regulons = {
        "STAT1": (GENES[:60], signs),
        "MYC": (GENES[100:160], signs),
        # It shares 40 of STAT1's targets, and has 20 that stay still.
        "TWIN": (GENES[:40] + GENES[200:220], np.r_[signs[:40], signs[:20]]),
        # All its targets move, but half go the wrong way.
        "CONTRARY": (GENES[:60], signs * np.where(np.arange(60) % 2, 1, -1)),
        "TINY": (GENES[:4], signs[:4]),
    }
    for number in range(40):
        size = rng.integers(8, 80)
        regulons[f"IDLE{number}"] = (
            rng.choice(GENES[300:], size, replace=False),
            rng.choice([1, 1, -1], size),
        )
    rows = [(name, *edge) for name, parts in regulons.items() for edge in zip(*parts, strict=True)]
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


def network():
    return _edges().copy()


def table(seed=0, *, stat1=4.0, myc=-3.0):
    """STAT1 is activated and MYC inhibited. STAT1's own gene rises too."""
    z = pd.Series(np.random.default_rng(seed).normal(size=len(GENES)), index=GENES)
    for name, shift in [("STAT1", stat1), ("MYC", myc)]:
        weights = network().query(f"source == {name!r}").set_index("target")["weight"]
        z.loc[weights.index] += shift * weights
    z["STAT1"] = 5.0
    p = 2 * stats.norm.sf(z.abs())
    return pd.DataFrame(
        {
            "gene": GENES,
            "log2FoldChange": z.to_numpy() / 2,
            "pvalue": p,
            "padj": stats.false_discovery_control(p),
        }
    )


@cache
def genes():
    return read_genes(table())


@cache
def run():
    return analyze(genes(), SETS, regulators=network())
