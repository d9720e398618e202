"""Themes on Data, Run, Results and Explain."""

import pytest

from arise_core import analyze, shown_genes
from arise_core.dashboard import session
from arise_core.dashboard.workspace import Workspace
from arise_core.genes.identifiers import protein_coding
from tests import worlds
from tests.dashboard.app import open_page
from tests.dashboard.data_page import button, said, started, with_table
from tests.stand_in_server import MODEL, StandInServer
from tests.themes.proposers import HIDDEN, chat_replies, proposing
from tests.worlds import GENES


def with_a_model(genes, monkeypatch, server):
    monkeypatch.setenv("ARISE_LOCAL_BASE_URL", server.base_url("local"))
    monkeypatch.setattr(session, "go", lambda page: None)
    app = with_table("\n".join(genes).encode(), "genes.txt")
    app.selectbox(key="oracle.name").set_value("local").run()
    return app.text_input(key="oracle.local.model").set_value(MODEL).run()


def test_themes_are_on_with_a_model_and_may_run_alone(monkeypatch):
    sets = {"Hidden response": protein_coding()[::150][:100]}
    with StandInServer(sets, answerers=[proposing(sets)]) as server:
        app = with_a_model(sets["Hidden response"][:60], monkeypatch, server)
        assert app.toggle(key="data.themes").value and "Leave out all results" in said(app)
        next(box for box in app.text_input if "experiment" in box.label).set_value("Zebra liver")
        app.session_state["data.libraries"] = []
        worker = started(app.run())
        worker.run_to_end()
        worker.wait()
    assert worker.run.study.themes.request.experiment == "Zebra liver"
    assert worker.run.calls["name"].tolist() == ["Hidden response"]
    assert "The model’s one theme held" in said(open_page("run", run=worker.id))


def test_a_short_list_turns_them_off_and_says_why(monkeypatch):
    with StandInServer({}) as server:
        app = with_a_model(protein_coding()[:2900:100], monkeypatch, server)
        assert app.toggle(key="data.themes_off").disabled and "at least 30 genes" in said(app)
        assert started(app).run.study.themes is None


def test_a_run_that_explains_little_offers_the_exchange_and_takes_its_replies():
    genes = worlds.gene_list(range(1900, 1950), noise=50)
    app = open_page("results", analyze(genes, worlds.library()))
    [offer] = [box for box in [*app.expander, *app.status] if "chat assistant" in box.label]
    assert "no library lists" in offer.label
    run_id = app.session_state["session.run"]

    def paste(number, text):
        app.text_area[number].set_value(text)
        opened()

    def opened():
        app.session_state[f"themes.{run_id}.0"] = True
        assert not app.run().exception

    opened()
    assert "has not seen your list" in said(app) and " ".join(shown_genes(genes)["up"]) in app.code[0].value
    first, second = chat_replies(shown_genes(genes), HIDDEN | {"Noise": GENES[600:700]})
    paste(0, "I cannot help with that.")
    assert "No theme could be read" in said(app) and len(app.text_area) == 1
    paste(0, first)
    paste(1, second[:-60])
    assert "cut short" in said(app)
    button(app, "Test these themes").click()
    opened()
    [cards] = [part.proto.json for part in app.get("bidi_component") if "They fit." in part.proto.json]
    assert "1 of the chat assistant’s 2 themes held" in said(app)
    assert cards.index("Hidden response") < cards.index("Noise") < cards.index("Failed")
    assert worlds.with_status(Workspace().store.open(run_id)[0]) == set(HIDDEN)


def test_explain_keeps_the_shown_and_the_unseen_genes_apart(genes):
    app = open_page("explain", analyze(genes, worlds.library(), themes=HIDDEN), pathway="Hidden response")
    assert not app.exception
    shown = set(shown_genes(genes)["up"])

    def genes_under(title):
        [line] = [part.value for part in app.markdown if part.value.startswith(title)]
        return set(line.rpartition("[")[2].rstrip("]").split(", "))

    assert genes_under("Listed for it, and set aside") == set(GENES[1900:1950]) & shown
    assert genes_under("Predicted, and found") == set(GENES[1900:1950]) - shown


@pytest.mark.parametrize("page", ["run", "results", "explain"])
def test_every_page_opens_for_a_run_with_nothing_to_test(genes, page):
    assert not open_page(page, analyze(genes, None, themes={})).exception
