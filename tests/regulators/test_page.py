from arise_core import analyze
from arise_core.dashboard.workspace import Workspace
from tests.dashboard.app import open_page
from tests.regulators import planted


def open_tab():
    app = open_page("results", analyze(planted.genes(), planted.SETS))
    app.session_state["results.tab"] = "Regulators"
    return app.run()


def text(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption])


def test_collectri_is_fetched_at_a_click_and_the_result_is_saved(zenodo):
    app = open_tab()
    assert "Müller-Dott" in text(app)
    assert not zenodo.requests
    zenodo.status = 503
    assert "save it as" in app.button("regulators.collectri").click().run().error[0].value
    zenodo.status = 200
    app.button("regulators.collectri").click().run()
    assert "STAT1 (activated" in text(app)
    assert "moved as its inhibition predicts" in text(app.selectbox("regulators.chosen").select("MYC").run())
    store = Workspace().store
    [summary] = store.summaries()
    assert store.open(summary.id)[0].study.regulators.calls[0].name == "STAT1"


def test_an_uploaded_network_is_used_and_a_wrong_file_loses_nothing():
    app = open_tab()
    app.file_uploader[0].set_value(("net.csv", planted.network().to_csv().encode(), "text/csv")).run()
    assert "STAT1 (activated" in text(app)
    app.file_uploader[0].set_value(("table.csv", planted.table().to_csv().encode(), "text/csv")).run()
    assert "source, target and weight" in app.error[0].value
    assert "STAT1 (activated" in text(app)
