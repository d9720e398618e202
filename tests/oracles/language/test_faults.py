import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate
from threading import Event

import pytest

from arise_core.errors import OracleError, Stopped
from arise_core.oracles.language.account import Account
from arise_core.oracles.language.budget import Budget
from arise_core.oracles.language.credentials import resolve_endpoint
from arise_core.oracles.language.prompts import forward_prompt
from arise_core.oracles.language.sender import Sender
from arise_core.paths import home
from tests.oracles.language.small_world import CHOICES, SETS, ask, connect, queries, resumed
from tests.stand_in_server import KEY, Fault, StandInServer, count_tokens


@pytest.mark.parametrize("fault", ["429", "500", "529", "408", "disconnect"])
def test_a_passing_fault_is_retried(server, provider, fault):
    server.script = [fault, fault]
    [answer] = ask(connect(server, provider))
    assert answer.named and answer.usage.calls == 1 and len(server.requests) == 3


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_the_timeout_bounds_a_whole_request_and_the_second_one_pauses(server, provider, fault):
    server.always = fault
    with pytest.raises(OracleError, match=r"timed out after 0.2 s.*--timeout"):
        ask(connect(server, provider, timeout=0.2))
    server.wait_for_requests(2)
    assert len(server.requests) == 2


def test_silence_is_measured_and_an_abandoned_request_is_sent_again(server, provider):
    server.script, oracle = ["hang"], connect(server, provider)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(ask, oracle)
        server.wait_for_requests(1)
        time.sleep(0.1)
        assert oracle.account.silent_seconds >= 0.1
        oracle.account.abandon()
        assert call.result(30)[0].named
    assert oracle.account.silent_seconds == 0
    assert oracle.bill.tokens - oracle.bill.unconfirmed_tokens == server.tokens < oracle.bill.tokens


class RecordedWaits(Event):
    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, timeout=None):
        self.waits.append(timeout)
        return False


def test_retry_after_is_obeyed_in_every_form(server, provider, tmp_path):
    config = server.config(provider)
    sender = Sender(config, resolve_endpoint(config, api_key=KEY), Budget(config, Account(tmp_path / "a")))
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
        ("schema failed", "format"),
        ("500", "HTTP 500"),
        ("html", "format"),
        ("broken json", "format"),
        ("empty json", "format"),
    ],
)
def test_a_bad_reply_is_asked_again_and_a_spell_of_them_pauses_until_it_ends(server, provider, fault, cause):
    server.script, oracle = [fault], connect(server, provider)
    assert ask(oracle)[0].named

    server.always = fault
    for _ in range(2):
        with pytest.raises(OracleError, match=f"answers nothing.*{cause}"):
            ask(oracle, first=1)
    server.always = None
    assert ask(oracle, first=1)[0].named
    assert oracle.bill.tokens == server.tokens


@pytest.mark.parametrize("length", range(1, 12))
def test_a_spell_of_any_length_is_never_returned_as_a_failure(server, length):
    server.script, oracle, answers = ["refusal"] * length, connect(server), []
    while not answers:
        with suppress(OracleError):
            answers = ask(oracle, 3)
    assert all(answer.named for answer in answers)


@pytest.mark.parametrize(("fault", "cause"), [("refusal", "refused"), ("500", "HTTP 500")])
def test_a_question_that_always_fails_pauses_once_and_then_fails_alone(server, fault, cause):
    server.always = lambda request: fault if "X2Y0" in request.user or "X9Y0" in request.user else None
    oracle = connect(server)
    with pytest.raises(OracleError, match=f"one question got no usable answer.*{cause}"):
        ask(oracle, 8)
    oracle = resumed(oracle)
    assert [n for n, answer in enumerate(ask(oracle, 8)) if answer.failure] == [2]
    assert [bool(answer.failure) for answer in ask(oracle, 2, first=8)] == [False, True]
    assert oracle.bill.tokens == server.tokens

    server.always = "garbage"
    with pytest.raises(OracleError, match="answers nothing"):
        ask(oracle, first=20)
    server.always = None
    assert all(answer.named for answer in ask(connect(server), 10))


