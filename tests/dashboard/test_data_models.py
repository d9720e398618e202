"""Language models on the Data page, against a stand-in server on loopback."""

import pytest
from streamlit.testing.v1 import AppTest

from arise_core.dashboard.run import connection
from arise_core.dashboard.workspace import Workspace
from arise_core.paths import home
from arise_core.storage.runs import dump_run
from tests.dashboard.data_page import button, said, started, with_table, workspace_of
from tests.dashboard.tables import PLANTED, hallmark, planted_loop
from tests.stand_in_server import KEY, MODEL, StandInServer

pytestmark = pytest.mark.usefixtures("stay_on_page")


@pytest.fixture
def model(monkeypatch):
    """The address set up on this machine for every provider."""
    sets = {gene_set.name: gene_set.genes for gene_set in hallmark().values()}
    with StandInServer(sets | {"low oxygen": hallmark()[PLANTED].genes[:60]}, key=KEY) as server:
        for variable in ("OPENAI_BASE_URL", "ARISE_LOCAL_BASE_URL"):
            monkeypatch.setenv(variable, server.config("openai").base_url)
        yield server


@pytest.fixture
def elsewhere():
    with StandInServer({}) as server:
        yield server


def choose(app, provider, key=None):
    app.selectbox(key="oracle.name").set_value(provider).run()
    app.text_input(key=f"oracle.{provider}.model").set_value(MODEL)
    if key:
        app.text_input(key=f"oracle.{provider}.key").set_value(key)
    return app.run()


def finish(worker):
    worker.run_to_end()
    worker.wait()
    return worker.run


def resume_page(run_id, visitor=None):
    def script(run_id, visitor):
        import streamlit as st

        from arise_core.dashboard import session
        from arise_core.dashboard.run.connection import resume_panel, with_changed_settings

        st.session_state["session.visitor"] = visitor
        worker = session.workspace().open(run_id)
        resume_panel(worker)
        st.button("Play", on_click=with_changed_settings, args=(worker, worker.play))

    app = AppTest.from_function(script, args=(run_id, visitor), default_timeout=60)
    app.secrets["TESTING"] = "yes"
    return app.run()


def sent_to_browser(app):
    return "".join(str(getattr(element, "proto", "")) for element in app.main)


def test_nothing_is_sent_before_the_user_asks_and_a_bad_key_is_named(model):
    app = choose(with_table(), "openai")
    assert app.button(key="data.start").disabled and "Enter your OpenAI key" in said(app)
    assert "Gene symbols and pathway names" in said(app) and "tokens" in said(app)
    app.number_input(key="oracle.openai.input_price").set_value(2.0)
    app.number_input(key="oracle.openai.output_price").set_value(8.0)
    assert "(cost " in said(choose(app, "openai", "sk-wrong-key"))
    assert model.requests == []

    app.button(key="data.start").click().run()
    assert "key" in app.error[0].value and Workspace().store.summaries() == []
    assert (
        "correctly"
        in button(choose(app, "openai", KEY), "Test the connection").click().run().success[0].value
    )


def test_hypotheses_alone_pause_at_the_budget_and_resume_with_the_key_never_saved(model):
    app = choose(with_table(), "openai", KEY)
    app.pills(key="data.libraries").set_value([])
    app.text_area(key="data.hypotheses").set_value("low oxygen\n\nMyogenesis")
    button(app, "Test the connection").click().run()
    app.number_input(key="oracle.openai.token_budget").set_value(1000).run()
    worker = started(app)
    assert finish(worker).usage.tokens <= 1000 and "budget" in worker.message

    panel = resume_page(worker.id)
    panel.number_input(key=f"resume.{worker.id}.openai.token_budget").set_value(400_000)
    assert KEY not in sent_to_browser(button(panel, "Resume").click().run())
    results = finish(worker).results
    assert results.loc[results["status"] == "enriched", "pathway"].tolist() == ["low oxygen"]
    saved = Workspace().store.open(worker.id)[0]
    assert saved.finished and saved.study.oracle_settings["token_budget"] == 400_000
    assert KEY.encode() not in dump_run(saved)
    assert not any(KEY.encode() in path.read_bytes() for path in home().rglob("*") if path.is_file())


def typed_key_run(model, *, always=None, rounds=300, **fields):
    """A run on a typed key, played until it stops."""
    config = model.config(base_url=None, uses_typed_key=True, **fields)
    worker = Workspace().add(planted_loop(config, rounds=rounds, batch_size=2).run)
    panel = resume_page(worker.id)
    panel.text_input(key=f"resume.{worker.id}.openai.key").set_value(KEY)
    model.always = always
    button(panel, "Resume").click().run()
    return worker


def test_play_takes_a_budget_that_was_just_raised_and_the_pause_shows_the_bill(model):
    worker = typed_key_run(model, token_budget=7000)
    assert finish(worker).usage.tokens == model.tokens > 0 and "budget" in worker.message
    panel = resume_page(worker.id)
    assert f"{model.tokens:,} tokens" in said(panel)

    budget = f"resume.{worker.id}.openai.token_budget"
    panel.number_input(key=budget).set_value(0)
    assert "above 0" in button(panel, "Play").click().run().error[0].value and worker.state == "paused"
    panel.number_input(key=budget).set_value(90_000)
    button(panel, "Play").click().run()
    assert finish(worker).finished


