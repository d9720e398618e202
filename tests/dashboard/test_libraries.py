from tests.dashboard.app import open_page
from tests.dashboard.data_page import said, started, upload, with_table
from tests.dashboard.tables import csv, planted_table


def test_the_four_pathway_libraries_are_on_at_first():
    app = upload(open_page(), "A differential", csv(planted_table()))
    assert app.pills(key="data.libraries").value == ["hallmark", "reactome", "wikipathways", "gobp"]
    assert "10,305 sets, tested together" in said(app)


def test_a_run_tests_all_the_chosen_libraries_and_needs_at_least_one():
    app = with_table().pills(key="data.libraries").set_value([]).run()
    assert app.button(key="data.start").disabled
    app.pills(key="data.libraries").set_value(["celltypes", "hallmark"]).run()
    assert set(started(app).run.study.family.libraries) == {"hallmark", "celltypes"}


def test_matching_can_be_turned_off():
    app = with_table()
    next(toggle for toggle in app.toggle if "its own kind" in toggle.label).set_value(False).run()
    assert started(app).run.study.settings.matched is False
