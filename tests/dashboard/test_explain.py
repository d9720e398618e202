import pytest

from arise_core import analyze
from arise_core.genesets.library import GeneSet, Library
from arise_core.inputs import GeneList
from arise_core.text.evidence import evidence, survival
from tests.dashboard.app import open_page
from tests.plot import small_runs
from tests.plot.small_runs import GENES, UP
from tests.stand_in_server import KEY, StandInServer


def open_tab(app, title):
    app.session_state["explain.tab"] = title
    assert not app.run().exception
    return app


def words(app):
    return " ".join(text.value for text in (*app.markdown, *app.caption, *app.info))


def test_the_address_and_the_picker_follow_each_other():
    app = open_page("explain", small_runs.planted(), pathway="PART")
    assert app.subheader[0].value.startswith("Part of up is significant (higher in treated), and covered")
    app.selectbox[0].select("NEAR").run()
    assert app.subheader[0].value == "Near miss is not enriched."
    assert app.query_params["pathway"] in ("NEAR", ["NEAR"])


def test_a_run_with_no_rows_says_so():
    assert "no pathway or theme" in open_page("explain", small_runs.themes_alone()).info[0].value


def test_an_unknown_pathway_gets_a_message_and_the_picker():
    app = open_page("explain", small_runs.planted(), pathway="NOPE")
    assert "was not tested in this run" in app.info[0].value
    assert app.selectbox[0].select("NEAR").run().subheader[0].value.startswith("Near miss")


def test_the_checks_tell_failing_from_not_being_asked():
    run = small_runs.planted()
    called, covered, unasked = (evidence(run, run.explain(pathway)) for pathway in ("UP", "PART", "OTHER0"))
    assert [finding.outcome for finding in called] == ["Holds", "", "Holds", "Holds"]
    assert called[0].words.startswith("25 of its 30 genes are among your up genes, where chance gives 0.9.")
    assert called[1].words.startswith("There are no other calls on its side")
    assert covered[1].words == "The calls hold 10 of those 10 genes. None is left."
    assert [(finding.title, finding.outcome) for finding in unasked] == [("The list test", "Does not hold")]


def test_genes_from_the_oracle_are_marked_and_it_is_not_called_a_model():
    app = open_page("explain", small_runs.extended(), pathway="UP")
    genes = app.dataframe[0].value
    assert genes.loc[genes["From"] == "oracle", "Gene"].tolist() == UP[12:]
    assert "The oracle supplied 13 genes" in words(app)


def test_a_plain_list_has_no_fold_changes_directions_or_ranks():
    app = open_page("explain", small_runs.plain(), pathway="UP")
    assert list(app.dataframe[0].value) == ["Gene"]


def test_an_offline_query_shows_its_question_and_atoms():
    run = small_runs.planted()
    app = open_tab(open_page("explain", run, pathway="UP"), "Queries")
    assert "not a language model and gets no prompt" in words(app)
    assert ", ".join(run.explain("UP").rounds[0].genes) in app.code[0].value
    assert len({metric.label for metric in app.metric}) == 5


def test_a_models_query_shows_the_prompt_and_the_reply():
    library = small_runs.library()
    with StandInServer.knowing(library) as server:
        run = analyze(small_runs.gene_list(), library, server.config(), api_key=KEY, rounds=8)
    pathway = next(hit.pathway for played in run.rounds for hit in played.hits)
    app = open_tab(open_page("explain", run, pathway=pathway), "Queries")
    answer = run.explain(pathway).rounds[0].answer
    assert {answer.prompt, answer.reply} <= {code.value for code in app.code}
    assert "no prompt" not in words(app)


def test_a_result_that_hangs_on_one_gene_says_so():
    table = small_runs.gene_list().table
    genes = GeneList(table.assign(chosen=table["rank"] <= 20, direction="up"))
    run = analyze(
        genes, Library("custom", "", "", (GeneSet("TWO", "Two", (*GENES[14:16], *GENES[500:508])),))
    )
    assert survival(run, run.explain("TWO")).startswith("It hangs on one gene: without G14")
    strong = small_runs.planted()
    assert survival(strong, strong.explain("UP")) == "It stays significant without its 10 strongest genes."


@pytest.mark.parametrize(
    ("make", "pathway"),
    [
        (small_runs.planted, "OTHER0"),
        (small_runs.plain, "DOWN"),
        (small_runs.unstarted, "UP"),
        (small_runs.published, "NEAR"),
        (small_runs.extended, "BARE"),
        (small_runs.awkward, "UP"),
    ],
)
def test_every_tab_opens_for_any_kind_of_pathway(make, pathway):
    app = open_page("explain", make(), pathway=pathway)
    assert not app.exception
    for title in [tab.label for tab in app.tabs][1:]:
        assert [tab.label for tab in open_tab(app, title).tabs if tab.children] == [title]
