from concurrent.futures import ThreadPoolExecutor
from shutil import copytree

import pytest

from arise_core.errors import InputError, OracleError
from arise_core.oracles.language.config import make_model_config, money
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.protocol import Usage
from arise_core.paths import home
from tests.oracles.language.small_world import ask, connect, resumed
from tests.stand_in_server import KEY, Fault


@pytest.mark.parametrize(
    "limit", [{"token_budget": 9000}, {"cost_budget": 0.009, "input_price": 1, "output_price": 1}]
)
def test_budget_pauses_in_time_and_a_larger_one_pays_nothing_twice(server, limit):
    oracle = connect(server, queries_per_request=1, **limit)
    for _ in range(3):
        with pytest.raises(OracleError, match=r"budget.*Raise"):
            ask(oracle := resumed(oracle), 20)
        assert 4000 < oracle.bill.tokens == server.tokens <= 9000
    ask(oracle := resumed(oracle, token_budget=None, cost_budget=None), 20)
    assert (len(server.requests), oracle.bill.tokens) == (20, server.tokens)


def test_near_the_budget_requests_shrink_so_that_it_can_be_used(server):
    answers = ask(connect(server, queries_per_request=16, token_budget=10_500), 16)
    assert all(answer.named for answer in answers) and server.tokens <= 10_500
    assert len(server.requests) == 4


def test_budget_holds_when_every_reply_is_as_long_as_it_may_be(server):
    server.always = Fault(text='{"q1":[]}' + "\n" * 2290)
    with pytest.raises(OracleError, match="budget"):
        ask(connect(server, queries_per_request=1, token_budget=12_000), 8)
    assert {request.body["max_completion_tokens"] for request in server.requests} == {2300}
    assert 7000 < server.tokens <= 12_000


def test_what_was_spent_before_counts_against_the_budget(server):
    oracle = LanguageOracle(server.config(token_budget=50_000), api_key=KEY, spent=Usage(input_tokens=49_900))
    with pytest.raises(OracleError, match="49,900"):
        ask(oracle)
    assert not server.requests


def test_cost_by_hand():
    usage = Usage(input_tokens=1_000_000, cached_input_tokens=400_000, output_tokens=100_000)
    prices = {"input_price": 3, "output_price": 15}
    assert make_model_config("openai", **prices).cost(usage) == pytest.approx(4.5)
    assert make_model_config("openai", **prices, cached_input_price=0.3).cost(usage) == pytest.approx(3.42)
    written = usage + Usage(cache_write_tokens=200_000)
    assert make_model_config("openai", **prices).cost(written) == pytest.approx(4.65)
    assert make_model_config("openai", **prices, cache_write_price=6).cost(written) == pytest.approx(5.1)
    assert make_model_config("openai").cost(usage) is None
    with pytest.raises(InputError, match="needs both"):
        make_model_config("openai", cost_budget=1)


def test_a_small_cost_keeps_two_digits():
    assert [money(amount) for amount in (0, 0.00042, 0.031, 0.5, 1234.5)] == [
        "0.00",
        "0.00042",
        "0.031",
        "0.50",
        "1,234.50",
    ]


def test_cache_writes_are_counted(server, provider):
    ask(oracle := connect(server, provider))
    assert oracle.bill.cache_write_tokens == server.requests[0].written_tokens > 0


def test_a_request_in_flight_at_a_kill_is_on_the_bill(server, tmp_path):
    server.script, oracle = [None, "hang"], connect(server)
    ask(oracle)
    answered = server.tokens
    with ThreadPoolExecutor() as pool:
        pool.submit(ask, oracle, first=1)
        server.wait_for_requests(2)
        # What a kill at this moment would leave, with a line cut short for good measure.
        left = copytree(home() / "answers", tmp_path / "left")
        server.release()
    [journal] = left.glob("accounts/*")
    journal.write_bytes(journal.read_bytes() + b'\n{"requ')
    bill = LanguageOracle(oracle.config, spent=Usage(), cache_folder=left).bill
    assert (
        bill.calls == 2 and answered == bill.tokens - bill.unconfirmed_tokens < server.tokens <= bill.tokens
    )


@pytest.mark.parametrize("fault", ["hang", "disconnect"])
def test_requests_with_no_reply_are_held_against_the_budget(server, fault):
    server.always = fault
    with pytest.raises(OracleError, match="budget"):
        ask(connect(server, timeout=0.2, token_budget=6000))
    assert len(server.requests) == 1


def test_the_account_of_a_format_1_run_is_taken_over(server):
    (home() / "answers/spent").mkdir(parents=True)
    (home() / "answers/spent/ab").write_text('{"calls":3,"input_tokens":900,"output_tokens":100}')
    oracle = LanguageOracle(server.config(run_id="ab"), spent=Usage(calls=1, input_tokens=300))
    assert oracle.bill == resumed(oracle).bill == Usage(calls=3, input_tokens=900, output_tokens=100)


def test_runs_that_share_a_budget_have_bills_that_add_up(server):
    first = connect(server, queries_per_request=1, token_budget=9000)
    second = first.for_another_run()
    ask(first, 5)
    paid = server.tokens
    with pytest.raises(OracleError, match="budget"):
        ask(second, 20, first=5)
    assert (first.bill.tokens, resumed(second).bill.tokens) == (paid, server.tokens - paid)
    assert paid < first.spent.tokens == server.tokens <= 9000
