"""The Data page's controls for how a file is read, and files that belong elsewhere."""

import pandas as pd
import pytest

from arise_core.dashboard.compare_inputs import ANSWERS
from arise_core.dashboard.data.form import Form
from arise_core.dashboard.workspace import Workspace
from arise_core.storage.runs import dump_run
from tests.dashboard.app import open_page
from tests.dashboard.data_page import button, figure, said, upload, with_table
from tests.dashboard.tables import csv, planted_loop
from tests.inputs.planted import GENES, deseq2

pytestmark = pytest.mark.usefixtures("stay_on_page")

TABLE = deseq2()
CLUSTERS = csv(pd.concat([TABLE.assign(cluster="T"), TABLE.assign(cluster="B")]))


def test_names_go_with_the_cluster_and_all_of_them_is_an_answer():
    app = with_table(CLUSTERS)
    assert button(app, "All of them") and app.selectbox(key="data.group_column").value == "cluster"
    app.selectbox(key="data.group").set_value("T").run()
    app.number_input(key="data.min_lfc").set_value(1.0)
    app.text_input(key="data.condition").set_value("T cells").run()
    assert "higher in T cells" in said(app)
    app.selectbox(key="data.group").set_value("B").run()
    assert (app.text_input(key="data.condition").value, "T cells" in said(app)) == ("", False)
    button(app, "Compare all").click().run()
    assert app.session_state[ANSWERS] == {"min_lfc": 1.0}


@pytest.mark.parametrize("option", ["sheet", "contrast", "group_column", "gene_column", "effect_column"])
def test_names_do_not_outlive_what_they_named(option):
    form = Form({"condition": "KO", "reference": "WT"})
    form.answer(option, "another")
    assert "conditions" not in form.reader_options


def test_the_comparison_box_follows_the_fold_change_column():
    change = TABLE["log2FoldChange"]
    app = with_table(csv(TABLE[["gene"]].assign(logFC_a=change, logFC_b=-change)))
    app.selectbox(key="data.contrast").set_value("logFC_a").run()
    app.selectbox(key="data.effect_column").set_value("logFC_b").run()
    assert app.selectbox(key="data.contrast").value == "logFC_b"
    assert app.selectbox(key="data.max_genes").value == 1000


def test_an_emptied_threshold_goes_back_to_its_default():
    app = with_table(csv(TABLE))
    app.number_input(key="data.padj").set_value(1e-12).run()
    assert figure(app, "Chosen genes") != "30"
    app.number_input(key="data.padj").set_value(None).run()
    assert (app.number_input(key="data.padj").value, figure(app, "Chosen genes")) == (0.05, "30")


def test_gene_sets_become_the_library():
    gmt = "\t".join(["MINE", "na", *GENES[:40]]).encode()
    app = upload(open_page(), "A differential", gmt, "mine.gmt")
    assert "now your library" in said(app)
    upload(app, "A differential", csv(TABLE))
    assert (app.session_state["data.libraries"], figure(app, "Chosen genes")) == (["own"], "30")
    assert "mine.gmt" in said(app)


def test_a_saved_run_is_opened():
    upload(open_page(), "A differential", dump_run(planted_loop().finish()), "run.json").run()
    assert len(Workspace().store.summaries()) == 1


def test_several_tables_go_to_the_compare_page():
    app = open_page()
    app.file_uploader[0].set_value([(f"{name}.csv", csv(TABLE), "text/csv") for name in "ab"]).run()
    assert [name for name, _ in app.session_state["compare.files"]] == ["a.csv", "b.csv"]
