"""A pathway is compared with genes of its own kind."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from arise_core import analyze, read_genes, start
from arise_core.enrichment.strata import gene_strata
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.signatures import signature_counts
from tests import worlds
from tests.worlds import with_status


def well_expressed(seed, planted=()):
    """The first quarter of the genes, which holds S0 to S15, is well expressed and often listed."""
    rng = np.random.default_rng(seed)
    listed = {*rng.choice(1333, 330, replace=False).tolist(), *rng.choice(4000, 40).tolist(), *planted}
    genes = worlds.gene_list(sorted(listed), ranked=False, seed=seed)
    expression = [4000 - int(gene[1:]) for gene in genes.background]
    return replace(genes, table=genes.table.assign(expression=expression))


def test_a_bias_to_well_expressed_genes_is_not_a_pathway_and_the_result_says_why():
    library = worlds.library()
    runs = [analyze(well_expressed(seed), library) for seed in range(20)]
    assert sum(run.tally.significant.any() for run in runs) <= 2
    dropped = runs[0].results.query("q_classical < 0.01")
    assert len(dropped) > 10
    assert set(dropped["cause"]) == {"common_genes"}
    assert len(with_status(analyze(well_expressed(0), worlds.library(), matched=False))) > 10


def test_a_real_pathway_among_well_expressed_genes_is_tested_against_them():
    genes = well_expressed(0, planted=range(40))
    call = analyze(genes, worlds.library()).calls.iloc[0]
    stratum = genes.table[genes.table["expression"] > 4000 - 1333]
    expected = stats.hypergeom.sf(call.overlap - 1, 1333, stratum["chosen"].sum(), 60)
    assert (call.pathway, call.p_list) == ("S0", pytest.approx(expected, rel=1e-9, abs=0))
    assert call.side_expected == pytest.approx(60 * stratum["chosen"].mean())


def test_genes_that_change_in_most_experiments_are_not_a_pathway():
    coding = np.array(protein_coding())
    odds = signature_counts(coding) + 1.0
    draws = (
        np.random.default_rng(seed).choice(coding, 600, replace=False, p=odds / odds.sum())
        for seed in range(4)
    )
    tallies = [start(genes.tolist()).run.tally for genes in draws]
    assert min((tally.study.classical_p < 0.01).sum() for tally in tallies) > 5
    assert sum(tally.significant.any() for tally in tallies) <= 1


def test_the_most_reported_genes_are_expected_about_as_often_as_they_turn_up():
    coding = np.array(protein_coding())
    odds = signature_counts(coding) + 1.0
    famous = {"Famous": coding[np.argsort(-odds)[:200]].tolist()}
    seen = expected = 0
    for seed in range(10):
        genes = np.random.default_rng(seed).choice(coding, 1500, replace=False, p=odds / odds.sum())
        row = start(genes.tolist(), famous).run.results.iloc[0]
        seen, expected = seen + row.side_overlap, expected + row.side_expected
    assert seen / expected == pytest.approx(1, abs=0.12)


def test_a_small_panel_is_not_cut_into_tiny_strata():
    panel = list(protein_coding()[::60])
    sizes = np.bincount(gene_strata(read_genes(panel[:30], background=panel)))
    assert len(sizes) > 1
    assert sizes.min() >= 100
