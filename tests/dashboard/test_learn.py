"""Every control of every lesson, and the sentence that reads its outcome."""

import re

import pytest

from arise_core.lessons import fooling, one_cause, synthetic_study, synthetic_world
from arise_core.lessons.course import LESSONS
from tests.dashboard.app import open_page


class Reader:
    def __init__(self, lesson):
        self.app = open_page("learn", lesson=lesson)

    def set(self, kind, key, value):
        getattr(self.app, kind)(f"learn-{key}").set_value(value).run()
        return self.reading

    def press(self, key):
        return self.set("button", key, True)

    @property
    def reading(self):
        assert not self.app.exception
        return self.app.info[0].value.replace("**", "")

    @property
    def title(self):
        return self.app.title[0].value


def percents(text):
    return [int(number) for number in re.findall(r"(\d+)%", text)]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_a_lesson_opens_by_its_address_with_its_formula_and_answer_folded(lesson):
    reader = Reader(lesson.slug)
    assert reader.title == lesson.title
    assert reader.reading
    folded = [block for block in [*reader.app.expander, *reader.app.status] if not block.proto.expanded]
    assert [block.markdown[0].value for block in folded] == [lesson.answer.strip(), lesson.formula.strip()]
    assert "simulated: it is not a language model" in reader.app.caption[-1].value


@pytest.mark.parametrize(("asked", "place"), [("3", 2), (" Genes", 1), ("99", 0), ("<b>", 0)])
def test_an_address_may_give_a_number_or_nonsense(asked, place):
    assert Reader(asked).title == LESSONS[place].title


def test_moving_between_lessons_keeps_the_address_in_step():
    reader = Reader("genes")
    reader.press("next")
    assert reader.title == LESSONS[2].title
    reader.set("button_group", "lesson", "checks")
    assert reader.title == LESSONS[5].title
    reader.press("back")
    assert reader.app.query_params["lesson"] in ("atoms", ["atoms"])
    assert reader.app.button_group("learn-lesson").value == "atoms"


def test_a_long_list_defeats_one_question_but_not_many():
    reader = Reader("ask-once")
    assert min(percents(reader.reading)) >= 75
    once, many = percents(reader.set("select_slider", "length", 400))
    assert once <= 20
    assert many >= 80


def test_only_a_gene_of_its_own_tells_a_pathway_from_its_relative():
    reader = Reader("genes")
    assert "cannot be told apart" in reader.set("multiselect", "genes", ["LDHA", "PGK1", "VEGFA"])
    assert re.search(r"Hypoxia leads with 9\d%", reader.set("multiselect", "genes", ["LDHA", "PGK1", "ADM"]))
    assert "under 1% in the closed" not in reader.reading
    assert re.search(r"[56]\d% alike in the open world and under 1%", reader.set("slider", "query-size", 20))
    assert "equally likely: 8%" in reader.set("multiselect", "genes", [])


def test_counts_move_and_narrow_a_link():
    reader = Reader("graph")
    chance, low, high = percents(reader.set("slider", "together", 2))
    assert 50 < chance < 60
    surer, surer_low, surer_high = percents(reader.set("slider", "together", 20))
    assert surer > 90
    assert surer_high - surer_low < (high - low) / 2
    assert percents(reader.set("slider", "apart", 30))[0] == 39


def test_picks_reach_more_and_more_of_the_graph():
    reader = Reader("graph")
    assert "No pathway has been picked" in reader.set("slider", "steps", 0)
    first, second = (int(re.search(r"(\d+) of 12", reader.set("slider", "steps", n))[1]) for n in (1, 2))
    assert first < second <= 2 * first
    whole = reader.set("slider", "steps", 12)
    assert "reach all 12" in whole
    assert reader.press("draw") != whole


def test_the_referee_follows_the_better_map_and_returns_only_if_it_forgives():
    reader = Reader("experts")
    assert "say to the noise expert" in reader.reading
    assert "say to the graph expert" in reader.set("radio", "world", "The gene sets are mislabelled")
    assert "say to the noise expert" in reader.set("radio", "world", "Mislabelled, then repaired halfway")
    assert "say to the graph expert" in reader.set("toggle", "forgiving", False)


