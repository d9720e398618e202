import json
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from threading import Event

import pytest

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language import cache
from arise_core.oracles.language.budget import Budget
from arise_core.oracles.language.credentials import resolve_endpoint
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.language.prompts import forward_prompt
from arise_core.oracles.language.sender import Sender
from arise_core.oracles.protocol import Usage
from tests.oracles.language.small_world import CHOICES, SETS, ask, connect, queries
from tests.stand_in_server import KEY, Fault, StandInServer


@pytest.mark.parametrize("fault", ["429", "500", "529", "408", "disconnect"])
def test_a_passing_fault_is_retried(server, provider, fault):
    server.script = [fault, fault]
    [answer] = ask(connect(server, provider))
    assert answer.named and answer.usage.calls == 1 and len(server.requests) == 3


def test_a_timeout_is_retried_and_held_against_the_budget(server, provider):
    server.always = "hang"
    with pytest.raises(OracleError, match="budget"):
        ask(connect(server, provider, timeout=0.1, token_budget=9000))
    server.wait_for_requests(2)
    assert len(server.requests) == 2
    assert "timed out" in ask(connect(server, provider, timeout=0.02))[0].failure


class RecordedWaits(Event):
    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, timeout=None):
        self.waits.append(timeout)
        return False


def test_retry_after_is_obeyed_in_every_form(server, provider):
    config = server.config(provider)
    sender = Sender(config, resolve_endpoint(config, api_key=KEY), Budget(config, Usage()))
    clock, prompt = RecordedWaits(), forward_prompt(queries(1))
    sender.send(prompt, clock)
    date = formatdate(time.time() + 60, usegmt=True)
    forms = [{"retry-after": "7"}, {"retry-after-ms": "1500"}, {"retry-after": date}]
    server.script = [Fault(429, headers=headers) for headers in forms]
    assert sender.send(prompt, clock).failure is None
    assert clock.waits == [7, 1.5, pytest.approx(45, abs=15)]


