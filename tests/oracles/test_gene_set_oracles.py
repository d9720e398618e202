from threading import Event

import numpy as np
import pytest

from arise_core.genesets.family import Family
from arise_core.oracles.offline import GeneSetLookup, OfflineOracle
from arise_core.oracles.protocol import Pathway, Query
from arise_core.oracles.simulated import SimulatedOracle, Simulation
from tests.worlds import GENES, library

FAMILY = Family.cut(library(PARENT=range(300), CHILD=range(3)), GENES, smallest=1, largest=500)
SETS = GeneSetLookup(FAMILY.ids, FAMILY.genes, FAMILY.matrix)
CHOICES = tuple(map(Pathway, FAMILY.ids, FAMILY.names))
OUTSIDERS = list(range(3000, 3400))


def answers(oracle, genes, times=1, choices=CHOICES):
    queries = [Query(tuple(GENES[g] for g in genes), choices, str(key)) for key in range(times)]
    return [{n.pathway: n.genes for n in answer.named} for answer in oracle.forward(queries, Event())]


def rate(pathway, genes, **faults):
    oracle = SimulatedOracle(SETS, Simulation(**faults), seed=0)
    return np.mean([pathway in answer for answer in answers(oracle, genes, times=1000)])


def test_offline_names_the_fewest_pathways_that_explain_the_genes():
    [answer] = answers(OfflineOracle(SETS), [0, 10, 11, 12, 13, 14, 600, 601, 602, 603, 900, *OUTSIDERS[:9]])
    assert answer == {
        "S0": ("G0", "G10", "G11", "G12", "G13", "G14"),
        "S10": ("G600", "G601", "G602", "G603"),
    }


def test_offline_says_nothing_about_scattered_genes():
    assert answers(OfflineOracle(SETS), range(300, 1500, 60)) == [{}]


@pytest.mark.parametrize("oracle", [OfflineOracle(SETS), SimulatedOracle(SETS, Simulation(), 0)])
def test_neither_passes_for_a_language_model(oracle):
    assert not oracle.info.is_language_model
    assert "not a language model" in oracle.info.label


@pytest.mark.parametrize(("members", "measured"), [(0, 0), (2, 0.08), (3, 0.32), (4, 0.81), (8, 0.88)])
def test_the_simulation_names_pathways_as_often_as_the_capable_model_did(members, measured):
    genes = [*range(600, 600 + members), *OUTSIDERS[: 20 - members]]
    assert rate("S10", genes) == pytest.approx(measured, abs=0.07)


def test_misses_and_favourites_can_be_set():
    genes = [*range(600, 608), *OUTSIDERS[:12]]
    assert rate("S10", genes, misses=0.5) == pytest.approx(0.44, abs=0.07)
    assert rate("S20", genes, favourites=("S20",), favourite_rate=0.7) == pytest.approx(0.7, abs=0.07)


def test_attention_is_lost_in_the_middle_of_a_long_list():
    members = list(range(600, 630))
    first, middle = members + OUTSIDERS, OUTSIDERS[:200] + members + OUTSIDERS[200:]
    assert rate("S10", middle) < 0.2 < 0.6 < rate("S10", first) < rate("S10", middle, attention=500) + 0.1


@pytest.mark.parametrize("oracle", [OfflineOracle(SETS), SimulatedOracle(SETS, Simulation(), 0)])
def test_a_pathway_that_is_not_offered_is_not_recognised(oracle):
    assert not any(answers(oracle, range(600, 620), times=20, choices=CHOICES[:5]))


def test_a_reverse_pass_has_the_set_share_of_wrong_genes():
    oracle = SimulatedOracle(SETS, Simulation(reverse_errors=0.3), seed=0)
    listed = [answer.genes for answer in oracle.reverse(CHOICES[:30], 40, Event())]
    right = [int(gene[1:]) // 60 == number for number, genes in enumerate(listed) for gene in genes]
    assert max(map(len, listed)) == 40
    assert np.mean(right) == pytest.approx(0.7, abs=0.05)
