"""The estimate against what the stand-in server then bills."""

from contextlib import nullcontext

import pytest

from arise_core import read_genes, start
from arise_core.errors import OracleError
from arise_core.genesets.library import load_library
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.language.estimate import estimate
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.results.workload import workload
from tests.stand_in_server import KEY, Fault, StandInServer

NAMES = ["Interferon alpha response", "Hypoxia", "Myogenesis", "Apoptosis", "Complement"]


@pytest.fixture(scope="module")
def flu():
    return read_genes(next(example.path for example in EXAMPLES if example.key.startswith("flu")))


def proposing(server):
    def answer(request):
        if "theme" in request.question:
            return {"genes": " ".join(server.sets[request.question["theme"]][:100])}
        if "shown" in request.question:
            genes = " ".join(request.question["shown"]["up"].split()[:15])
            names = [] if "found" in request.question else NAMES
            said = "Several of the shown genes are well known to take part in this."
            return {"themes": [{"genes": genes, "explanation": said, "name": n, "side": "up"} for n in names]}
        return None

    return answer


@pytest.mark.parametrize(
    ("known", "options"),
    [
        ("hallmark", {}),
        ("reactome", {"library": "reactome"}),
        ("hallmark", {"library": None, "hypotheses": NAMES}),
        ("hallmark", {"themes": True}),
        ("hallmark", {"library": None, "themes": True}),
    ],
)
def test_the_estimate_is_within_a_half_of_the_bill(flu, known, options):
    with StandInServer.knowing(load_library(known), noisy=True) as server:
        server.answerers = [proposing(server)]
        loop = start(flu, oracle=LanguageOracle(server.config(), api_key=KEY), **options)
        foreseen = estimate(loop.oracle.config, workload(loop.run))
        assert not workload(loop.finish())
    assert 1 / 1.5 < server.tokens / foreseen.typical.tokens < 1.5


@pytest.mark.parametrize("budget", [None, 20_000])
def test_up_to_holds_for_a_model_that_fills_every_reply(flu, server, budget):
    def longest(request):
        text = '{"q1":[{"pathway":"Hypoxia"}],"genes":"CA9"}'
        return Fault(text=text + "\n" * (request.max_tokens - 30))

    server.always = longest
    oracle = LanguageOracle(server.config(token_budget=budget, queries_per_request=1), api_key=KEY)
    loop = start(flu, oracle=oracle, rounds=5)
    foreseen = estimate(oracle.config, workload(loop.run))
    with pytest.raises(OracleError, match="budget") if budget else nullcontext():
        loop.finish()
    assert foreseen.typical.tokens < server.tokens <= foreseen.most_tokens
    assert f"up to {foreseen.most_tokens:,} tokens" in foreseen.message


def test_estimates_add_up_and_a_small_cost_shows(flu, server):
    config = server.config(input_price=0.01, output_price=0.01)
    one = workload(start(flu, oracle=config).run)
    assert estimate(config, one * 3).typical.tokens == 3 * estimate(config, one).typical.tokens
    assert "(cost 0.000" in estimate(config, one).message
    assert "over the budget" in estimate(server.config(token_budget=1000), one).message
