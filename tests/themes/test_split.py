"""The split, the test on the unseen genes, and themes in the record."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from arise_core import analyze, shown_genes, start
from arise_core.api import resume, with_themes
from arise_core.errors import InputError
from arise_core.genes.identifiers import protein_coding
from arise_core.results.themes import themes_of
from arise_core.storage.runs import dump_run, parse_run
from arise_core.storage.store import RunStore
from tests import worlds
from tests.themes.proposers import HIDDEN
from tests.worlds import GENES

THEMES = HIDDEN | {"Like S0": GENES[:60], "Noise": GENES[600:700], "Tiny": GENES[:3]}


@pytest.fixture(scope="module")
def run(genes):
    return analyze(genes, worlds.library(), themes=THEMES)


def test_the_seed_draws_80_of_the_strongest_200_and_at_most_half():
    genes = worlds.gene_list(range(500), range(500, 550))
    shown = shown_genes(genes, seed=1)
    assert len(shown["up"]) == 80 and set(shown["up"]) < set(genes.up[:200])
    assert len(shown["down"]) == 25 and set(shown["down"]) < set(genes.down)
    assert shown["up"] == sorted(shown["up"])
    assert shown == shown_genes(genes, seed=1) != shown_genes(genes, seed=2)


def test_a_plain_list_has_no_strongest_genes():
    genes = worlds.gene_list(range(600), ranked=False)
    assert not set(shown_genes(genes)["all"]) <= set(genes.genes[:200])


def test_a_short_list_is_refused_with_the_size_that_it_needs():
    assert list(shown_genes(worlds.gene_list(range(30), range(30, 59)))) == ["up"]
    with pytest.raises(InputError, match="at least 30 genes"):
        analyze(worlds.gene_list(range(29), range(30, 59)), worlds.library(), themes=HIDDEN)


def test_a_theme_is_tested_without_the_shown_genes_in_list_or_background():
    genes = worlds.gene_list(range(1900, 1925), noise=95, ranked=False)
    unseen = set(HIDDEN["Hidden response"]) - set(shown_genes(genes)["all"])
    found = len(unseen & set(genes.genes))
    [row] = analyze(genes, None, themes=HIDDEN).results.itertuples()
    assert (row.library, row.status, row.side_overlap, row.set_size) == (
        "themes",
        "enriched",
        found,
        len(unseen),
    )
    assert row.p_list == pytest.approx(hypergeom.sf(found - 1, 4000 - 60, len(unseen), 60))


def test_echoing_the_shown_genes_earns_nothing(genes):
    echo = {"Echo": shown_genes(genes)["up"] + GENES[600:620]}
    [theme] = themes_of(analyze(genes, None, themes=echo).tally)
    assert (theme.status, theme.found, theme.q) == ("not_enriched", (), 1.0)


@pytest.mark.parametrize("oracle", ["offline", "simulated"])
def test_themes_change_no_number_of_the_library(genes, oracle):
    plain, themed = (analyze(genes, worlds.library(), oracle, themes=t).results for t in (False, THEMES))
    pd.testing.assert_frame_equal(plain, themed[themed["library"] != "themes"].reset_index(drop=True))


def test_each_theme_is_set_against_the_library(run, genes):
    hidden, twin, noise, tiny = themes_of(run.tally)
    shown = set(shown_genes(genes)["up"])
    assert [t.status for t in (hidden, twin, noise, tiny)] == [
        "enriched",
        "enriched",
        "not_enriched",
        "untested",
    ]
    assert set(hidden.found) == set(hidden.added) == set(GENES[1900:1950]) - shown
    assert set(hidden.shown) == set(GENES[1900:1950]) & shown
    assert hidden.closest is None and hidden.p_beyond_library < 1e-10
    assert twin.closest == ("S0", "Set S0", 60, "enriched") and not twin.added and twin.p_beyond_library == 1
    assert not set(run.unexplained["gene"]) & set(GENES[1900:1950])
    assert not shown & {gene for played in run.rounds if played.part == "themes" for gene in played.genes}


@pytest.mark.parametrize("oracle", ["offline", "simulated"])
def test_a_run_saved_at_any_round_resumes_to_the_same_end(genes, oracle, tmp_path):
    loop = start(genes, worlds.library(), oracle, themes=THEMES)
    log, states = RunStore(tmp_path).new_log(), [loop.run]
    for _ in loop:
        log.save(loop.run)
        states.append(loop.run)
    whole = loop.run
    joined = whole.study.themes.after_round
    assert 0 < joined < len(whole.rounds)
    pd.testing.assert_frame_equal(RunStore(tmp_path).open(log.id)[0].results, whole.results)
    for number in (
        {0, joined - 1, joined, joined + 1, len(whole.rounds) - 1}
        if oracle == "simulated"
        else range(len(states))
    ):
        for earlier in (states[number], whole.at(number)):
            assert resume(parse_run(dump_run(earlier), "run")).finish().rounds == whole.rounds
        assert bool(themes_of(whole.at(number).tally)) == (number >= joined)


def test_themes_added_afterwards_give_the_run_that_had_them_from_the_start(run, genes):
    later = resume(with_themes(analyze(genes, worlds.library()), THEMES)).finish()
    assert later.rounds == run.rounds
    pd.testing.assert_frame_equal(later.results, run.results)


@pytest.mark.parametrize("themes", [{}, {"Noise": GENES[600:700]}, {"Empty": []}])
def test_themes_alone_may_come_to_nothing(genes, themes):
    run = parse_run(dump_run(analyze(genes, None, themes=themes)), "run")
    assert run.finished and run.calls.empty and len(run.results) == len(themes) and run.explained.genes == 0


def test_an_exploratory_run_allows_for_coexpression_in_themes_too(genes):
    loose = replace(genes, table=genes.table.assign(p=np.linspace(0.01, 1, 4000)), exploratory=True)
    strict, allowed = (analyze(g, None, themes=HIDDEN).results["p_list"][0] for g in (genes, loose))
    assert strict < allowed


@pytest.mark.parametrize("themes", [True, {"": GENES[:20]}, {"Name": "G1 G2"}, ["G1"]])
def test_what_is_no_source_of_themes_is_refused(genes, themes):
    with pytest.raises(InputError, match="theme"):
        start(genes, worlds.library(), themes=themes)


def test_own_themes_are_refused_where_the_library_would_change_the_split():
    with pytest.raises(InputError, match="library=None"):
        start(list(protein_coding()[:60]), "celltypes", themes=HIDDEN)