def test_the_page_names_the_atom_that_noticed():
    reader = Reader("atoms")
    assert percents(reader.reading)[0] >= 75
    caught = {"Erratic": "counterfactual", "Fanciful": "cohesion", "Forgetful": "round trip"}
    for fault, atom in (caught | {"Misinformed": "grounding"}).items():
        assert atom in reader.set("radio", "fault", fault)
    assert "round trip" not in reader.reading


def test_each_check_can_fail_by_itself():
    reader = Reader("checks")
    assert "is enriched" in reader.reading

    def verdict(hits, confidence, overlap):
        reader.app.slider("learn-hits").set_value(hits)
        reader.app.slider("learn-confidence").set_value(confidence)
        text = reader.set("slider", "overlap", overlap)
        return re.search(r"is ([a-z ]+):", text)[1], re.findall(r"\(the ([a-z ]+)\)", text)

    assert verdict(2, 100, 9) == ("unconfirmed", ["naming test"])
    assert verdict(5, 30, 9) == ("unconfirmed", ["interval"])
    assert verdict(10, 100, 4) == ("not enriched", ["list test"])


def test_the_published_method_is_fooled_and_ours_becomes_it_switch_by_switch():
    reader = Reader("fool-it")
    published, ours = reader.reading.split(". ARISE")
    assert "2 false calls" in published
    assert "no false call" in ours
    for off, name in enumerate(fooling.SWITCHES, start=1):
        ours = reader.set("toggle", name, False).split(". ARISE")[1]
        assert f"with {off} change" in ours
        if off >= 2:
            assert "no false call" not in ours
    assert ours.endswith(published.removeprefix("The published method") + ".")


def test_only_ours_finds_planted_pathways_list_after_list():
    reader = Reader("fool-it")
    readings = [
        reader.set("radio", "list", "Three pathways planted"),
        *(reader.press("another") for _ in "ab"),
    ]
    assert len(set(readings)) > 1
    for reading in readings:
        published, ours = map(int, re.findall(r"finds (\d) of 3", reading))
        assert published < ours


def test_the_study_gives_a_verdict_only_on_all_its_seeds(monkeypatch):
    for module in (synthetic_world, synthetic_study):
        monkeypatch.setattr(module, "SEEDS", 16)

    def medians(text):
        return [int(rounds) for rounds in re.findall(r"(\d+) for ", text)]

    reader = Reader("study")
    assert "4 seeds are too few" in reader.reading
    staying = reader.press("run-all")
    assert "Over 16 seeds" in staying
    assert "No difference between two policies exceeds the noise" in staying
    assert len(medians(staying)) == 4
    assert 10 * max(medians(reader.set("radio", "ranking", "Posterior mean"))) < max(medians(staying))
    assert "GraphOnly is faster than" in reader.reading
    reader.set("radio", "ranking", "Inverse propensity")
    assert max(medians(reader.set("radio", "reading", "First touches"))) < min(medians(staying))


def test_setting_aside_the_planted_pathways_puts_out_the_hundred():
    reader = Reader("one-cause")
    assert int(re.search(r"1 cause lights up (\d+)", reader.reading)[1]) > 100
    reader.set("radio", "causes", 2)
    strongest = one_cause.planted_run(2).tally.having("open")[0]
    assert int(re.search(r"(\d+) still", reader.set("multiselect", "aside-2", [strongest]))[1]) > 50
    assert "exactly what was planted" in reader.press("select")
    assert int(re.search(r"(\d+) still", reader.reading)[1]) < 5


def test_only_the_classical_test_is_misled_by_genes_that_often_change():
    def pathways_a_list(text):
        return [float(number) for number in re.findall(r"\d+\.\d", text)]

    reader = Reader("every-experiment")
    classical, matched = pathways_a_list(reader.reading)
    assert classical > 10 and matched < 0.5
    assert re.search(r"matched test finds it in (19|20)", reader.set("toggle", "plant", True))
    reader.set("toggle", "plant", False)
    assert max(pathways_a_list(reader.set("select_slider", "leaning", "Not at all"))) < 0.5


def test_the_last_lesson_leads_to_the_data_page():
    app = Reader(LESSONS[-1].slug).app.button("learn-done").click().run()
    assert not app.exception
    assert app.file_uploader
