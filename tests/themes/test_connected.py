"""Themes from a connected model, through both real SDKs against the stand-in server."""

import json
from dataclasses import replace

import pytest

from arise_core import analyze, shown_genes, start
from arise_core.api import resume
from arise_core.errors import OracleError
from arise_core.storage.runs import dump_run, parse_run
from arise_core.text import themes as words
from tests import worlds
from tests.oracles.language.small_world import connect
from tests.stand_in_server import Fault, StandInServer
from tests.themes.proposers import HIDDEN, proposing
from tests.worlds import GENES

KNOWN = HIDDEN | {"Falling genes": GENES[120:180]}
SENTENCE = "Zebra liver after a long fast"


@pytest.fixture
def server():
    sets = {gene_set.name: gene_set.genes for gene_set in worlds.library().sets} | KNOWN
    with StandInServer(sets, answerers=[proposing(KNOWN)]) as running:
        yield running


def asking(server, key):
    return [request for request in server.requests if key in request.question]


def with_other_unseen_genes(genes):
    """The shown genes keep their places. Every other gene of the list gives way to one of S10 and up."""
    shown = {gene for side in shown_genes(genes).values() for gene in side}
    table = genes.table
    unseen = [gene for gene in genes.genes if gene not in shown]
    swaps = dict(zip(unseen, GENES[600:], strict=False))
    swaps |= {new: old for old, new in swaps.items()}
    symbols = [swaps.get(gene, gene) for gene in table["gene"]]
    return replace(genes, table=table.assign(gene=symbols, id=symbols, log2fc=1.5), source="other.csv")


@pytest.mark.parametrize("provider", ["anthropic", "openai", "local"])
def test_the_requests_are_the_same_byte_for_byte_when_the_unseen_genes_change(
    server, provider, genes, tmp_path, monkeypatch
):
    sent, calls = [], []
    for number, listed in enumerate([genes, with_other_unseen_genes(genes)]):
        monkeypatch.setenv("ARISE_HOME", str(tmp_path / str(number)))
        server.requests.clear()
        run = analyze(listed, worlds.library(), connect(server, provider), themes=True, experiment=SENTENCE)
        requests = asking(server, "shown") + asking(server, "theme")
        sent.append(sorted((r.headers["content-length"], json.dumps(r.body)) for r in requests))
        calls.append(worlds.with_status(run))
    assert len(sent[0]) == 4 and sent[0] == sent[1]
    assert calls[0] == {"S0", "S2", *KNOWN} and "S10" in calls[1] and not calls[1] & set(KNOWN)


def test_the_sentence_goes_to_the_proposal_only_and_a_definition_holds_no_gene(server, genes):
    run = analyze(genes, None, connect(server), themes=True, experiment=SENTENCE)
    assert worlds.with_status(run) == set(KNOWN)
    assert [r for r in server.requests if "Zebra" in json.dumps(r.body)] == asking(server, "shown")
    definitions = asking(server, "theme")
    assert sorted(r.question["theme"] for r in definitions) == sorted(KNOWN)
    assert all(r.question.keys() == {"theme", "identifiers"} for r in definitions)
    assert all("own symbols" in r.system and "HGNC" not in r.system for r in definitions)
    assert SENTENCE in words.methods(run) and "stand-in" in words.methods(run)


def test_a_second_look_sees_only_the_shown_genes_that_no_theme_claimed(server, genes):
    run = analyze(genes, None, connect(server), themes=True)
    first, second = (set(r.question["shown"]["up"].split()) for r in asking(server, "shown"))
    assert first == set(shown_genes(genes)["up"])
    assert first - second == set(run.study.themes.proposed[0].supporting)


def test_themes_are_billed_saved_and_never_paid_for_twice(server, genes):
    run = analyze(genes, None, connect(server), themes=True)
    assert run.usage.tokens == server.tokens
    assert parse_run(dump_run(run), "run").study.themes == run.study.themes
    paid = len(server.requests)
    assert (
        analyze(genes, None, connect(server), themes=True).study.themes.proposed == run.study.themes.proposed
    )
    assert len(server.requests) == paid


def test_a_pause_among_the_definitions_keeps_the_proposal_that_was_paid_for(server, genes):
    server.always = lambda request: "401" if "theme" in request.question else None
    loop = start(genes, None, connect(server), themes=True)
    with pytest.raises(OracleError):
        loop.finish()
    assert not loop.run.finished and "no theme" not in words.headline(loop.run)
    server.always = None
    run = resume(parse_run(dump_run(loop.run), "run"), connect(server)).finish()
    assert worlds.with_status(run) == set(KNOWN) and len(asking(server, "shown")) == 2


def test_the_budget_stops_a_proposal_before_it_is_sent(server, genes):
    with pytest.raises(OracleError, match="budget"):
        analyze(genes, None, connect(server, token_budget=1000), themes=True)
    assert not server.requests


def past_the_pause(loop):
    with pytest.raises(OracleError, match="no usable answer"):
        loop.finish()
    return loop.finish()


@pytest.mark.parametrize("fault", ["refusal", "truncation", Fault(text='{"themes":[{"side":"up"}]}')])
def test_a_proposal_that_fails_is_not_shown_as_no_theme(server, genes, fault):
    server.always = lambda request: fault if "shown" in request.question else None
    run = past_the_pause(start(genes, worlds.library(), connect(server), themes=True))
    assert worlds.with_status(run) == {"S0", "S2"}
    assert words.headline(run).startswith("No themes could be obtained")
    assert any("Themes may be missing" in warning for warning in run.warnings)


def test_an_empty_array_is_no_theme(server, genes):
    server.always = Fault(text='{"themes":[]}')
    run = analyze(genes, None, connect(server), themes=True)
    assert words.headline(run).startswith("The model saw no theme") and len(server.requests) == 1
    assert run.finished and not run.warnings


def test_a_refused_definition_leaves_its_theme_untested_and_the_others_go_on(server, genes):
    server.always = lambda request: "refusal" if request.question.get("theme") == "Falling genes" else None
    run = past_the_pause(start(genes, None, connect(server), themes=True))
    assert worlds.with_status(run) == set(HIDDEN) and worlds.with_status(run, "untested") == {"Falling genes"}
    assert "Not tested: Falling genes. No genes were listed" in "".join(words.summary_lines(run))
