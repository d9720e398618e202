"""The loop, both real SDKs and the stand-in server together."""

import random

import pytest

from arise_core import analyze, read_genes, start
from arise_core.api import resume
from arise_core.errors import OracleError
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.storage.runs import dump_run, parse_run
from tests.planted_list import PLANTED, planted_genes
from tests.stand_in_server import KEY, StandInServer

HALLMARK = load_library("hallmark")


@pytest.fixture(scope="module")
def genes():
    return read_genes(planted_genes())


@pytest.fixture
def server():
    with StandInServer.knowing(HALLMARK, key=KEY) as running:
        yield running


def connect(server, provider="openai", **fields):
    return LanguageOracle(server.config(provider, **fields), api_key=KEY)


def called(run):
    return set(run.results.query("status == 'enriched'")["pathway"])


def evidence(run):
    return [(played.genes, played.answer.named, played.hits) for played in run.rounds]


def test_a_run_calls_what_was_planted_through_faults_and_its_repeat_is_free(server, provider, genes):
    server.script = ["429", "500", None, "refusal", None, "disconnect", "truncation", None, "garbage"]
    run = analyze(genes, oracle=connect(server, provider))
    assert called(run) == PLANTED
    assert run.usage.tokens == server.tokens
    assert not any(played.failed for played in run.rounds)
    assert KEY.encode() not in dump_run(run)

    paid = len(server.requests)
    again = analyze(genes, oracle=connect(server, provider, concurrency=1, queries_per_request=3))
    assert evidence(again) == evidence(run)
    assert (len(server.requests), again.usage.tokens) == (paid, 0)


@pytest.mark.parametrize(
    ("provider", "fault"), [("openai", "401"), ("anthropic", "500"), ("openai", "garbage")]
)
def test_a_paused_run_resumes_from_its_file_with_no_answer_bought_twice(server, provider, genes, fault):
    loop = start(genes, oracle=connect(server, provider, queries_per_request=2), batch_size=4)
    for _ in range(4):
        loop.step()
    server.script, server.always = [None], fault
    with pytest.raises(OracleError):
        loop.finish()
    spoiled = len(server.requests) if fault == "garbage" else 0

    server.always = None
    run = resume(parse_run(dump_run(loop.run), "run.json"), api_key=KEY).finish()
    assert called(run) == PLANTED
    assert run.usage.tokens == server.tokens
    bought = [
        str(question)
        for request in server.requests[spoiled:]
        if request.output_tokens
        for question in request.question.values()
    ]
    assert len(bought) == len(set(bought))


def test_pauses_in_the_second_wave_lose_no_token_from_the_run_or_the_budget(server, genes):
    loop = start(genes, oracle=connect(server))
    for good_replies in (2, 1):
        server.script, server.always = [None] * good_replies, "401"
        with pytest.raises(OracleError):
            loop.step()
        loop = resume(parse_run(dump_run(loop.run), "run.json"), api_key=KEY)
        assert loop.oracle.spent.tokens >= sum(r.input_tokens + r.output_tokens for r in server.requests[:2])
    server.always = None
    assert loop.finish().usage.tokens == loop.oracle.spent.tokens == server.tokens
    assert analyze(genes, oracle=loop.oracle.config, api_key=KEY).usage.tokens == 0


def test_a_model_with_favourites_gets_no_call_on_a_random_list(server):
    server.favourites = ["Apoptosis", "Hypoxia"]
    run = analyze(random.Random(1).sample(protein_coding(), 300), oracle=connect(server))
    assert run.habits.decoys_answered == run.habits.decoys > 0
    assert not called(run)


def test_a_large_library_goes_as_shortlists():
    library = load_library("wikipathways")
    target = next(gene_set for gene_set in library.sets if gene_set.id == "WP_FERROPTOSIS")
    with StandInServer.knowing(library) as server:
        listed = [*target.genes[:40], *random.Random(2).sample(protein_coding(), 100)]
        run = analyze(listed, library, connect(server), rounds=32)
    assert target.id in called(run)
    assert max(request.input_tokens for request in server.requests) < 4000
