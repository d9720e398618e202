from itertools import combinations
from math import exp, log

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from arise_core.loop.duets import GraphExpert, MetaExpert, NoiseExpert, greedy_dominating_set, realise

graphs = st.integers(1, 8).flatmap(lambda nodes: arrays(bool, (nodes, nodes), fill=st.nothing()))


def edges_of(nodes, pairs):
    edges = np.zeros((nodes, nodes), dtype=bool)
    for source, target in pairs:
        edges[source, target] = True
    return edges


@pytest.mark.parametrize(
    ("nodes", "pairs", "picks"),
    [
        (0, [], []),
        (3, [], [0, 1, 2]),
        (4, [(2, 0), (2, 1), (2, 3)], [2]),
        (4, [(0, 2), (1, 2), (3, 2)], [0, 1, 3]),
        # Node 1 is already reached when it is picked for those that it reaches.
        (6, [(0, 1), (0, 2), (0, 3), (1, 4), (1, 5)], [0, 1]),
    ],
)
def test_dominating_sets_by_hand(nodes, pairs, picks):
    assert greedy_dominating_set(edges_of(nodes, pairs)) == picks


@given(graphs)
def test_each_pick_is_the_greediest_and_the_set_is_near_the_smallest(edges):
    before, nodes = edges.copy(), range(len(edges))
    graph = nx.from_numpy_array(edges, create_using=nx.DiGraph)
    picks, unreached = greedy_dominating_set(edges), set(nodes)
    for pick in picks:
        assert unreached
        assert pick == max(nodes, key=lambda node: len(unreached & {node, *graph[node]}))
        unreached -= {pick, *graph[pick]}
    assert not unreached
    smallest = next(
        size
        for size in range(1, len(edges) + 1)
        if any(nx.is_dominating_set(graph, subset) for subset in combinations(nodes, size))
    )
    assert smallest <= len(picks) <= smallest * (1 + log(len(edges)))
    assert (edges == before).all()


def test_edges_are_realised_at_their_chances():
    chances, rng = np.array([[1.0, 0.2], [0.0, 0.7]]), np.random.default_rng(0)
    assert np.mean([realise(chances, rng) for _ in range(4000)], axis=0) == pytest.approx(chances, abs=0.025)


def test_the_graph_expert_keeps_its_exploration_for_the_dominating_set():
    expert = GraphExpert(5, rate=1.0, exploration=0.2)
    expert.log_weights[:] = np.log([1, 99, 1, 99, 3])
    advice = expert.advise(np.array([0, 2, 4]), [0, 1], head_start=np.log([4, 1, 1]))
    assert advice == pytest.approx([0.8 * 4 / 8 + 0.1, 0.8 * 1 / 8 + 0.1, 0.8 * 3 / 8])


def test_the_graph_expert_caps_smooths_and_skips_what_it_did_not_see():
    expert = GraphExpert(4, rate=2.0, exploration=0.0, smoothing=0.1, cap=3.0, baseline=0.5)
    seen = np.array([True, True, True, False])
    expert.learn(np.arange(4), np.array([0.9, 1.0, 0.0, 1.0]), seen, np.array([0.3, 0.0, 0.0, 0.0]))
    assert expert.log_weights == pytest.approx([-2, -6, 6, 0])


def test_advice_survives_weights_that_would_underflow():
    expert = GraphExpert(2, rate=1.0, exploration=0.0)
    expert.log_weights[:] = [-1e6, -1e6 - log(3)]
    assert expert.advise(np.arange(2), [0], np.zeros(2)) == pytest.approx([0.75, 0.25])


def test_the_noise_expert_averages_each_arm_over_the_rounds_that_it_was_in():
    expert = NoiseExpert(3, rate=1.0)
    expert.learn(np.array([0, 1]), np.array([0.2, 1.0]))
    expert.learn(np.array([0]), np.array([0.6]))
    assert expert.rewards == pytest.approx([0.6, 0.0, 1.0])


def test_the_noise_expert_can_forget():
    expert = NoiseExpert(1, rate=1.0, forgetting=0.25, first_estimate=0.0)
    for loss in (0.0, 0.0, 1.0):
        expert.learn(np.array([0]), np.array([loss]))
    assert expert.rewards == pytest.approx([0.328125])


def test_the_noise_expert_prefers_the_query_that_reveals_the_paying_arm():
    expert = NoiseExpert(2, rate=log(9) / 0.4, baseline=0.5)
    expert.rewards[:] = [0.5, 1.0]
    quality = np.array([[1.0, 0.9], [0.0, 0.1]])
    assert expert.advise(np.arange(2), quality, np.zeros(2)) == pytest.approx([0.9, 0.1])


def test_hedge_equals_the_product_of_its_weights():
    meta, graph_weight, noise_weight = MetaExpert(rate=1.5), 1.0, 1.0
    for graph_loss, noise_loss in np.random.default_rng(0).random((50, 2)):
        meta.learn(graph_loss, noise_loss)
        graph_weight *= exp(-1.5 * graph_loss)
        noise_weight *= exp(-1.5 * noise_loss)
        assert meta.noise_weight == pytest.approx(noise_weight / (graph_weight + noise_weight))


def test_fixed_share_by_hand():
    meta = MetaExpert(rate=log(3), share=0.2)
    meta.learn(1.0, 0.0)
    assert meta.noise_weight == pytest.approx(0.8 * 0.75 + 0.1)
    meta.learn(0.0, 1.0)
    assert meta.noise_weight == pytest.approx(0.8 * 7 / 16 + 0.1)


@pytest.mark.parametrize(("share", "comes_back"), [(0.0, False), (0.03, True)])
def test_only_fixed_share_lets_a_beaten_expert_come_back(share, comes_back):
    meta = MetaExpert(rate=1.5, share=share)
    for losses in [(0.0, 1.0)] * 2000 + [(1.0, 0.0)] * 5:
        meta.learn(*losses)
        assert share / 2 <= meta.noise_weight <= 1 - share / 2
    assert (meta.noise_weight > 0.5) == comes_back


def test_nothing_is_learned_in_the_warm_up():
    meta, weights = MetaExpert(rate=log(3), warm_up=2, warm_up_weight=0.2), []
    for _ in range(4):
        weights.append(meta.noise_weight)
        meta.learn(1.0, 0.0)
    assert weights == pytest.approx([0.2, 0.2, 0.5, 0.75])
