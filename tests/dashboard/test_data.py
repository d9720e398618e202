import io
import json

import pandas as pd
import pytest

from arise_core.dashboard.limits import Limits
from arise_core.dashboard.session import script
from arise_core.dashboard.workspace import Workspace
from arise_core.genesets.priors import Priors
from arise_core.storage.runs import dump_run
from tests.dashboard.app import open_page
from tests.dashboard.data_page import button, figure, said, started, upload, with_table
from tests.dashboard.tables import PLANTED, csv, hallmark, planted_loop, planted_table

pytestmark = pytest.mark.usefixtures("stay_on_page")


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def test_an_example_is_playing_after_one_click():
    open_page().button(key="example.run.flu_69h_vs_0h").click().run()
    [summary] = Workspace().store.summaries()
    worker = Workspace().open(summary.id)
    assert worker.state == "playing" and summary.source == "Influenza in blood"
    worker.pause()
    assert set(worker.run.study.family.libraries) == {"hallmark", "reactome", "wikipathways", "gobp"}


def test_thresholds_names_and_settings_reach_the_run_and_survive_another_page():
    app = with_table()
    assert (figure(app, "Chosen genes"), figure(app, "Species")) == ("80", "Human")
    app.number_input(key="data.min_lfc").set_value(2.0).run()
    assert figure(app, "Chosen genes") == "60"
    app.text_input(key="data.condition").set_value("normoxia")
    app.text_input(key="data.reference").set_value("hypoxia")
    app.toggle(key="data.flip").set_value(True)
    app.number_input(key="method.arise.0.seed").set_value(7)
    app.selectbox(key="oracle.name").set_value("simulated").run()
    app.slider(key="oracle.misses").set_value(0.25)
    app.multiselect[0].set_value(["HALLMARK_MYOGENESIS"]).run()

    app.switch_page(str(script("results"))).run().switch_page(str(script("data"))).run()
    study = started(app).run.study
    assert study.genes.conditions == ("normoxia", "hypoxia")
    assert (len(study.genes.up), len(study.genes.down), study.settings.seed) == (0, 60, 7)
    assert (study.oracle_settings["misses"], *study.oracle_settings["favourites"]) == (
        0.25,
        "HALLMARK_MYOGENESIS",
    )


def test_flipping_an_example_turns_its_names_round():
    app = open_page().button(key="example.look.flu_69h_vs_0h").click().run()
    genes = started(app.toggle(key="data.flip").set_value(True).run()).run.study.genes
    assert genes.conditions[0] == "baseline samples" and "IFI27" in genes.down


def test_the_cap_is_shown_and_can_be_lifted():
    table = planted_table()
    table.loc[:1499, ["log2FoldChange", "pvalue", "padj"]] = [2.0, 1e-9, 1e-7]
    app = with_table(csv(table))
    assert figure(app, "Chosen genes") == "1,000" and "1,500 genes up" in said(app)
    assert figure(app.selectbox(key="data.max_genes").set_value(0).run(), "Chosen genes") == "1,500"


def test_no_significant_genes_waits_for_consent_which_does_not_carry_over():
    nothing = csv(planted_table(hits=0))
    app = with_table(nothing)
    assert app.button(key="data.start").disabled and "exploratory" in app.warning[0].value
    button(app, "Explore the top 200").click().run()
    run = started(app).run
    assert run.exploratory and len(run.study.genes.genes) == 200

    upload(button(app, "Use other data").click().run(), "A differential", nothing)
    assert app.button(key="data.start").disabled


def test_a_sheet_and_then_a_cluster_are_asked_for_with_a_preview():
    clusters = pd.concat(planted_table(hits=n).head(200).assign(cluster=f"c{n}") for n in (30, 40))
    app = with_table(workbook(first=planted_table().head(100), second=clusters), "book.xlsx")
    assert app.button(key="data.start").disabled and app.selectbox(key="data.sheet").value is None
    assert len(app.dataframe[0].value) > 0

    app.selectbox(key="data.sheet").set_value("second").run()
    assert "cluster" in app.dataframe[0].value and app.selectbox(key="data.group").value is None
    assert figure(app.selectbox(key="data.group").set_value("c40").run(), "Chosen genes") == "60"
    assert figure(app.selectbox(key="data.sheet").set_value("first").run(), "Chosen genes") == "80"


