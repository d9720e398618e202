from copy import deepcopy
from dataclasses import replace
from itertools import product
from math import exp, log

import numpy as np
import pytest

from arise_core.loop.duets import Duets, GraphExpert, MetaExpert, NoiseExpert

ARMS = np.arange(3)
# Certain edges, so that the realised graph is known: 0 reveals 1.
EDGES = np.array([[1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
QUALITY = np.array([[1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])


def make_duets(**options):
    graph = GraphExpert(3, rate=1.0, exploration=0.4)
    return Duets(graph, NoiseExpert(3, rate=log(2)), MetaExpert(rate=2.0), **options)


def test_one_round_of_algorithm_3_by_hand():
    duets, rng = make_duets(), np.random.default_rng(0)
    advice = duets.consult(ARMS, EDGES, QUALITY, rng)
    assert advice.dominating == [0, 2]
    assert advice.graph == pytest.approx([0.4, 0.2, 0.4])
    # Utilities 2, 1 and 1 give weights 4, 2 and 2.
    assert advice.noise == pytest.approx([0.5, 0.25, 0.25])
    assert advice.mixed == pytest.approx([0.45, 0.225, 0.325])

    duets.learn(advice, 0, np.array([0.9, 0.27, 1.0]))
    # Arms 0 and 1 were seen, with chances 0.45 and 0.675.
    assert duets.graph.log_weights == pytest.approx([-2.0, -0.4, 0.0])
    assert duets.noise.rewards == pytest.approx([0.1, 0.73, 0.0])
    # The two experts' advice would have lost 0.814 and 0.7675.
    assert duets.noise_weight == pytest.approx(exp(-1.535) / (exp(-1.535) + exp(-1.628)))

    following = duets.consult(ARMS, EDGES, QUALITY, rng)
    assert following.graph == pytest.approx([0.244971, 0.222740, 0.532289], abs=1e-5)
    assert following.noise == pytest.approx([0.400712, 0.373878, 0.225410], abs=1e-5)


def test_importance_weights_are_unbiased_over_every_possible_round():
    chances = np.array([[1.0, 0.6, 0.1], [0.3, 1.0, 0.0], [0.5, 0.2, 1.0]])
    losses, fresh = np.array([0.8, 0.1, 0.5]), make_duets()
    advice = fresh.consult(ARMS, chances, QUALITY, np.random.default_rng(0))
    expected = np.zeros(3)
    for played, seen in product(ARMS, product([False, True], repeat=3)):
        duets = deepcopy(fresh)
        duets.learn(replace(advice, edges=np.tile(seen, (3, 1))), played, losses)
        chance = advice.mixed[played] * np.where(seen, chances[played], 1 - chances[played]).prod()
        expected -= chance * duets.graph.log_weights
    assert expected == pytest.approx(losses)


def test_the_chance_of_seeing_an_arm_can_be_given():
    duets = make_duets()
    advice = duets.consult(ARMS, EDGES, QUALITY, np.random.default_rng(0))
    duets.learn(advice, 0, np.ones(3), chance_seen=np.array([0.5, 0.25, 0.0]))
    assert duets.graph.log_weights == pytest.approx([-2, -4, 0])


@pytest.mark.parametrize(("weight", "expert"), [(0.0, "graph"), (1.0, "noise")])
def test_a_fixed_weight_follows_one_expert_whatever_happens(weight, expert):
    duets, rng = make_duets(fixed_noise_weight=weight), np.random.default_rng(0)
    for _ in range(3):
        advice = duets.consult(ARMS, EDGES, QUALITY, rng)
        assert advice.mixed == pytest.approx(getattr(advice, expert))
        duets.learn(advice, 0, rng.random(3))


def test_arms_that_are_not_playable_are_left_alone():
    duets = make_duets()
    advice = duets.consult(np.array([2, 0]), np.eye(2), np.eye(2), np.random.default_rng(0))
    duets.learn(advice, 0, np.array([1.0, 0.5]))
    assert duets.graph.log_weights == pytest.approx([0, 0, -2])
    assert duets.noise.rewards == pytest.approx([0.5, 1.0, 0.0])


def test_it_comes_to_play_the_arm_that_pays():
    duets = Duets(GraphExpert(8, rate=0.2, exploration=0.1), NoiseExpert(8, rate=8.0), MetaExpert(rate=1.0))
    rng, arms = np.random.default_rng(0), np.arange(8)
    for _ in range(300):
        advice = duets.consult(arms, np.maximum(np.eye(8), 0.3), np.eye(8), rng)
        losses = rng.random(8) > np.where(arms == 5, 0.8, 0.1)
        duets.learn(advice, rng.choice(arms, p=advice.mixed), losses.astype(float))
    assert advice.mixed[5] > 0.8
