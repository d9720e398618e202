"""Language models on the Data page, against a stand-in server on loopback."""

import pytest
from streamlit.testing.v1 import AppTest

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
        from arise_core.dashboard.data.oracle_panel import resume_panel

        st.session_state["session.visitor"] = visitor
        resume_panel(session.workspace().open(run_id))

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
    panel.number_input(key=f"resume.{worker.id}.token_budget").set_value(400_000)
    assert KEY not in sent_to_browser(button(panel, "Resume").click().run())
    results = finish(worker).results
    assert results.loc[results["status"] == "enriched", "pathway"].tolist() == ["low oxygen"]
    saved = Workspace().store.open(worker.id)[0]
    assert saved.finished and saved.study.oracle_settings["token_budget"] == 400_000
    assert KEY.encode() not in dump_run(saved)
    assert not any(KEY.encode() in path.read_bytes() for path in home().rglob("*") if path.is_file())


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

    app.text_input(key="oracle.local.address").set_value(elsewhere.config("local").base_url).run()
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
