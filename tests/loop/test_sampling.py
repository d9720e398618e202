from itertools import permutations

import numpy as np
import pytest

from arise_core import start
from arise_core.enrichment.list_test import ListTest
from arise_core.enrichment.sides import Side, make_sides
from arise_core.genesets.family import Family
from arise_core.loop.chance import naming_chances, naming_rates
from arise_core.loop.mapping import Mapping
from arise_core.loop.sampling import draw, draw_query, perturb, tilt
from arise_core.oracles.naming import model_chance, offline_needs
from tests import worlds

FAMILY = Family.cut(worlds.library(HALF=range(30, 130)), worlds.GENES, smallest=10, largest=500)
MAPPING = Mapping(FAMILY.members, 4000)
WEIGHTS = np.repeat([5, 4, 3, 2, 1], 80)


def random_side(rng):
    return Side("up", rng.choice(4000, 400, replace=False), WEIGHTS, 4000)


def test_genes_are_drawn_by_weight_without_replacement():
    weights, exact = np.array([5.0, 3.0, 1.0, 1.0]), np.zeros(4)
    for first, second in permutations(range(4), 2):
        exact[[first, second]] += weights[first] / 10 * weights[second] / (10 - weights[first])
    rng = np.random.default_rng(0)
    drawn = np.concatenate([draw(np.arange(4), weights, 2, rng) for _ in range(5000)])
    assert np.bincount(drawn) / 5000 == pytest.approx(exact, abs=0.02)


def test_a_short_side_goes_whole():
    side = Side("up", np.arange(12), np.ones(12, dtype=int), 4000)
    assert sorted(draw_query(side, np.ones(4000), 20, np.random.default_rng(0))) == list(range(12))


def test_a_counterfactual_swaps_a_quarter_for_other_list_genes():
    rng = np.random.default_rng(0)
    side = random_side(rng)
    query = draw_query(side, np.ones(4000), 20, rng)
    copy = set(perturb(query, side, tilt(MAPPING, 3, 20), rng))
    assert (len(copy), len(copy & set(query))) == (20, 15)
    assert copy <= set(side.genes)


@pytest.mark.parametrize(("offline", "listed"), [(False, 400), (True, 400), (True, 40)])
def test_chance_rates_match_really_querying_random_lists(offline, listed):
    """Every third gene is three times as likely to be listed, and some genes are set aside."""
    rng, strata = np.random.default_rng(0), (np.arange(4000) % 3 == 0).astype(int)
    aside, weights = np.arange(50, 150), WEIGHTS[:: 400 // listed]
    pools = [np.setdiff1d(np.flatnonzero(strata == stratum), aside) for stratum in (0, 1)]
    in_stratum = np.arange(listed) % 5 < 3

    def matched_side():
        genes = np.zeros(listed, dtype=int)
        for pool, here in zip(pools, (~in_stratum, in_stratum), strict=True):
            genes[here] = rng.choice(pool, here.sum(), replace=False)
        return Side("up", genes, weights, 4000)

    test = ListTest.of((matched_side(),), strata).without(aside)
    tilted = tilt(MAPPING, 0, 20, test.usual_weights(0))
    queries = [draw_query(matched_side(), tilted, 20, rng) for _ in range(2000)]
    counts = np.array([FAMILY.matrix @ np.bincount(query, minlength=4000) for query in queries]).astype(int)
    named = counts >= offline_needs(20, FAMILY.sizes / 4000) if offline else model_chance(counts)
    assert counts[:, 0].mean() < 2

    rates = naming_chances(test, 0, tilted, FAMILY.matrix, 20, offline=offline)
    assert rates == pytest.approx(named.mean(axis=0), abs=0.03)


def test_a_base_rate_matches_really_querying_random_genes():
    members = np.random.default_rng(0).hypergeometric(200, 3800, 20, 100_000)
    rate = naming_rates(np.array([200]), 4000, 20, offline=False)[0]
    assert rate == pytest.approx(model_chance(members).mean(), abs=0.002)


@pytest.mark.parametrize(
    ("genes", "names"),
    [
        (worlds.gene_list(range(20), range(60, 70)), ["up", "down", "both"]),
        (worlds.gene_list(range(20)), ["up"]),
        (worlds.gene_list(range(20), ranked=False), ["all"]),
    ],
)
def test_no_side_repeats_another(genes, names):
    assert [side.name for side in make_sides(genes)] == names


def test_a_large_library_is_offered_as_a_shuffled_shortlist_that_holds_the_arm():
    extra = {f"X{number}": range(2000 + 15 * number, 2030 + 15 * number) for number in range(100)}
    loop = start(worlds.planted(), worlds.library(**extra), "simulated")
    offered, forward = {}, loop.oracle.forward

    def listen(queries, stop):
        offered.update((query.genes, [choice.id for choice in query.choices]) for query in queries)
        return forward(queries, stop)

    loop.oracle.forward = listen
    places = [offered[played.genes].index(played.arm) for played in loop if played.arm]
    assert {len(choices) for choices in offered.values()} == {loop.study.settings.shortlist_size}
    assert len(set(places)) > 3
