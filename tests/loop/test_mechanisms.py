"""Each mechanism of the loop, by an effect that vanishes without it."""

import sys
from collections import Counter
from itertools import count
from threading import Event

import numpy as np
import pytest

from arise_core import analyze, start
from arise_core.loop.beliefs import Beliefs
from arise_core.oracles.protocol import Answer, Named
from arise_core.oracles.simulated import Simulation
from arise_core.storage.runs import dump_run, parse_run
from tests import worlds
from tests.worlds import Scripted, with_status

SETS = {gene_set.id: gene_set.genes for gene_set in worlds.library().sets}


def naming(*pathways, reverse=lambda pathway: SETS.get(pathway, ())):
    """Names these pathways whenever a query holds three of their genes."""

    def answer(query):
        held = {pathway: tuple(set(query.genes) & set(SETS[pathway])) for pathway in pathways}
        return Answer(
            named=tuple(Named(pathway=p, genes=genes) for p, genes in held.items() if len(genes) > 2)
        )

    return Scripted(answer, reverse)


def test_queries_leave_out_the_genes_of_calls():
    run = analyze(worlds.gene_list([*range(40), *range(60, 70)], noise=150), worlds.library(), "simulated")
    called_at = next(
        r.number for r in run.rounds if any((c.pathway, c.status) == ("S0", "enriched") for c in r.changes)
    )
    later = [played for played in run.rounds[called_at:] if played.kind != "decoy"]
    asked = [
        genes for played in later for genes in (played.genes, *(c.genes for c in played.counterfactuals))
    ]
    assert len(asked) > 1
    assert set(SETS["S0"]).isdisjoint(gene for genes in asked for gene in genes)


def test_a_refused_pathway_gives_its_place_to_the_next_best():
    library = worlds.library(BETTER=range(40))
    genes = worlds.gene_list(range(30), noise=100)
    assert start(genes, library).run.selected == ["BETTER"]
    run = analyze(genes, library, naming("S0"))
    assert (run.selected, with_status(run)) == (["S0"], {"S0"})


def test_an_alternative_is_an_arm():
    run = analyze(worlds.gene_list(range(30), noise=100), worlds.library(TWIN=range(61)), naming())
    assert set(run.rounds[3].advice.graph) == {"S0", "TWIN"}


def test_the_warm_start_favours_the_pathway_that_will_be_named_soonest():
    genes = worlds.gene_list([*range(40), *range(600, 608)], noise=60)

    def first_advice(**options):
        return start(genes, worlds.library(), **options).step().advice

    assert first_advice(head_start=0).graph["S0"] > 0.9
    assert first_advice(promise_weight=0).graph["S0"] == pytest.approx(2 / 3, abs=0.02)
    assert first_advice(head_start=0, promise_weight=0).graph["S0"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("expert", ["graph", "noise"])
def test_each_expert_learns_to_prefer_the_pathway_that_pays(expert):
    """Raw atoms and a strict level keep S0 undecided, so that there is time to learn."""
    genes = worlds.gene_list([*range(40), *range(600, 640)], noise=60)
    cold = {"head_start": 0, "promise_weight": 0, "scale_atoms": False, "alpha": 1e-6, "rounds": 9}
    run = analyze(genes, worlds.library(), naming("S0"), **cold)
    advice = [getattr(played.advice, expert)["S0"] for played in run.rounds if played.advice]
    assert advice[0] == pytest.approx(0.5, abs=0.02)
    assert advice[-1] > 0.85


def test_the_expert_whose_advice_lost_less_gains_weight():
    run = analyze(
        worlds.planted(), worlds.library(), naming("S0"), head_start=0, promise_weight=0, meta_share=0
    )
    moves = [
        (r.expert_losses[0] - r.expert_losses[1], r.noise_weight - r.advice.noise_weight)
        for r in run.rounds
        if r.advice
    ]
    clear = [(lead, gain) for lead, gain in moves if abs(lead) > 0.005]
    assert clear
    assert all(lead * gain > 0 for lead, gain in clear)


def test_round_trips_and_reverse_passes_teach_the_mapping():
    def counts(**options):
        run = analyze(worlds.planted(), worlds.library(), naming("S0"), **options)
        beliefs = Beliefs(run.study)
        for played in run.rounds:
            beliefs.learn(played)
        learned = dict(
            zip(run.study.family.genes, beliefs.mapping.counts(np.array([0])).toarray()[0], strict=True)
        )
        returned = {gene for played in run.rounds if played.hits for gene in played.genes} & set(SETS["S0"])
        return min(learned[gene] for gene in returned), learned["G59"]

    returned, only_listed = counts()
    assert returned > only_listed > 25
    assert counts(online_updates=False) == (25, 25)


def test_a_model_with_the_wrong_genes_for_a_pathway_is_trusted_less():
    def first_hit(reverse):
        run = analyze(worlds.planted(), worlds.library(), naming("S0", reverse=reverse))
        return next(played.hits[0] for played in run.rounds if played.hits)

    right, wrong = first_hit(SETS.get), first_hit(lambda pathway: SETS["S20"])
    assert (right.atoms.grounding, wrong.atoms.grounding, wrong.atoms.round_trip) == (1, 0, 0)
    assert right.atoms.round_trip > 0.9
    assert wrong.confidence < 0.5 < right.confidence


def test_an_answer_that_does_not_survive_a_small_change_is_trusted_less():
    steady = naming("S0")
    fickle = Scripted(
        lambda query: Answer() if "." in query.key else steady.forward([query], Event())[0], SETS.get
    )
    hits = [
        next(r.hits[0] for r in analyze(worlds.planted(), worlds.library(), o).rounds if r.hits)
        for o in (steady, fickle)
    ]
    assert hits[0].atoms.counterfactual > hits[1].atoms.counterfactual == 0
    assert hits[0].confidence > hits[1].confidence


def test_a_near_miss_gets_its_genes_asked_for_and_the_rest_do_not():
    library = worlds.library(S0=range(28, 60))
    knowing = Simulation(knowledge=SETS, reverse_errors=0)
    genes = worlds.gene_list(range(32), noise=150, ranked=False)
    assert not with_status(analyze(genes, library, knowing, untilted_rounds=0, near_misses=0))
    run = analyze(genes, library, knowing, untilted_rounds=0)
    assert with_status(run) == {"S0"}
    assert Counter(new.pathway for played in run.rounds for new in played.reverse) == {"S0": 1}


def test_an_interrupt_at_any_line_loses_no_round_and_changes_no_result():
    def begin():
        return start(worlds.planted(), worlds.library(), "simulated", batch_size=4)

    def interrupt_after(lines):
        seen = count()

        def trace(frame, event, _):
            if not frame.f_code.co_filename.endswith(("stepping.py", "player.py", "tally.py")):
                return None
            if event == "line" and next(seen) == lines:
                raise KeyboardInterrupt
            return trace

        return trace

    expected = begin().finish().rounds
    for lines in np.random.default_rng(0).integers(2000, size=12):
        loop = begin()
        sys.settrace(interrupt_after(lines))
        try:
            with pytest.raises(KeyboardInterrupt):
                loop.finish()
        finally:
            sys.settrace(None)
        assert loop.finish().rounds == expected
    assert parse_run(dump_run(loop.run), "run.json").rounds == expected
