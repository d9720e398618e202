import numpy as np
import pytest
from scipy import stats

from arise_core.lessons import synthetic_world
from arise_core.lessons.synthetic_study import Findings, rounds_to_reach, study
from arise_core.lessons.synthetic_world import History, inverse_propensity, make_environment, play, recall


@pytest.fixture(scope="module")
def environment():
    return make_environment(np.random.default_rng(0))


def reaching_at(rounds):
    """Curves by seed and policy that jump to full recall at the given rounds."""
    return (np.arange(1, 501) >= np.asarray(rounds)[..., None]).astype(float)


def test_the_environment_is_the_papers(environment):
    assert environment.relevant.reshape(3, 20).sum(axis=1).tolist() == [2, 2, 2]
    reveals, quality = environment.reveals.reshape(3, 20, 3, 20), environment.quality.reshape(3, 20, 3, 20)
    for cluster, other in np.ndindex(3, 3):
        rows = sorted(reveals[cluster, :, other].mean(axis=1))
        assert rows == pytest.approx([0.12] * 15 + [0.95] * 5 if cluster == other else [0.01] * 20)
        assert quality[cluster, :, other].mean() == pytest.approx(0.9 if cluster == other else 0.12, abs=0.01)


def test_inverse_propensity_recovers_the_success_rates(environment):
    history = play(environment, "Uniform", np.random.default_rng(0), rounds=20_000)
    rates = inverse_propensity(environment, history)[-1] / 20_000
    assert rates[environment.relevant].mean() == pytest.approx(0.75, abs=0.05)
    assert rates[~environment.relevant].mean() == pytest.approx(0.10, abs=0.01)


def test_the_graph_expert_plays_hubs_more_than_their_share(environment):
    hubs = environment.reveals.max(axis=1) > 0.9
    played = play(environment, "GraphOnly", np.random.default_rng(0), rounds=40).played
    assert hubs[played].mean() > 0.35


def test_posterior_mean_and_recall_by_hand():
    revealed = np.array([[True, True, False], [True, False, True]])
    successes = np.array([[True, False, False], [False, False, True]])
    scores = synthetic_world.posterior_mean(History(np.zeros(2, dtype=int), revealed, successes))
    assert scores == pytest.approx(np.array([[2 / 3, 1 / 3, 1 / 2], [1 / 2, 1 / 3, 2 / 3]]))
    assert recall(scores, np.array([False, False, True])).tolist() == [0, 1]


def test_the_two_readings_of_reaches():
    curves = np.array([[0, 5, 4, 5, 6], [5, 5, 5, 5, 5], [6, 6, 6, 6, 4], [4, 4, 4, 4, 4]]) / 6
    assert rounds_to_reach(curves, stay=False).tolist() == [2, 1, 1, 6]
    assert rounds_to_reach(curves, stay=True).tolist() == [4, 1, 6, 6]


def test_a_planted_gap_exceeds_the_noise_and_no_other_does():
    rounds = np.random.default_rng(0).integers(200, 400, size=(40, 4))
    assert "No difference between two policies" in Findings(reaching_at(rounds), stay=True).reading
    rounds[:, 2] -= 150
    findings = Findings(reaching_at(rounds), stay=True)
    assert "GraphOnly is faster than DUETS, NoiseOnly and Uniform**." in findings.reading
    assert len(findings.beyond_noise) == 3
    reference = stats.bootstrap([rounds[:, 0]], np.median, method="percentile", rng=np.random.default_rng(1))
    assert findings.medians["DUETS"][1:] == pytest.approx(tuple(reference.confidence_interval), abs=4)


def test_runs_that_never_get_there_are_not_given_a_round():
    assert "over 500 for DUETS" in Findings(np.zeros((40, 4, 500)), stay=True).reading


def test_the_bands_are_t_intervals():
    findings = study(5)
    mean, margin = (part[0, 99] for part in findings.bands)
    reference = stats.ttest_1samp(findings.curves[:, 0, 99], 0).confidence_interval()
    assert (mean - margin, mean + margin) == pytest.approx(tuple(reference))