def test_a_guess_is_shown_overruled_and_restored():
    app = with_table()
    assert app.selectbox(key="data.effect_column").value == "log2FoldChange"
    app.selectbox(key="data.gene_column").set_value("pvalue").run()
    assert app.error and app.button(key="data.start").disabled
    assert figure(button(app, "Go back to the guesses").click().run(), "Chosen genes") == "80"


def test_a_pasted_list_takes_a_background_with_several_sheets():
    genes = planted_table()[["gene"]]
    app = open_page()
    app.text_area(key="data.pasted").set_value("\n".join([*genes["gene"][:30], "NOSUCHGENE"]))
    button(app, "Read these genes").click().run()
    assert (figure(app, "Chosen genes"), figure(app, "Not recognised")) == ("30", "1")

    upload(app, "Every gene", workbook(few=genes.head(500), more=genes.head(900)), "measured.xlsx")
    assert figure(app.selectbox(key="data.background_sheet").set_value("more").run(), "Background") == "900"
    assert figure(app.selectbox(key="data.background_sheet").set_value("few").run(), "Background") == "500"
    assert int(figure(button(app, "Remove").click().run(), "Background").replace(",", "")) > 15_000


@pytest.mark.parametrize("content", [b" ", b"\x89PNG\r\n\x1a\n\x00\x00", b"foo\nbar\nbaz\n"])
def test_an_unusable_file_gets_a_message(content):
    app = with_table(content)
    assert app.error and app.button(key="data.start").disabled


def test_own_gene_sets_priors_and_the_published_method():
    app = with_table().pills(key="data.libraries").set_value(["own"]).run()
    assert app.button(key="data.start").disabled
    upload(app, "Your gene sets", "\t".join(["MINE", "na", *hallmark()[PLANTED].genes]).encode(), "mine.gmt")
    app.selectbox(key="method.corpus").set_value("own")
    app.button_group(key="method.name").set_value("paper").run()
    assert "ARISE priors file" in said(upload(app, "Priors file", b"{}"))
    priors = Priors(title="my corpus", tables=["one"], occurrences={"MINE": [0]})
    upload(
        app.button(key="method.priors.remove").click().run(), "Priors file", priors.model_dump_json().encode()
    )
    app.toggle(key="method.paper.0.list_check").set_value(True).run()

    study = started(app).run.study
    assert (study.family.ids, study.priors.title, study.settings.method) == (("MINE",), "my corpus", "paper")
    assert study.settings.departures_off == ["loss", "warm_start", "null", "scale_atoms"]


def test_a_hypothesis_needs_a_language_model():
    app = with_table().text_area(key="data.hypotheses").set_value("ferroptosis").run()
    assert app.button(key="data.start").disabled and "Only a language model" in said(app)


def test_a_saved_run_is_uploaded_listed_and_deleted():
    run = planted_loop().finish()
    newer = json.dumps({"format": "arise-run", "format_version": 99}).encode()
    app = open_page()
    assert "damaged" in said(upload(app, "A run", dump_run(run)[:-9]))
    assert "newer ARISE" in said(upload(app, "A run", newer))

    upload(app, "A run", dump_run(run)).run()
    [summary] = Workspace().store.summaries()
    assert Workspace().open(summary.id).run.results.equals(run.results)
    assert f"{summary.enriched} enriched" in said(app)
    app.button(key=f"saved.ask.{summary.id}").click().run()
    app.button(key=f"saved.delete.{summary.id}").click().run()
    assert Workspace().store.summaries() == [] and "run" not in app.query_params and not app.error


@pytest.mark.parametrize("page", ["data", "results"])
def test_an_address_with_no_run_behind_it_says_so_and_offers_examples(page):
    app = open_page(page, run="../../runs")
    assert "no saved run" in app.error[0].value and app.button(key="example.run.airway_dex")


def test_held_uploads_are_bounded(monkeypatch):
    monkeypatch.setattr("arise_core.dashboard.limits.PERSONAL", Limits(held_upload_bytes=1))
    idle = with_table()
    with_table(csv(planted_table(hits=30)))
    assert "Upload it again" in said(idle.run())


def test_a_run_that_cannot_be_saved_is_still_shown_with_a_way_to_keep_it():
    blocker = Workspace().store.folder
    blocker.touch()
    app = open_page("explain", planted_loop().finish())
    assert "cannot be saved" in said(app) and "Hypoxia" in app.selectbox[0].options[0]
    blocker.unlink()
    assert "cannot be saved" not in said(button(app, "Save again").click().run())
    assert len(Workspace().store.summaries()) == 1
