"""Themes in the report, the methods and the GMT file."""

import pytest

from arise_core import analyze, shown_genes
from arise_core.api import resume, with_themes
from arise_core.exports.themes import cards_html, steps_html, theme_sheets, themes_gmt, themes_html
from arise_core.genesets.library import load_library
from arise_core.loop.themes import theme_request
from arise_core.oracles.themes import pasted
from arise_core.storage.runs import dump_run, parse_run
from arise_core.text import themes as words
from tests import worlds
from tests.themes.proposers import HIDDEN, chat_replies
from tests.worlds import GENES

MARKUP = "=<script>alert(1)</script> response"
SETS = {MARKUP: [*GENES[1900:1999], "NOTMEASURED"], "Noise": GENES[600:700]}


def with_pasted(run, sets):
    genes = run.study.genes
    latest = pasted.read_exchange(theme_request(genes, 0), *chat_replies(shown_genes(genes), sets), "Chat 7")
    return resume(with_themes(run, pasted.after_earlier(words.proposal_of(run.study), latest))).finish()


@pytest.fixture(scope="module")
def run(genes):
    return with_pasted(analyze(genes, worlds.library()), SETS)


def test_the_report_leads_with_what_held_lists_what_failed_and_keeps_words_as_text(run, genes):
    page = themes_html(run)
    found = len(set(GENES[1900:1950]) - set(shown_genes(genes)["up"]))
    assert "1 of the chat assistant’s 2 themes held" in page and f"{found} of its" in page
    assert page.index("&lt;script&gt;alert(1)") < page.index("<b>Noise</b>") < page.index("Failed")
    assert "In the chat assistant’s words: “They fit.”" in page and "by hand" in page
    assert "<script" not in page + steps_html(run) + cards_html(run)


def test_the_methods_say_how_the_themes_came_and_give_both_cautions(run):
    text = words.methods(run)
    assert all(part in text for part in ("(Chat 7)", "q ≤ 0.01", "not the cause", "remember", "cannot check"))


def test_a_second_try_is_corrected_with_the_first_and_is_reported(run):
    again = parse_run(dump_run(with_pasted(run, {"More noise": GENES[700:800]})), "run")
    before, after = (each.results.set_index("name").loc[MARKUP] for each in (run, again))
    assert (before.q_list, after.q_list) == pytest.approx((2 * before.p_list, 3 * before.p_list), abs=0)
    assert "tried 2 times" in words.methods(again) and "tried" not in words.methods(run)


def test_the_gmt_holds_every_listed_gene_and_reads_as_a_library(run, tmp_path):
    (path := tmp_path / "themes.gmt").write_bytes(themes_gmt(run))
    library = load_library(path, as_written=True)
    assert {s.id: set(s.genes) for s in library.sets} == {n.lstrip("="): set(g) for n, g in SETS.items()}


def test_a_run_without_themes_has_none_of_this(genes):
    run = analyze(genes, worlds.library())
    assert not (themes_html(run) or themes_gmt(run) or theme_sheets(run) or words.methods(run))
    assert not words.summary_lines(run)


def test_sets_given_in_python_are_never_called_a_models(genes):
    run = analyze(genes, None, themes=HIDDEN)
    assert "Your theme" in themes_html(run) and "supplied by the user" in words.methods(run)
    assert theme_sheets(run)["Themes"]["proposed_by"].tolist() == ["the user"]
