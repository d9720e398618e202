import json
import re
from html import unescape

import pytest

from arise_core import analyze
from arise_core.dashboard.results.table import search
from arise_core.genesets.library import GeneSet, Library
from arise_core.text.paragraph import results_paragraph
from tests.dashboard.app import open_page
from tests.plot import small_runs
from tests.plot.small_runs import FORMULA, MARKUP


def components(app):
    return [json.loads(element.proto.json) for element in app.get("bidi_component")]


def panels(app):
    return [data["panels"]["all"] for data in components(app) if "panels" in data]


def links(markup):
    return re.findall(r'data-link="pathway:([^"]*)"', markup)


def open_tab(app, title):
    app.session_state["results.tab"] = title
    assert not app.run().exception
    return app


def test_the_first_tab_has_the_calls_by_side_and_the_paragraph():
    run = small_runs.planted()
    app = open_page("results", run)
    calls = panels(app)[0]
    assert links(calls) == ["UP", "PART", "DOWN"]
    expected = ("Higher in treated", MARKUP, "25 of 30", "G2", "Part of up", "Lower in", FORMULA, "20 of 35")
    places = [unescape(calls).index(words) for words in expected]
    assert places == sorted(places)
    assert app.code[0].value == results_paragraph(run)
    next(button for button in app.button if button.label == "See all").click().run()
    assert app.dataframe[0].value["Gene"].tolist()[:2] == ["G41", "G43"]


def test_the_table_opens_on_the_significant_pathways_and_searches_all():
    app = open_tab(open_page("results", small_runs.planted()), "All pathways")
    assert set(links(panels(app)[0])) == {"UP", "DOWN", "PART"}
    assert "Rank score ▼" in panels(app)[0]
    assert links(panels(app.text_input[0].input("near").run())[0]) == ["NEAR"]
    assert "No tested pathway" in app.text_input[0].input("(no such").run().info[0].value


@pytest.mark.parametrize(
    ("words", "found"),
    [("g10", {"UP", "PART"}), ("ID3", {"DOWN"}), ("part g10", {"PART"}), ("[", {"UP"}), ("x y z", set())],
)
def test_search_finds_names_genes_and_the_users_ids(words, found):
    assert set(search(small_runs.planted(), words)["pathway"]) == found


def test_search_finds_an_accession():
    urls = {"A": "https://amigo.geneontology.org/amigo/term/GO:0007059", "B": "https://x.org/R-HSA-69278"}
    sets = tuple(GeneSet(key, key, tuple(small_runs.UP), url) for key, url in urls.items())
    run = analyze(small_runs.gene_list(), Library("custom", "", "", sets))
    for words, found in {"GO:0007059": "A", "go_0007059": "A", "0007059": "A", "R-HSA-69278": "B"}.items():
        assert search(run, words)["pathway"].tolist() == [found]
    assert search(run, "R-HSA-6927").empty


def test_including_all_significant_pathways_keeps_every_call_first():
    app = open_tab(open_page("results", small_runs.planted()), "Dot plot")
    drawn = json.dumps(components(app.toggle[0].set_value(True).run()))
    assert re.search(r"ticktext[^]]*onerror.*HYPERLINK.*Part of up", drawn)


def test_nothing_enriched_shows_the_nearest_misses_and_what_to_try():
    app = open_page("results", small_runs.nothing())
    assert app.subheader[0].value.startswith("Nothing is enriched")
    assert links(panels(app)[0]) == ["NEAR"]
    assert any("What to try" in text.value for text in app.markdown)


def test_hypotheses_get_their_verdicts_first():
    verdicts = panels(open_page("results", small_runs.with_hypotheses()))[0]
    assert len(links(verdicts)) == 2
    assert "knows no measured genes for this name" in verdicts


def test_an_unfinished_run_says_so():
    app = open_page("results", small_runs.planted().at(1))
    assert "results so far, after 1 round" in app.info[0].value
    assert not any("What to try" in text.value for text in app.markdown)


@pytest.mark.parametrize(
    "make", [small_runs.plain, small_runs.nothing, small_runs.published, small_runs.themes_alone]
)
def test_every_tab_opens_under_the_runs_warnings(make):
    app = open_page("results", make())
    assert not app.exception
    for title in [tab.label for tab in app.tabs][1:]:
        assert len(open_tab(app, title).warning) == len(make().warnings)
        assert [tab.label for tab in app.tabs if tab.children] == [title]