def test_a_model_that_answers_only_the_textbook_question_never_gives_a_result(server):
    server.always = lambda request: None if "ISG15" in request.user else "refusal"
    oracle = connect(server)
    for _ in range(3):
        with pytest.raises(OracleError, match=r"refused.*another model"):
            oracle.reverse(CHOICES[:1], 10, Event())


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
    with pytest.raises(OracleError, match="upstream overloaded"):
        ask(connect(server, provider))
    assert len(server.requests) == 4


def test_a_skipped_query_is_asked_again_without_the_others(server):
    server.script = [Fault(text='{"q1":[]}')] * 2
    assert [len(answer.named) for answer in ask(connect(server), 4)] == [0, 0, 1, 1]
    assert [len(request.question) for request in server.requests] == [2, 2, 1, 1]


def test_a_failure_that_an_earlier_version_cached_is_asked_again(server):
    connect(server).reverse(CHOICES[:1], 10, Event())
    [file] = (path for path in home().glob("answers/*") if path.is_file() and "HYP" in path.read_text())
    old = {"reply": '{"genes":["OLD1"]}', "failure": None, "unreported": None, "payer": "", "time": 1.0}
    file.write_text(json.dumps(old))
    assert connect(server).reverse(CHOICES[:1], 10, Event())[0].genes == ("OLD1",)
    file.write_text(json.dumps(old | {"failure": "the model refused to answer"}))
    assert len(connect(server).reverse(CHOICES[:1], 10, Event())[0].genes) == 10


def with_context(size):
    """As vLLM does, which wants room for the longest reply too."""
    message = f"This model's maximum context length is {size} tokens. However, you requested more."
    return lambda r: Fault(400, message) if count_tokens(r.system + r.user) + r.max_tokens > size else None


@pytest.mark.parametrize("size", [2048, 700])
def test_a_request_is_fitted_to_a_small_context(server, size):
    server.always = with_context(size)
    assert all(answer.named for answer in ask(connect(server, "local"), 8))


def test_a_context_too_small_for_one_question_names_the_servers_setting(server):
    server.always = with_context(200)
    with pytest.raises(OracleError, match=r"too long.*--max-model-len"):
        ask(connect(server, "local"))


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_server_that_refuses_a_schema_is_asked_without(server, status):
    message = "{'loc': ('body', 'response_format', 'type'), 'msg': 'Input should be text or json_object'}"
    server.always = lambda request: Fault(status, message) if request.schema else None
    oracle = connect(server, "local")
    assert ask(oracle)[0].named and ask(oracle, first=1)[0].named and len(server.requests) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("401", "API key"),
        ("403", "denied access"),
        ("404", "does not know the model 'stand-in'"),
        ("no credit", "no credit"),
        (Fault(400, "You have reached your specified API usage limits."), "spending limit"),
        (Fault(429, "Not this month", headers={"x-should-retry": "false"}), "spending limit"),
        ("400", "rejected.*Scripted fault"),
    ],
)
def test_a_lasting_fault_pauses_at_once_and_resuming_pays_nothing_twice(server, provider, fault, cause):
    server.script, server.always, oracle = [None], fault, connect(server, provider)
    with pytest.raises(OracleError, match=cause):
        ask(oracle, 4)
    assert len(server.requests) == 2
    server.always = None
    ask(resumed(oracle), 4)
    assert sum(len(request.question) for request in server.requests if request.output_tokens) == 4
    assert oracle.bill.tokens == server.tokens


def test_a_server_that_is_down_is_named():
    with StandInServer(SETS) as server:
        oracle = connect(server)
    with pytest.raises(OracleError, match=r"127\.0\.0\.1.*cannot be reached"):
        oracle.test_connection()


def test_a_prompt_blocked_by_policy_is_a_refusal(server):
    server.always = Fault(400, "invalid_prompt: flagged")
    with pytest.raises(OracleError, match="refused"):
        ask(connect(server))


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
    server.script, stop, oracle = [fault], Event(), connect(server, provider)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(oracle.forward, queries(1), stop)
        server.wait_for_requests(1)
        stop.set()
        with pytest.raises(Stopped):
            call.result(10)
        again = pool.submit(ask, resumed(oracle))
        server.release()
    [answer] = again.result()
    assert answer.named and answer.usage.tokens == oracle.bill.tokens == server.tokens
    assert sum(request.output_tokens > 0 for request in server.requests) == 1
