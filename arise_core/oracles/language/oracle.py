"""The `anthropic`, `openai` and `local` oracles."""

import copy
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, Generic, Self, TypeVar

from arise_core.errors import ChoiceNeeded, OracleError
from arise_core.oracles.language.account import open_account
from arise_core.oracles.language.budget import Budget
from arise_core.oracles.language.cache import AnswerCache
from arise_core.oracles.language.config import BATCH_SIZE, PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import resolve_endpoint
from arise_core.oracles.language.dispatch import Dispatcher, Outcome, Request
from arise_core.oracles.language.faults import CUT_SHORT, GARBAGE, REFUSED, PassingFault, advice
from arise_core.oracles.language.prompts import Prompt, deal, forward_prompt, reverse_prompt, to_json
from arise_core.oracles.language.replies import json_object, read_forward, read_reverse, split_forward
from arise_core.oracles.language.retrying import Plan, Retrier
from arise_core.oracles.language.sender import Sender
from arise_core.oracles.language.transports import open_transport
from arise_core.oracles.proposals import Proposal, ThemeRequest
from arise_core.oracles.protocol import Answer, OracleInfo, Pathway, Query, ReverseAnswer, Usage
from arise_core.oracles.themes.connected import propose_themes
from arise_core.paths import home

Value = TypeVar("Value")

_TEST_TRIES = 3
# With fewer queries in a request, its instructions would use up what is left of a budget.
_FEWEST_TO_SHARE = 4
_TEST_ANSWER = Pathway("HALLMARK_INTERFERON_ALPHA_RESPONSE", "Interferon alpha response")
_TEST_QUERY = Query(
    genes=("ISG15", "MX1", "OAS1", "IFIT3", "RSAD2", "IRF7"),
    choices=(
        Pathway("HALLMARK_MYOGENESIS", "Myogenesis"),
        _TEST_ANSWER,
        Pathway("HALLMARK_HYPOXIA", "Hypoxia"),
    ),
    key="connection test",
)


@dataclass(frozen=True)
class ConnectionReport:
    seconds: float
    answered_correctly: bool
    message: str


@dataclass(frozen=True)
class Response(Generic[Value]):
    """What came of one prompt. `value` is None when there is a `failure`."""

    value: Value | None
    failure: str | None
    usage: Usage
    prompt: str
    reply: str


