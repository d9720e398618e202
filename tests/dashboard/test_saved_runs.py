from arise_core.dashboard.workspace import Workspace
from tests.dashboard.app import open_page
from tests.plot.live_runs import planted_run


def saved(*names):
    workspace = Workspace()
    ids = [workspace.add(planted_run()).id for _ in names]
    for run_id, name in zip(ids, names, strict=True):
        workspace.store.rename(run_id, name)
    return ids


def press(app, name, run_id):
    assert not app.button(key=f"saved.{name}.{run_id}").click().run().exception
    return " ".join(text.value for text in app.markdown)


def on_disk():
    return {summary.id for summary in Workspace().store.summaries()}


def test_a_deletion_names_its_run_closes_and_can_be_undone():
    kept, doomed = saved("Control", "Treated")
    app = open_page()
    assert "Delete **Treated**?" in press(app, "ask", doomed)
    assert "Deleted **Treated**" in press(app, "delete", doomed)
    assert on_disk() == {kept}
    assert "Yes, delete it" not in [button.label for button in app.button]

    assert "Deleted" not in press(app, "undo", doomed)
    assert Workspace().open(doomed).run.rounds == planted_run().rounds
    press(app, "ask", kept)
    assert "Delete **" not in press(app, "keep", kept)
    assert on_disk() == {kept, doomed}


def test_a_run_shows_its_comparison_and_size_and_takes_a_name():
    (run_id,) = saved("")
    app = open_page()
    assert any("treated against control · 132 genes (132 up, 0 down)" in text.value for text in app.markdown)
    press(app, "rename", run_id)
    app.text_input(key=f"saved.name.{run_id}").set_value("Day *2*")
    assert r"**Day \*2\***" in press(app, "save", run_id)
    assert Workspace().store.name(run_id) == "Day *2*"


def test_naming_a_run_that_another_tab_deleted_says_so():
    (run_id,) = saved("")
    app = open_page()
    press(app, "rename", run_id)
    Workspace().delete(run_id)
    press(app, "save", run_id)
    assert "may have been deleted" in app.error[0].value