def test_more_rounds_are_paid_by_the_typed_key_and_by_the_servers_only_on_request(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-servers-key")
    worker = typed_key_run(model, rounds=1)
    finish(worker)
    worker.allow_more(1)
    assert len(finish(worker).rounds) == 2

    worker.release()
    worker.allow_more(1)
    panel = button(resume_page(worker.id), "Resume").click().run()
    assert "Enter it again" in panel.error[0].value and "the-servers-key" not in str(model.requests)
    panel.checkbox[0].check()
    button(panel, "Resume").click().run()
    finish(worker)
    assert "the-servers-key" in str(model.requests[-1].headers)


def test_more_thinking_tokens_can_be_given_where_they_are_advised(model):
    worker = typed_key_run(model, always=lambda r: "truncation" if r.max_tokens < 5000 else None, rounds=2)
    finish(worker)
    assert "more thinking tokens." in worker.message
    panel = resume_page(worker.id)
    panel.number_input(key=f"resume.{worker.id}.openai.thinking_tokens").set_value(5000)
    button(panel, "Resume").click().run()
    assert finish(worker).finished


def test_another_model_starts_a_new_run_and_the_old_one_stays(model):
    model.models = (MODEL, "other")
    worker = typed_key_run(model, rounds=2)
    finish(worker)
    model.always = lambda request: "refusal" if request.body["model"] == MODEL else None
    worker.allow_more(2)
    assert finish(worker).rounds and "another model" in worker.message
    panel = resume_page(worker.id)
    panel.text_input(key=f"resume.{worker.id}.openai.model").set_value("other").run()
    button(panel, "Start again").click().run()
    [new] = (Workspace().open(s.id) for s in Workspace().store.summaries() if s.id != worker.id)
    assert len(finish(new).rounds) == 4 and "other" in new.run.study.oracle.label
    assert MODEL in worker.run.study.oracle.label and not worker.run.finished


@pytest.mark.parametrize("remedy", ["Retry now", "Change the connection"])
def test_a_silent_model_is_named_and_can_be_hung_up_on(model, monkeypatch, remedy):
    monkeypatch.setattr(connection, "SILENT_SECONDS", 0.001)
    worker = typed_key_run(model, always="hang", rounds=1)
    model.wait_for_requests(1)
    model.always, panel = None, resume_page(worker.id)
    assert "has been silent for" in said(panel)
    button(panel, remedy).click().run()
    if remedy != "Retry now":
        button(panel, "Resume").click().run()
    run = finish(worker)
    assert run.finished and run.usage.unconfirmed_tokens > 0


def test_a_reopened_run_shows_what_was_billed_after_it_was_last_saved(model):
    loop = planted_loop(model.config(), api_key=KEY)
    worker = Workspace().add(loop.run)
    loop.step()
    worker.release()
    assert worker.run.usage.tokens == model.tokens > 0


@pytest.mark.parametrize("place", ["environment", "secrets"])
def test_the_servers_key_reaches_neither_the_browser_nor_a_typed_address(
    model, elsewhere, monkeypatch, place
):
    app = with_table()
    if place == "secrets":
        app.secrets["ARISE_LOCAL_API_KEY"] = KEY
    else:
        monkeypatch.setenv("ARISE_LOCAL_API_KEY", KEY)
    button(choose(app, "local"), "Test the connection").click().run()
    assert app.success and "Using the server" in sent_to_browser(app) and KEY not in sent_to_browser(app)

    app.text_input(key="oracle.local.base_url").set_value(elsewhere.config("local").base_url).run()
    button(app, "Test the connection").click().run()
    assert elsewhere.requests and KEY not in str(elsewhere.requests)


@pytest.mark.parametrize("visitor", [None, "ann"])
def test_an_address_in_an_uploaded_run_gets_no_key_and_in_a_class_no_request(
    model, elsewhere, monkeypatch, visitor
):
    monkeypatch.setenv("ARISE_LOCAL_API_KEY", KEY)
    monkeypatch.setenv("ARISE_SHARED", "1" if visitor else "0")
    run = planted_loop(elsewhere.config("local"), rounds=4).run
    worker = Workspace(visitor).add(run)
    panel = resume_page(worker.id, visitor)
    assert elsewhere.requests == []

    button(panel, "Resume").click().run()
    finish(worker)
    assert (bool(model.requests), bool(elsewhere.requests)) == (bool(visitor), not visitor)
    assert KEY not in str(elsewhere.requests)


def test_a_class_has_no_address_field_a_capped_budget_and_separate_keys_and_answers(model, monkeypatch):
    monkeypatch.setenv("ARISE_SHARED", "1")
    ann, bob = choose(with_table(), "local", KEY), choose(with_table(), "local")
    assert "Server address" not in [field.label for field in ann.text_input]
    assert started(ann).run.study.oracle_settings["token_budget"] == 500_000
    assert button(bob, "Test the connection").click().run().error

    assert any((workspace_of(ann).folder / "answers").iterdir())
    assert not (home() / "answers").exists() and not list(
        workspace_of(bob).folder.glob("answers/" + "?" * 64)
    )
    monkeypatch.setenv("ARISE_LOCAL_API_KEY", KEY)
    assert started(bob.run()).run.study.oracle_settings["token_budget"] == 200_000
