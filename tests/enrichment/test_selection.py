"""Which few pathways explain a list, through whole offline runs on invented worlds."""

import numpy as np
import pytest
from scipy import stats

from arise_core import analyze
from tests import worlds
from tests.worlds import with_status


def rows(run):
    return run.results.set_index("pathway")


def test_two_calls_jointly_cover_a_pathway_that_neither_covers_alone():
    bridge = [*range(14), *range(60, 72), *range(1900, 1930)]
    found = rows(analyze(worlds.planted(ranked=False), worlds.library(BRIDGE=bridge)))
    assert found.loc["BRIDGE", ["status", "covered_by", "genes_added", "p_added"]].tolist() == [
        "covered",
        "S0",
        [],
        1,
    ]


def test_the_true_sets_replace_the_parent_that_came_first():
    genes = worlds.gene_list([*range(30), *range(60, 90), *range(120, 150)], noise=50, ranked=False)
    # The parent holds most of each, and beats each of them alone.
    parent = [*range(20), *range(60, 80), *range(120, 140), *range(1900, 1960)]
    run = analyze(genes, worlds.library(PARENT=parent))
    assert rows(run)["p_list"].idxmin() == "PARENT"
    assert with_status(run) == {"S0", "S1", "S2"}
    assert with_status(run, "covered") == {"PARENT"}


def test_p_added_is_the_hypergeometric_test_on_the_genes_that_remain():
    genes = worlds.gene_list([*range(45), *range(1900, 1915)], ranked=False)
    found = rows(analyze(genes, worlds.library(OTHER=[*range(20), *range(1900, 1920)])))
    assert found.loc["OTHER", "p_added"] == pytest.approx(
        stats.hypergeom.sf(14, 3940, 15, 20), rel=1e-9, abs=0
    )
    assert found.loc["S0", "p_added"] == pytest.approx(stats.hypergeom.sf(24, 3960, 25, 40), rel=1e-9, abs=0)
    assert set(found.loc["OTHER", "genes_added"]) == set(worlds.GENES[1900:1915])


def test_a_twin_is_an_alternative_and_a_poorer_fit_is_not():
    library = worlds.library(TWIN=range(61), POORER=range(8, 60))
    found = rows(analyze(worlds.gene_list(range(30), noise=100, ranked=False), library))
    assert found.loc["S0", "alternatives"] == ["TWIN"]
    assert found.loc[["TWIN", "POORER"], "cause"].tolist() == ["alternative", "shares_genes"]


def test_a_significant_pathway_that_is_too_weak_to_stand_alone_says_so():
    genes = worlds.gene_list([*range(30), *range(60, 67)], noise=130, ranked=False)
    library = worlds.library(**{f"COPY{n}": range(n, 60) for n in range(1, 21)})
    found = rows(analyze(genes, library))
    assert found.loc["S1", "q_list"] < 0.05
    assert found.loc["S1", ["status", "cause"]].tolist() == ["unconfirmed", "too_weak"]


def test_many_relatives_on_one_side_do_not_buy_a_call_on_the_other():
    genes = worlds.gene_list(range(30), range(60, 66), noise=130)
    library = worlds.library(**{f"COPY{n}": range(n, 60) for n in range(1, 21)})
    found = rows(analyze(genes, library))
    assert 0.05 / len(found) < found.loc["S1", "p_list"] < found.loc["S1", "q_list"] < 0.05
    assert found.loc["S1", ["side", "status", "cause"]].tolist() == ["down", "unconfirmed", "too_weak"]


@pytest.mark.parametrize(
    ("up", "down", "direction", "side"),
    [
        (range(25), range(25, 27), "up", "up"),
        (range(25), range(25, 45), "mixed", "up"),
        (range(4), range(4, 8), "mixed", "both"),
    ],
    ids=["a stray pair does not make it mixed", "selected on both sides", "significant only when pooled"],
)
def test_a_call_has_one_direction_and_quotes_the_count_on_its_side(up, down, direction, side):
    call = analyze(worlds.gene_list(up, down, noise=60, seed=3), worlds.library()).calls.iloc[0]
    count = len(up) + len(down) * (side == "both")
    assert (call.pathway, call.direction, call.side, call.side_overlap) == ("S0", direction, side, count)
    assert f" {count} of its 60 genes" in call.reason


def test_offline_calls_do_not_depend_on_the_seed():
    rng = np.random.default_rng(0)
    nested = {f"N{n}": rng.choice(400, rng.integers(20, 200), replace=False) for n in range(60)}
    genes = worlds.gene_list(rng.choice(400, 90, replace=False).tolist(), range(600, 609), noise=300)
    runs = [analyze(genes, worlds.library(**nested), seed=seed) for seed in range(4)]
    verdicts = [run.results[["pathway", "status", "covered_by", "direction"]] for run in runs]
    assert all(found.equals(verdicts[0]) for found in verdicts)
    assert len(runs[0].calls) > 1
    assert runs[0].rounds != runs[1].rounds


def test_a_lookup_that_cannot_name_a_selected_pathway_does_not_refuse_it():
    """No query of two genes is rare enough for the lookup to name an eighth of the background."""
    run = analyze(
        worlds.gene_list(range(100), noise=100),
        worlds.library(BIG=range(500)),
        query_size=2,
        min_set_size=100,
    )
    assert run.calls[["pathway", "cause", "times_named"]].to_numpy().tolist() == [["BIG", "list_alone", 0]]


def test_a_list_with_one_identity_keeps_its_best_fit_first():
    genes = worlds.gene_list([*range(30), *range(60, 90)], noise=50)
    library = worlds.library(WHOLE=[*range(24), *range(60, 84), *range(1900, 1950)])
    assert with_status(analyze(genes, library)) == {"S0", "S1"}
    assert analyze(genes, library, one_identity=True).calls["pathway"].iloc[0] == "WHOLE"