def test_a_very_long_retry_after_pauses_at_once(server):
    server.always = Fault(429, headers={"retry-after": "3600"})
    with pytest.raises(OracleError, match=r"rate.*3600 s"):
        ask(connect(server))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("refusal", "refused"),
        ("truncation", "cut short"),
        ("garbage", "format"),
        ("html", "format"),
        ("broken json", "format"),
        ("empty json", "format"),
    ],
)
def test_one_bad_reply_is_a_failed_answer_and_a_run_of_them_pauses(server, provider, fault, cause):
    server.script = [fault, None]
    oracle = connect(server, provider)
    [failed], [good] = ask(oracle), ask(oracle, first=1)
    assert cause in failed.failure and not failed.named and good.failure is None
    assert failed.usage.tokens + good.usage.tokens == server.tokens

    server.always = fault
    delivered = [failed, good, *ask(oracle, 4, first=2), *ask(oracle, 4, first=6)]
    with pytest.raises(OracleError, match=f"in a row.*{cause}"):
        ask(oracle, 4, first=10)

    server.always = None
    resumed = ask(oracle, 4, first=10)
    assert all(answer.named for answer in resumed)
    assert sum(answer.usage.tokens for answer in delivered + resumed) == server.tokens
    # The failures of an outage are not what a later run gets.
    assert all(answer.named for answer in ask(connect(server, provider), 8, first=2))


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"q1":[{"pathway":"Hypoxia","genes":"HYP0 HYP1"}]}\n``` I hope {this} helps.',
        '{"Q1":["Hypoxia"]}',
        [{"type": "thinking"}, {"type": "text", "text": '{"q1":[{"pathway":"Hypoxia"}]}'}],
    ],
)
def test_a_clear_answer_in_a_loose_form_is_read(server, text):
    server.script = [Fault(body=json.dumps({"choices": [{"message": {"content": text}}]}).encode())]
    assert [named.pathway for named in ask(connect(server))[0].named] == ["ID_HYPOXIA"]


def test_an_error_under_status_200_is_retried_and_quoted(server, provider):
    server.always = Fault(body=b'{"error": {"message": "upstream overloaded"}}')
    assert "upstream overloaded" in ask(connect(server, provider))[0].failure
    assert len(server.requests) == 4


def test_a_skipped_query_fails_alone(server):
    server.always = Fault(text='{"q1":[]}')
    assert [answer.failure is None for answer in ask(connect(server), 4)] == [True, True, False, False]


def test_a_failed_reverse_pass_lists_no_gene(server, provider):
    server.script = ["truncation"]
    [answer] = connect(server, provider).reverse(CHOICES[:1], 10, Event())
    assert answer.failure and not answer.genes and answer.usage.tokens == server.tokens


@pytest.mark.parametrize("resumed", [False, True])
def test_the_retry_of_a_reverse_pass_reaches_the_model_and_a_repeat_is_free(server, resumed):
    def recall(oracle):
        return oracle.reverse(CHOICES[:1], 10, Event())[0]

    server.script, oracle = ["garbage"], connect(server)
    failed = recall(oracle)
    retried = recall(LanguageOracle(oracle.config, api_key=KEY, spent=failed.usage) if resumed else oracle)
    assert failed.failure and len(retried.genes) == 10
    repeat = connect(server)
    assert [recall(repeat).genes for _ in range(2)] == [(), retried.genes]
    assert len(server.requests) == 2


def test_a_truncated_answer_is_asked_again_with_more_room(server):
    server.script = ["truncation"]
    assert ask(connect(server))[0].failure and ask(connect(server))[0].failure
    assert ask(connect(server, thinking_tokens=4000))[0].named


@pytest.mark.parametrize("fault", ["garbage", "refusal"])
def test_no_failure_is_cached_for_good(server, monkeypatch, fault):
    server.script = [fault]
    assert ask(connect(server))[0].failure
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(cache.time, "time", lambda: later)
    assert ask(connect(server))[0].named


def test_a_request_that_fails_every_try_is_isolated_but_two_pause(server, provider):
    server.script = ["503"] * 4
    oracle = connect(server, provider)
    assert "HTTP 503" in ask(oracle)[0].failure
    assert ask(oracle)[0].named
    server.always = "500"
    with pytest.raises(OracleError, match="HTTP 500"):
        ask(oracle, 8, first=1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("401", "API key"),
        ("403", "denied access"),
        ("404", "does not know the model 'stand-in'"),
        ("no credit", "no credit"),
        ("too long", "too long"),
        ("400", "rejected.*Scripted fault"),
    ],
)
def test_a_lasting_fault_pauses_at_once_and_resuming_pays_nothing_twice(server, provider, fault, cause):
    server.script, server.always = [None], fault
    with pytest.raises(OracleError, match=cause):
        ask(connect(server, provider), 4)
    assert len(server.requests) == 2
    server.always = None
    answers = ask(connect(server, provider), 4)
    assert sum(len(request.question) for request in server.requests if request.output_tokens) == 4
    assert sum(answer.usage.tokens for answer in answers) == server.tokens


def test_a_server_that_is_down_is_named():
    with StandInServer(SETS) as server:
        oracle = connect(server)
    with pytest.raises(OracleError, match=r"127\.0\.0\.1.*cannot be reached"):
        oracle.test_connection()


def test_a_prompt_blocked_by_policy_is_a_refusal(server):
    server.script = [Fault(400, "invalid_prompt: flagged")]
    assert "refused" in ask(connect(server))[0].failure


def test_options_that_a_model_rejects_are_left_out(server, provider):
    server.script = [
        Fault(400, "This model does not support effort"),
        Fault(400, "json_schema is not supported"),
    ]
    assert ask(connect(server, provider))[0].named
    first, *_, last = server.requests
    assert first.schema and "effort" in str(first.body)
    assert not last.schema and "effort" not in str(last.body)


@pytest.mark.parametrize("fault", ["hang", Fault(429, headers={"retry-after": "14"})])
def test_stop_interrupts_a_request_or_a_wait_and_nothing_is_paid_twice(server, provider, fault):
    server.script, stop = [fault], Event()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(connect(server, provider).forward, queries(1), stop)
        server.wait_for_requests(1)
        stop.set()
        with pytest.raises(Stopped):
            call.result(10)
        resumed = pool.submit(ask, connect(server, provider))
        server.release()
    [answer] = resumed.result()
    assert answer.named and answer.usage.tokens == server.tokens
    assert sum(request.output_tokens > 0 for request in server.requests) == 1
