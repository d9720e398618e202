import pytest

from arise_core.dashboard.results.table import search
from tests.dashboard.app import open_page
from tests.plot import small_runs
from tests.plot.small_runs import FORMULA, MARKUP

TABS = ["Dot plot", "Network", "Gene map", "Classical test", "Methods and trust"]


def test_the_table_groups_covered_pathways_and_names_the_condition():
    run = small_runs.planted()
    app = open_page("results", run)
    table = app.dataframe[0].value
    names = table["Pathway"].tolist()
    assert sorted(names) == sorted([MARKUP, FORMULA, "\u2003↳ Part of up"])
    assert names[names.index(MARKUP) + 1].endswith("Part of up")
    assert set(table["Direction"]) == {"higher in treated", "lower in treated"}
    assert set(table["q-value"]) == set(run.results["q_list"].head(3))
    assert set(table["Classical q"]) == set(run.results["q_classical"].head(3))
    assert {m.label: m.value for m in app.metric} == {"Enriched": "2", "Covered": "1", "Not enriched": "9"}

    assert app.text_input[0].input("near").run().dataframe[0].value["Pathway"].tolist() == ["Near miss"]
    assert "No tested pathway" in app.text_input[0].input("(no such").run().info[0].value


def test_many_covered_pathways_do_not_bury_the_calls(monkeypatch):
    monkeypatch.setattr("arise_core.dashboard.results.table._MOST_COVERED_AT_FIRST", 0)
    app = open_page("results", small_runs.planted())
    table = app.dataframe[0].value
    assert dict(zip(table["Pathway"], table["Covers"].fillna(0), strict=True)) == {MARKUP: 1, FORMULA: 0}
    assert len(app.segmented_control[0].set_value("All significant").run().dataframe[0].value) == 3


@pytest.mark.parametrize(
    ("words", "found"),
    [("g10", {"UP", "PART"}), ("ID3", {"DOWN"}), ("part g10", {"PART"}), ("[", {"UP"}), ("x y z", set())],
)
def test_search_finds_names_genes_and_the_users_ids(words, found):
    assert set(search(small_runs.planted(), words)["pathway"]) == found


def test_nothing_enriched_shows_the_nearest_misses_and_what_to_try():
    app = open_page("results", small_runs.nothing())
    assert app.subheader[0].value.startswith("Nothing is enriched")
    assert app.dataframe[0].value["Pathway"].tolist() == ["Near miss"]
    assert any("What to try" in text.value for text in app.markdown)


def test_an_unfinished_run_says_so():
    app = open_page("results", small_runs.planted().at(1))
    assert "results so far, after 1 round" in app.info[0].value
    assert not any("What to try" in text.value for text in app.markdown)


@pytest.mark.parametrize(
    "make", [small_runs.plain, small_runs.nothing, small_runs.published, small_runs.awkward]
)
def test_every_tab_opens_under_the_runs_warnings(make):
    app = open_page("results", make())
    for title in [tab.label for tab in app.tabs if tab.label in TABS]:
        app.session_state["results.tab"] = title
        app.run()
        assert not app.exception
        assert len(app.warning) == len(make().warnings)
        assert [tab.label for tab in app.tabs if tab.children] == [title]
