"""What the lessons claim, over several seeds or against an independent calculation."""

import numpy as np
import pytest
from scipy import stats

from arise_core.lessons import cooccurrence, corruption, fooling, gene_evidence, three_checks, world
from arise_core.settings import DEPARTURES

SEEDS = range(4)
ALL_OFF = frozenset(DEPARTURES)


def trials(signal, *off):
    return [fooling.trial(signal, frozenset(off), seed) for seed in SEEDS]


def total(runs, what):
    return sum(len(getattr(run, what)) for run in runs)


def test_only_the_closed_world_fades_as_a_question_grows():
    short, long = (gene_evidence.weigh(["ADM"], size) for size in (1, 20))
    glycolysis = world.PATHWAYS.index("Glycolysis")
    assert long.open[glycolysis] == pytest.approx(short.open[glycolysis], abs=0.02)
    assert long.closed[glycolysis] == pytest.approx(short.closed[glycolysis] ** 20)


@pytest.mark.parametrize(("together", "apart"), [(0, 0), (2, 0), (20, 0), (7, 30)])
def test_the_link_is_a_beta_posterior(together, apart):
    source, target = (set(world.members(name)) for name in (cooccurrence.SOURCE, cooccurrence.TARGET))
    shared = len(source & target) / len(source)
    belief = stats.beta(2 * shared + together, 2 * (1 - shared) + apart)
    seen = cooccurrence.observe(together, apart, steps=0)
    assert seen.chance == pytest.approx(belief.mean())
    assert seen.interval == pytest.approx(belief.interval(0.95), abs=1e-6)


def test_counts_switch_the_link_on_in_the_first_draw():
    link = world.PATHWAYS.index(cooccurrence.SOURCE), world.PATHWAYS.index(cooccurrence.TARGET)
    before, after = cooccurrence.observe(0, 0, 0).edges, cooccurrence.observe(5, 0, 0).edges
    assert np.argwhere(before != after).tolist() == [list(link)]


@pytest.mark.parametrize(
    ("fault", "notice", "blind"),
    [
        ("Erratic", ["counterfactual"], ["round_trip", "grounding"]),
        ("Fanciful", ["cohesion"], ["grounding"]),
        ("Forgetful", ["round_trip", "grounding"], ["counterfactual", "cohesion"]),
        ("Misinformed", ["grounding"], ["round_trip", "cohesion"]),
    ],
)
def test_each_fault_is_noticed_by_its_own_atoms(fault, notice, blind):
    found = corruption.diagnose(fault)
    assert set(notice) <= set(found.noticed)
    assert not set(blind) & set(found.noticed)
    assert found.scores.confidence < found.healthy.confidence


def test_the_three_checks_agree_with_scipy():
    checks = three_checks.check(hits=4, confidence=1.0, overlap=9)
    size = len(world.members(three_checks.PATHWAY))
    null = stats.hypergeom(world.BACKGROUND, size, three_checks.LIST_LENGTH)
    assert checks.p_answers == pytest.approx(stats.poisson_binom(checks.chances).sf(3))
    assert checks.interval == pytest.approx(tuple(stats.binomtest(4, three_checks.ROUNDS).proportion_ci()))
    assert checks.overlap_null == pytest.approx(null.pmf(range(three_checks.MOST_GENES + 1)))
    assert checks.q_list == pytest.approx(12 * null.sf(8))
    assert checks.chances.max() > 10 * checks.chances.min()


def test_every_departure_has_a_switch():
    assert fooling.SWITCHES.keys() == DEPARTURES.keys()


def test_pet_answers_are_called_unless_a_safeguard_is_on():
    assert total(trials(False, *ALL_OFF), "false_calls") >= 6
    assert total(trials(False, "list_check", "null"), "false_calls") >= 6
    assert total(trials(False), "calls") <= 1
    assert total(trials(False, "null"), "calls") <= 1
    pets = [name for run in trials(False, "list_check") for name in run.calls if name in fooling.FAVOURITES]
    assert len(pets) <= 3


def test_planted_pathways_are_missed_under_the_published_null():
    assert total(trials(True), "found") >= 11
    assert total(trials(True, *ALL_OFF), "found") <= 2
    assert total(trials(True, "null"), "found") <= 4


@pytest.mark.parametrize("departure", ["warm_start", "scale_atoms"])
def test_other_departures_save_rounds(departure):
    assert sum(run.rounds for run in trials(True, departure)) > sum(run.rounds for run in trials(True))
