import pytest

from arise_core.comparing import start_comparison
from arise_core.dashboard import workspace
from arise_core.dashboard.compare_inputs import EDITS
from arise_core.dashboard.workspace import Workspace
from arise_core.genesets.library import load_library
from arise_core.oracles.language.config import make_model_config
from arise_core.storage.comparison_store import run_id_of
from arise_core.storage.comparisons import dump_comparison
from tests.cli.test_compare import BUDGET
from tests.comparing.markers import marker_table
from tests.comparing.study import compared, lists
from tests.dashboard.app import open_page
from tests.dashboard.data_page import button, said, upload
from tests.planted_list import PLANTED, planted_genes
from tests.stand_in_server import KEY, MODEL, StandInServer
from tests.worlds import library


def restart():
    for held in (workspace._comparisons, workspace._kept, workspace._alive):
        held.clear()


def test_a_marker_table_is_set_up_run_and_named():
    app = upload(open_page("compare"), "One file", marker_table(), "markers.csv")
    button(app, "Name the cell types").click().run()
    assert app.dataframe[0].value["note"].tolist() == ["", "", "Too few genes"]
    app.session_state[EDITS] = {"1": {"use": True, "name": "brain"}, "2": {"use": False, "name": "2"}}
    app.button(key="compare.start").click().run()
    Workspace().open_comparison(app.session_state["session.comparison"]).wait()
    names = app.run().dataframe[0].value
    assert names[["Cluster", "Cell type"]].to_numpy().tolist() == [
        ["brain", "Astrocyte"],
        ["0", "Hepatocyte"],
    ]


def test_a_restart_in_mid_run_loses_no_round_and_the_rest_can_be_resumed():
    loop = start_comparison(lists(), library())
    first = loop.loop_of(0)
    first.step()
    comparison_id = Workspace().add_comparison(loop.comparison.with_contrast(0, run=first.run)).id
    restart()
    app = open_page("compare", comparison=comparison_id)
    assert Workspace().open_comparison(comparison_id).comparison.runs["early"].rounds == first.run.rounds
    app.button(key="compare.resume").click().run()
    Workspace().open_comparison(comparison_id).wait()
    restart()
    assert Workspace().open_comparison(comparison_id).comparison.results.equals(compared().results)


@pytest.mark.parametrize(
    "tab", ["Side by side", "Shared and specific", "List overlap", "Regulators", "Contrasts"]
)
def test_each_tab_is_drawn(tab):
    comparison_id = Workspace().add_comparison(compared()).id
    app = open_page("compare", comparison=comparison_id)
    app.session_state[f"compare.tab.{comparison_id}"] = tab
    assert not app.run().exception
    assert "1 shared, 2 specific, 1 opposite" in said(app) and "tiny: Not analysed" in said(app)


def test_a_contrast_opens_as_a_run_with_a_way_back():
    comparison_id = Workspace().add_comparison(compared()).id
    app = open_page("explain", run=run_id_of(comparison_id, 2), pathway="S3")
    assert "Contrast: **late**" in said(app) and "40 of its 60 genes" in said(app)
    app.button(key="to_comparison").click().run()
    assert app.session_state["session.comparison"] == comparison_id


def test_a_new_name_outlasts_a_restart():
    worker = Workspace().add_comparison(compared())
    worker.rename({"late": "48 h"})
    restart()
    assert list(Workspace().open_comparison(worker.id).comparison.runs) == ["early", "48 h"]
    assert Workspace().comparisons.contrast_name(run_id_of(worker.id, 2)) == "48 h"


def test_an_uploaded_comparison_is_listed_deleted_and_restored_as_one_thing():
    upload(open_page(), "A run or a comparison", dump_comparison(compared()), "saved.zip")
    [summary] = Workspace().summaries()
    app = open_page()
    assert "Comparison of 3" in said(app)
    app.button(key=f"saved.ask.{summary.id}").click().run().button(
        key=f"saved.delete.{summary.id}"
    ).click().run()
    assert Workspace().summaries() == []
    assert "no saved comparison" in said(open_page("compare", comparison=summary.id))
    app.button(key=f"saved.undo.{summary.id}").click().run()
    assert list(Workspace().open_comparison(summary.id).comparison.runs) == ["early", "late"]


def test_a_model_pauses_all_the_contrasts_at_one_budget_and_goes_on_after_a_restart(monkeypatch):
    with StandInServer.knowing(load_library("hallmark"), key=KEY) as server:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url("openai"))
        config = make_model_config("openai", model=MODEL, token_budget=BUDGET)
        loop = start_comparison({"a": planted_genes(), "b": planted_genes()[5:]}, "hallmark", config)
        worker = Workspace().add_comparison(loop.comparison)
        worker.play(loop.oracle)
        worker.wait()
        assert not worker.comparison.finished and "budget" in worker.message
        spent = loop.oracle.spent
        restart()
        app = open_page("compare", comparison=worker.id)
        assert f"{spent.tokens:,} tokens are used" in said(app)
        app.number_input(key=f"resume.{worker.id}.token_budget").set_value(500_000)
        app.button(key="compare.resume").click().run()
        worker = Workspace().open_comparison(worker.id)
        worker.wait()
    assert (
        worker.comparison.pathways.set_index("pathway").loc[list(PLANTED), "verdict"].tolist()
        == ["shared"] * 2
    )
    assert worker.comparison.usage.tokens > spent.tokens
