from dataclasses import replace
from html.parser import HTMLParser

import pytest

from arise_core import analyze
from arise_core.exports.methods import credit_lines, methods_paragraph
from arise_core.exports.network import network_html
from arise_core.exports.report import report_html
from arise_core.oracles.protocol import OracleInfo
from arise_core.results.run import Run
from arise_core.text.paragraph import results_paragraph
from tests.plot import small_runs


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.text += data


@pytest.mark.parametrize("make", small_runs.EVERY_KIND)
def test_the_report_lists_every_pathway_with_the_oracle_and_warnings(make):
    run, page = make(), Page(report_html(make()))
    for words in (*run.results["name"], run.study.oracle.label, *run.warnings, "scipy", "Credits"):
        assert words in page.text
    assert results_paragraph(run) in page.text
    assert ("unfinished" in page.text) != run.finished
    assert ("What to try" in page.text) == (run.finished and run.calls.empty and not run.results.empty)


@pytest.mark.parametrize("export", [report_html, network_html])
def test_pages_load_nothing_and_keep_markup_as_text(export):
    page = Page(export(small_runs.hostile()))
    assert page.addresses == ["data:,"]
    assert not {"img", "a", "u"} & set(page.tags)
    assert page.tags.count("script") == 2
    assert small_runs.MARKUP in page.text


def test_every_hypothesis_has_its_verdict_before_the_calls():
    text = Page(report_html(small_runs.with_hypotheses())).text
    verdicts = text[text.index("\nYour hypotheses\n") : text.index("\nThe calls\n")]
    assert "My ideaEnriched" in verdicts
    assert "Made-up nameUntestedThe oracle knows no measured genes for this name" in verdicts


def test_a_network_without_calls_says_so():
    assert "no network to draw" in Page(network_html(small_runs.nothing())).text


@pytest.mark.parametrize(
    ("make", "said", "unsaid"),
    [
        (small_runs.planted, ["60 up, 60 down", "of 2,000 genes", "halving", "multiplied by 3"], ["extend"]),
        (
            small_runs.planted,
            ["offline lookup", "not a language model", "stepwise"],
            ["exploratory", "unfinished"],
        ),
        (small_runs.plain, ["one-sided hypergeometric"], ["halving", "multiplied", "down"]),
        (
            small_runs.published,
            ["as published", "played no part", "exploratory", "simulation"],
            ["covered", "stepwise"],
        ),
        (small_runs.extended, ["extend a set", "doubled"], ["offline"]),
        (small_runs.unstarted, ["No query", "unfinished"], ["DUETS"]),
    ],
)
def test_the_methods_paragraph_is_true_to_the_run(make, said, unsaid):
    text = methods_paragraph(make())
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []


def test_the_methods_paragraph_follows_changed_settings():
    changes = {"alpha": 0.01, "seed": 7, "rounds": 2, "policy": "uniform", "atom_weights": (0, 0, 1, 0)}
    text = methods_paragraph(analyze(small_runs.gene_list(species="mouse"), small_runs.library(), **changes))
    for words in ("q ≤ 0.01", "99% interval", "seed 7", "limit of 2 rounds", "at random", "Mouse genes"):
        assert words in text
    assert "weighted by round-trip checks" in text


def test_a_language_model_is_named_and_only_sources_in_use_are_credited():
    run = small_runs.planted()
    model = OracleInfo(name="local", label="tiny-model on a local server", is_language_model=True)
    text = methods_paragraph(Run(replace(run.study, oracle=model), run.rounds))
    assert "a language model: tiny-model" in text
    assert "not a language model" not in text
    library = run.study.library.model_copy(update={"key": "hallmark+reactome"})
    assert "Reactome" in str(credit_lines(Run(replace(run.study, library=library), run.rounds)))
    assert "Reactome" not in str(credit_lines(run))
