from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arise_core.loop import atoms


def test_agreement_is_the_share_of_answers_that_keep_the_pathway():
    assert atoms.counterfactual_agreement("A", [["A", "B"], ["B"], [], ["A"]]) == 0.5
    assert atoms.counterfactual_agreement("A", []) is None


@given(st.integers(0, 1000), st.integers(2, 5))
def test_cohesion_uses_the_shortest_paths_that_networkx_finds(seed, named):
    chances = np.random.default_rng(seed).uniform(0.001, 1, (9, 9)) ** 6
    graph = nx.Graph()
    for i, j in combinations(range(9), 2):
        graph.add_edge(i, j, weight=-np.log(max(chances[i, j], chances[j, i])))
    paths = [nx.shortest_path_length(graph, i, j, "weight") for i, j in combinations(range(named), 2)]
    dispersion = np.minimum(paths, atoms.LONGEST_DISTANCE).mean()
    assert np.mean(atoms.cohesion(chances, range(named))) == pytest.approx(
        1 - dispersion / atoms.LONGEST_DISTANCE
    )


def test_unreachable_pathways_have_no_cohesion_and_a_single_one_has_none_to_measure():
    assert atoms.cohesion(np.eye(3), [0, 2]) == pytest.approx([0, 0])
    assert atoms.cohesion(np.eye(3), [1]) == [None]


def test_cohesion_singles_out_a_stray_name():
    chances = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1.0]])
    assert atoms.cohesion(chances, [0, 1, 2]) == pytest.approx([0.5, 0.5, 0])


def test_a_perfect_round_trip_scores_one_though_its_jaccard_index_is_tiny():
    query, reverse = set(range(20)), set(range(15, 115))
    assert atoms.round_trip(query, reverse, supporting=5, set_size=100) == pytest.approx((5 / 115, 1))
    assert atoms.round_trip(query, reverse, supporting=10, set_size=200).scaled == pytest.approx(1)
    assert atoms.round_trip(query, reverse, supporting=10, set_size=100).scaled == pytest.approx(110 / 230)
    assert atoms.round_trip(query, {99}, supporting=5, set_size=100) == (0, 0)


def test_grounding_by_hand():
    assert atoms.grounding(set(range(60)), set(range(200))) == pytest.approx((0.3, 1))
    assert atoms.grounding(set(range(-30, 30)), set(range(200))) == pytest.approx((30 / 230, 100 / 230))
    assert atoms.grounding({1}, set()) is None


def test_an_atom_that_does_not_apply_drops_out_of_the_mean():
    assert atoms.confidence([1.0, None, 0.5, 0.0], [2, 5, 1, 1]) == pytest.approx(0.625)
