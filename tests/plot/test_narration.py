from arise_core.oracles.protocol import Dropped
from arise_core.text.narration import tell
from tests.plot.live_runs import GENES, PLANTED, Scripted, first, planted_loop, planted_run, played


def news(story):
    return " ".join(item.text for item in story.news)


def test_a_round_marks_the_planted_genes_and_gives_both_experts():
    run = planted_run().at(1)
    story, number = tell(run), int(run.rounds[0].arm.removeprefix("SET_"))
    assert story.arm.name in story.headline
    assert "the oracle named it" in story.headline
    assert [(counsel.title, counsel.say) for counsel in story.advice] == [
        ("Graph expert", 0.5),
        ("Noise expert", 0.5),
    ]
    assert "3 candidates" in story.choice
    assert "20 of your genes that are higher in treated" in story.sent
    cited = {gene for gene, is_cited in story.genes.items() if is_cited}
    assert set(story.genes).intersection(GENES[30 * number : 30 * number + 30]) <= cited <= set(GENES[:90])


def test_an_undecided_pathway_says_what_it_lacks():
    assert "Named in 1 round, which chance could match" in news(tell(planted_run().at(1)))
    assert "not named yet" in news(tell(first(played(planted_loop(Scripted()), 5), "tilted")))


def test_atoms_give_their_raw_values():
    story = tell(planted_run().at(1))
    finding = next(found for found in story.findings if found.mention == story.arm)
    stable, _, recalled, grounded = finding.atoms
    assert f"Named in {2 * stable.score:.0f} of 2" in stable.help
    # The offline oracle lists the set's 30 genes, and the query has 20.
    shared = len(finding.genes)
    assert f"{shared / (50 - shared):.3f}" in recalled.help
    assert grounded.score == 1
    assert "1.000" in grounded.help


def test_each_call_is_announced_once_and_the_last_round_says_so():
    run = planted_run()
    stories = [tell(run.at(each.number)) for each in run.rounds]
    calls = [
        m.pathway for s in stories for item in s.news if item.status == "enriched" for m in item.pathways
    ]
    assert sorted(calls) == PLANTED
    assert ["the run ends" in news(story) for story in stories] == [False] * (len(stories) - 1) + [True]


def test_a_decoy_is_a_control_with_no_advice_and_no_atoms():
    story = tell(first(played(planted_loop(Scripted("SET_9")), 4), "decoy"))
    assert story.headline == "A control with random genes: the oracle named 1 pathway."
    assert (story.advice, story.arm) == ([], None)
    assert [(found.mention.name, found.atoms) for found in story.findings] == [("Pathway 9", [])]
    assert "base rate" in news(story)


def test_an_untilted_round_chooses_no_pathway():
    story = tell(first(played(planted_loop(Scripted(extends_sets=True)), 10), "untilted"))
    assert story.headline == "An open question on your list: the oracle named nothing."
    assert "no pathway" in story.sent
    assert story.arm is None


def test_a_failed_round_is_no_evidence():
    story = tell(first(played(planted_loop(Scripted(failure="The model refused.")), 5), "tilted"))
    assert "counts in no test" in story.headline
    assert story.answer == "No usable answer: The model refused."
    assert not any(item.pathways for item in story.news)


def test_silence_gives_pathways_up_and_dropped_parts_are_counted():
    story = tell(planted_loop(Scripted(dropped=Dropped(unknown_pathways=2))).finish())
    assert (
        story.answer
        == "The oracle saw no pathway in these genes. Dropped from the reply: 2 unknown pathways."
    )
    assert (story.news[0].status, story.news[0].pathways) == ("unconfirmed", (story.arm,))


def test_experts_are_not_credited_with_a_choice_that_they_did_not_make():
    story = tell(played(planted_loop(policy="strongest", rounds=1), 1))
    assert story.advice == []
    assert story.choice.startswith("The strongest of 3 candidates")
    assert "expert" not in news(story)
    assert "last of the 1 round allowed" in news(story)
