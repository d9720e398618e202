import json
import time
from dataclasses import replace

import pytest
import streamlit as st
from markupsafe import escape

from arise_core.dashboard.run.panels import explained_blocks, spending, story_panel, tally_panel
from arise_core.dashboard.run.playback import SPEEDS, Playback
from arise_core.dashboard.workspace import Workspace
from arise_core.text.guide import status_meanings
from tests.dashboard.app import open_page
from tests.dashboard.tables import lasting_loop
from tests.plot.live_runs import Scripted, planted_loop, planted_run, played


def open_run(run):
    worker = Workspace().add(run)
    return open_page("run", run=worker.id), worker


def model_run(*named, **settings):
    """Three scripted rounds, recorded as a local model's."""
    run = played(planted_loop(Scripted(*named)), 3)
    oracle = run.study.oracle.model_copy(update={"name": "local"})
    settings |= {"provider": "local", "model": "script"}
    return replace(run, study=replace(run.study, oracle=oracle, oracle_settings=settings))


def sent_to(app, key):
    (element,) = (found for found in app.get("bidi_component") if found.proto.id.endswith(key))
    return json.loads(element.proto.json)


def shown(app):
    """The round on the slider, which must be the one in the weights chart."""
    assert not app.exception
    number = sent_to(app, "run-timeline")["shown"]
    assert (
        len(json.loads(sent_to(app, "run-board")["charts"]["weights"]["figure"])["data"][0]["y"])
        == number + 1
    )
    return number


def press(app, worker, key):
    app.button(key=f"run-{key}").click().run()
    if worker.state != "playing" or key == "run_to_end":
        worker.wait()
    return app.run()


def test_step_back_and_run_to_the_end():
    whole = planted_run()
    app, worker = open_run(whole.at(0))
    assert app.button(key="run-back").disabled
    assert "3 of the 60 pathways" in sent_to(app, "run-board")["panels"]["story"]
    assert [shown(press(app, worker, key)) for key in ("step", "step", "back", "step")] == [1, 2, 1, 2]
    assert len(worker.run.rounds) == 2

    assert shown(press(app, worker, "run_to_end")) == len(whole.rounds)
    assert worker.run.rounds == whole.rounds
    assert app.button(key="run-step").disabled
    assert app.button(key="run-results").label == "See the results"
    assert any("3 pathways enriched" in text.value for text in app.markdown)


def test_it_polls_only_while_playing(monkeypatch):
    intervals, fragment = [], st.fragment

    def watched(function, run_every):
        intervals.append(run_every)
        return fragment(function, run_every=run_every)

    monkeypatch.setattr(st, "fragment", watched)
    app, worker = open_run(planted_run(30).at(0))
    assert intervals[-1] is None
    app.segmented_control(key="run-speed").set_value("Slow").run()
    assert worker.delay == SPEEDS["Slow"]
    press(app, worker, "play")
    assert (worker.state, bool(intervals[-1])) == ("playing", True)
    press(app, worker, "pause")
    assert (worker.state, intervals[-1]) == ("paused", None)


def test_a_replay_keeps_its_speed_and_hands_over_to_the_run():
    worker = Workspace().add(planted_run(30).at(5))
    playback = Playback(worker)
    playback.set_speed("Medium")
    playback.seek(1)
    playback.play()
    began = time.monotonic()
    playback.tick(began + 2.1)
    assert (playback.cursor, worker.state) == (3, "paused")
    playback.tick(began + 4.1)
    assert (playback.cursor, worker.state) == (None, "playing")
    playback.pause()
    worker.wait()


def test_a_paused_model_run_shows_why_with_its_usage_and_habits():
    app, worker = open_run(model_run("SET_9"))
    worker.pause("The key *k* was refused.")
    app.run()
    assert any(r"The key \*k\* was refused." in warning.value for warning in app.warning)
    assert any("3 of 3 random lists" in text.value and "Pathway 9" in text.value for text in app.caption)
    assert "<b>360</b>" in sent_to(app, "run-board")["panels"]["tally"]
    assert app.button(key="run-play").disabled
    assert app.button(key="resume.go")


@pytest.mark.parametrize(
    ("prices", "cost"), [({}, "No prices"), ({"input_price": 1e3, "output_price": 5e3}, "0.60")]
)
def test_cost_is_at_the_prices_entered(prices, cost):
    assert [figure.value for figure in spending(model_run(**prices))] == ["3", "3", "360", cost]


def test_markup_in_the_story_is_text():
    run = planted_run()
    stories = "".join(story_panel(run.at(each.number)) for each in run.rounds)
    assert "&lt;img" in stories
    assert "&lt;i&gt;G0" in stories
    assert "<img" not in stories
    assert "<i>G0" not in stories


def test_a_run_with_nothing_to_ask_says_why():
    app, _ = open_run(planted_run(0))
    assert "nothing to ask" in app.subheader[0].value
    assert any("60 genes were tested against 60 pathways" in text.value for text in app.markdown)
    assert [button.key for button in app.button] == ["run-results", "run-data"]


def test_a_run_out_of_rounds_goes_on_and_reopens_with_its_new_limit():
    short = lasting_loop(4).finish()
    app, worker = open_run(short)
    worker.delay = 0
    app.button(key="more-rounds").click().run()
    worker.wait()
    reopened = Workspace().store.open(worker.id)[0]
    assert reopened.study.settings.rounds == 54
    assert len(reopened.rounds) > 4 and reopened.rounds == worker.run.rounds
    assert [each.answer for each in reopened.rounds[:4]] == [each.answer for each in short.rounds]
    assert len(reopened.tally.having("open")) < len(short.tally.having("open"))


def test_the_published_method_has_its_own_meaning_of_enriched():
    meaning = status_meanings(planted_run())["enriched"]
    assert escape(meaning) in tally_panel(planted_run())
    assert escape(meaning) not in tally_panel(planted_loop(method="paper").run)


def test_the_share_explained_grows_by_the_planted_genes_of_each_call():
    run = planted_run()
    blocks = explained_blocks(run)
    assert [block.genes for block in blocks] == [24, 24, 24]
    assert '<b class="share">0%</b> of your 132 genes' in tally_panel(run.at(blocks[0].round - 1))
    for count, block in enumerate(blocks, start=1):
        assert f'<b class="share">{24 * count / 132:.0%}</b>' in tally_panel(run.at(block.round))
