"""The test of difference, against planted truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from arise_core.enrichment.aligned import align
from arise_core.enrichment.difference import p_weaker
from arise_core.inputs import GeneList

GENES = pd.Index([f"G{number:04}" for number in range(4000)])
SETS = csr_array(np.kron(np.eye(40), np.ones(100)))
CHANGED = 12


def contrast(truth, error, rng, form="whole", correlation=0.0):
    shared = np.repeat(rng.normal(size=40), 100)
    z = truth / error + correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.normal(size=len(truth))
    p = 2 * stats.norm.sf(abs(z))
    effects = z * error * (z**2 / (z**2 + 16) if form == "shrunken" else 1)
    chosen = stats.false_discovery_control(p) < 0.05
    table = pd.DataFrame(
        {"gene": GENES, "log2fc": effects, "statistic": np.nan, "p": p, "padj": np.nan}
    ).assign(rank=stats.rankdata(-abs(z)), direction=np.where(z > 0, "up", "down"), chosen=chosen)
    if form in ("hits", "plain"):
        table = table.assign(p=table["p"].where(chosen), log2fc=table["log2fc"].where(chosen))
    if form == "plain":
        table = table.assign(p=np.nan, log2fc=np.nan, rank=2 - chosen, direction="none")
    if form == "effects":
        table = table.assign(p=np.nan)
    return GeneList(table.sort_values("rank", kind="stable"))


def some_truth(rng):
    """Twelve sets of unlike strength go up, among other genes that go either way."""
    truth = np.where(rng.random(4000) < 0.05, rng.normal(0, 1.5, 4000), 0)
    truth[: 100 * CHANGED] = np.repeat(np.linspace(0.5, 1.2, CHANGED), 100) * (
        rng.random(100 * CHANGED) < 0.4
    )
    return truth


def p_values(first, second, way=1, correlation=0.0):
    lead, other = align([first, second])[1]
    return p_weaker(lead, other, SETS, np.full(40, way), np.full(40, correlation))


@pytest.mark.parametrize("form", ["whole", "shrunken", "effects", "hits", "plain"])
@pytest.mark.parametrize("error", [0.2, 0.4])
def test_the_same_truth_is_rarely_weaker_however_unequal_the_power(form, error):
    rng, found = np.random.default_rng(0), []
    for _ in range(15):
        truth = some_truth(rng)
        pair = contrast(truth, 0.2, rng, form), contrast(truth, error, rng, form)
        found += p_values(*pair, way=int(form != "plain"))[:CHANGED].tolist()
    assert np.mean(np.array(found) < 0.05) < 0.1


@pytest.mark.parametrize("form", ["whole", "shrunken", "effects", "hits", "plain"])
def test_a_set_that_one_contrast_lacks_is_found(form):
    rng = np.random.default_rng(1)
    truth = some_truth(rng)
    lacking = np.where(np.arange(4000) // 100 == CHANGED - 1, 0, truth)
    p = p_values(contrast(truth, 0.2, rng, form), contrast(lacking, 0.2, rng, form), way=int(form != "plain"))
    assert p.argmin() == CHANGED - 1 and p.min() < 1e-3


def test_genes_that_move_together_are_allowed_for():
    rng, allowed, ignored = np.random.default_rng(2), [], []
    for _ in range(10):
        truth = some_truth(rng)
        pair = [contrast(truth, 0.2, rng, correlation=0.1) for _ in range(2)]
        allowed += p_values(*pair, correlation=0.1).tolist()
        ignored += p_values(*pair).tolist()
    assert np.mean(np.array(allowed) < 0.05) < 0.08 < 0.2 < np.mean(np.array(ignored) < 0.05)


def test_a_table_of_up_markers_says_nothing_about_a_fall():
    rng = np.random.default_rng(3)
    falling, markers = contrast(-some_truth(rng), 0.2, rng), contrast(some_truth(rng), 0.2, rng, "hits")
    markers = GeneList(markers.table.assign(direction="up"))
    assert (p_values(falling, markers, way=-1) == 1).all()