class LanguageOracle:
    """One oracle serves one run. `for_another_run` gives more that share its budget.

    `api_key` is a key that the user gave for this address. Without it, the key in `secrets` or the
    environment is used, if the address is the one configured there. To resume a run, give its saved
    `config`, and its `usage` as `spent`. Answers are kept in `cache_folder`, or else in ARISE's data folder.
    """

    def __init__(
        self,
        config: ModelConfig,
        *,
        api_key: str | None = None,
        spent: Usage | None = None,
        secrets: Mapping[str, object] | None = None,
        cache_folder: Path | None = None,
    ) -> None:
        self._endpoint = resolve_endpoint(config, api_key=api_key, secrets=secrets)
        account = {"run_id": uuid.uuid4().hex, "part": ""} if spent is None or not config.run_id else {}
        self.config = config.model_copy(update={"model": config.model or self._only_model(config)} | account)
        self.info = OracleInfo(
            name=config.provider,
            label=f"Language model {self.config.model} ({PROVIDERS[config.provider].title})",
            is_language_model=True,
            extends_sets=True,
            batch_size=BATCH_SIZE,
        )
        # Whether prompts may spell out the allowed strings and lengths, which only local servers enforce.
        self.constrained = config.provider == "local"
        folder = cache_folder or home() / "answers"
        self.account = open_account(folder, self.config.run_id, self.config.part, spent or Usage())
        self._cache = AnswerCache(
            folder, (config.provider, self._endpoint.url, self.config.model, config.effort)
        )
        self._connect()

    def for_another_run(self, part: str = "") -> Self:
        """An oracle with a `bill` of its own, under the same account, budget and limit on requests.

        To go on with a saved run's bill, give the `part` from its settings.
        """
        other = copy.copy(self)
        other.config = self.config.model_copy(update={"part": part or uuid.uuid4().hex})
        other._connect()
        return other

    @property
    def bill(self) -> Usage:
        """All that this run was ever billed, across pauses, resumes and kills."""
        return self.account.bill(self.config.part)

    @property
    def spent(self) -> Usage:
        """What the budget is held against: the bills of all the runs that share it."""
        return self.account.total

    @property
    def storage_warning(self) -> str | None:
        if self._cache.is_writable:
            return None
        return (
            f"The model's answers cannot be kept in {self._cache.folder}. Those that no saved round holds "
            "are paid for again once this program ends. Set ARISE_HOME to a folder that you can write to."
        )

    @property
    def disclosure(self) -> str:
        """What leaves the machine, for the user to read before a run."""
        where = "the server on this machine at " if self._endpoint.is_loopback else ""
        return (
            f"Gene symbols and pathway names are sent to {where}{self._endpoint.host}, with any sentence "
            "that you write on the experiment. No fold changes, p-values, sample names or file names are."
        )

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        texts = [forward_prompt([query]).text for query in queries]
        keys = [self._cache.key(text, query.key) for text, query in zip(texts, queries, strict=True)]
        by_key = dict(zip(keys, queries, strict=True))

        def plan(lacking: list[str], size: int) -> list[Request]:
            hands = [[lacking[card] for card in hand] for hand in deal([by_key[k] for k in lacking], size)]
            requests = [self._forward_request([by_key[key] for key in hand], hand) for hand in hands]
            # A full request's worst case is many times its cost, and would pause a run that has room.
            fit = size <= _FEWEST_TO_SHARE or all(
                self._budget.has_room(request.prompt) for request in requests
            )
            return requests if fit else plan(lacking, size // 2)

        def is_usable(part: str) -> bool:
            return split_forward(f'{{"q1":{part}}}', 1) != [None]

        answers = []
        outcomes = self._resolve(keys, plan, is_usable, stop)
        for query, text, (reply, failure, usage) in zip(queries, texts, outcomes, strict=True):
            named, dropped = read_forward("[]" if failure else reply, query)
            answers.append(
                Answer(named=named, failure=failure, dropped=dropped, usage=usage, prompt=text, reply=reply)
            )
        return answers

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        prompts = [reverse_prompt(pathway, size, constrained=self.constrained) for pathway in pathways]
        return [
            ReverseAnswer(
                genes=got.value or (),
                failure=got.failure,
                usage=got.usage,
                prompt=got.prompt,
                reply=got.reply,
            )
            for got in self.ask(prompts, lambda content: read_reverse(content, size), stop)
        ]

    def ask(
        self, prompts: Sequence[Prompt], read: Callable[[dict[str, Any]], Value], stop: Event
    ) -> list[Response[Value]]:
        """Send each prompt in a request of its own, all at once. The same prompt is never paid for twice.

        `read` takes the JSON object of a reply, and raises `ValueError` if that is unusable. Such a prompt is
        asked again, and `retrying.py` says when it pauses the run and when it comes back as a failure.
        """
        keys = [self._cache.key(prompt.text, 0) for prompt in prompts]
        by_key = dict(zip(keys, prompts, strict=True))

        def is_usable(text: str) -> bool:
            try:
                read(content := json_object(text))
            except ValueError:
                return False
            return bool(content)

        def split(text: str, _: int) -> list[str | None]:
            return [to_json(json_object(text)) if is_usable(text) else None]

        def plan(lacking: list[str], _: int) -> list[Request]:
            return [Request(by_key[key], [key], split) for key in lacking]

        outcomes = self._resolve(keys, plan, is_usable, stop)
        return [
            Response(None if failure else read(json_object(reply)), failure, usage, prompt.text, reply)
            for prompt, (reply, failure, usage) in zip(prompts, outcomes, strict=True)
        ]

    def propose(self, request: ThemeRequest, stop: Event) -> Proposal:
        return propose_themes(self.ask, request, stop, constrained=self.constrained)

    def test_connection(self, stop: Event | None = None, *, reuse: bool = False) -> ConnectionReport:
        """Ask one textbook question, with none of the user's genes. Raises `OracleError` if that fails.

        With `reuse`, a test that passed before is not paid for again.
        """
        if reuse and (earlier := self._cache.get(self._test_key)):
            return self._report(earlier.reply, "earlier", 0.0)
        started = time.monotonic()
        reply, failure, _ = self._ask_textbook(stop or Event())
        if failure:
            raise OracleError(f"The connection test failed: {failure}. {advice(failure)}")
        seconds = time.monotonic() - started
        return self._report(reply, f"in {seconds:.1f} s", seconds)

    def _connect(self) -> None:
        run = self.config.run_id + self.config.part
        self._budget = Budget(self.config, self.account)
        self._dispatcher = Dispatcher(Sender(self.config, self._endpoint, self._budget), self._cache, run)
        self._retrier = Retrier(self._dispatcher, self._cache, run)

    def _resolve(
        self, keys: list[str], plan: Plan, is_usable: Callable[[str], bool], stop: Event
    ) -> list[Outcome]:
        known = {key: got for key, got in self._dispatcher.recall(keys, stop).items() if is_usable(got.reply)}
        size = self.config.queries_per_request
        outcomes = self._retrier.resolve(
            keys, plan, size, known, lambda: self._ask_textbook(stop).failure, stop
        )
        self.account.count_reused(self.config.part, sum(got.usage.reused_answers for got in outcomes))
        return outcomes

    def _forward_request(self, queries: Sequence[Query], keys: Sequence[str]) -> Request:
        return Request(forward_prompt(queries, constrained=self.constrained), keys, split_forward)

    @property
    def _test_key(self) -> str:
        return self._cache.key(forward_prompt([_TEST_QUERY]).text, _TEST_QUERY.key)

    def _ask_textbook(self, stop: Event) -> Outcome:
        request = self._forward_request([_TEST_QUERY], [self._test_key])
        for _ in range(_TEST_TRIES):
            [outcome] = self._dispatcher.send([request], stop).values()
            if outcome.failure not in (REFUSED, CUT_SHORT, GARBAGE):
                break
        return outcome

    def _report(self, reply: str, when: str, seconds: float) -> ConnectionReport:
        correct = [named.pathway for named in read_forward(reply, _TEST_QUERY)[0]] == [_TEST_ANSWER.id]
        verdict = "correctly." if correct else "wrongly. Expect little of this model."
        message = f"{self.config.model} answered a textbook question {when}, {verdict}"
        return ConnectionReport(seconds, correct, message)

    def _only_model(self, config: ModelConfig) -> str:
        try:
            names = open_transport(config, self._endpoint).model_names()
        except PassingFault as fault:
            raise OracleError(f"The server's models could not be listed: {fault}.") from None
        if not names:
            raise OracleError(
                f"{self._endpoint.host} lists no model. Check the address, or name one with --model."
            )
        if len(names) > 1:
            raise ChoiceNeeded(f"{self._endpoint.host} has several models.", option="model", choices=names)
        return names[0]
