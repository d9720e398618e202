"""The `anthropic`, `openai` and `local` oracles."""

import time
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from arise_core.errors import ChoiceNeeded, OracleError
from arise_core.oracles.language.account import Account
from arise_core.oracles.language.budget import Budget
from arise_core.oracles.language.cache import AnswerCache
from arise_core.oracles.language.config import BATCH_SIZE, PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import resolve_endpoint
from arise_core.oracles.language.dispatch import ADVICE, Dispatcher, Request
from arise_core.oracles.language.faults import PassingFault
from arise_core.oracles.language.prompts import deal, forward_prompt, reverse_prompt
from arise_core.oracles.language.replies import read_forward, read_reverse, split_forward, split_reverse
from arise_core.oracles.language.sender import Sender
from arise_core.oracles.language.transports import open_transport
from arise_core.oracles.protocol import Answer, OracleInfo, Pathway, Query, ReverseAnswer, Usage
from arise_core.paths import home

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


class LanguageOracle:
    """One oracle serves one run.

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
        self._is_resumed = spent is not None
        self.config = config.model_copy(
            update={
                "model": config.model or self._only_model(config),
                "run_id": config.run_id if self._is_resumed and config.run_id else uuid.uuid4().hex,
            }
        )
        self.info = OracleInfo(
            name=config.provider,
            label=f"Language model {self.config.model} ({PROVIDERS[config.provider].title})",
            is_language_model=True,
            extends_sets=True,
            batch_size=BATCH_SIZE,
        )
        self._constrained = config.provider == "local"
        folder, recorded = cache_folder or home() / "answers", spent or Usage()
        account = Account(folder / "spent" / self.config.run_id, recorded)
        self._budget = Budget(config, recorded + account.unrecorded)
        identity = (config.provider, self._endpoint.url, self.config.model, config.effort)
        self._cache = AnswerCache(folder, identity, config.thinking_tokens)
        self._failed_passes: Counter[str] = Counter()
        sender = Sender(self.config, self._endpoint, self._budget)
        self._dispatcher = Dispatcher(sender, self._cache, self._budget, account)

    @property
    def spent(self) -> Usage:
        """All that has been paid for, including requests whose answers no round holds yet."""
        return self._budget.spent

    @property
    def disclosure(self) -> str:
        """What leaves the machine, for the user to read before a run."""
        where = "the server on this machine at " if self._endpoint.is_loopback else ""
        return (
            f"Gene symbols and pathway names are sent to {where}{self._endpoint.host}, and nothing else of "
            "yours: no fold changes, p-values, sample names or file names."
        )

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        texts = [forward_prompt([query]).text for query in queries]
        keys = [self._cache.key(text, query.key) for text, query in zip(texts, queries, strict=True)]

        def plan(missing: list[int]) -> list[Request]:
            hands = deal([queries[position] for position in missing], self.config.queries_per_request)
            return [
                Request(
                    forward_prompt([queries[missing[card]] for card in hand], constrained=self._constrained),
                    [keys[missing[card]] for card in hand],
                    split_forward,
                )
                for hand in hands
            ]

        answers = []
        outcomes = self._dispatcher.resolve(keys, plan, stop)
        for query, text, (reply, failure, usage) in zip(queries, texts, outcomes, strict=True):
            named, dropped = read_forward("[]" if failure else reply, query)
            answers.append(
                Answer(named=named, failure=failure, dropped=dropped, usage=usage, prompt=text, reply=reply)
            )
        return answers

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        prompts = [reverse_prompt(pathway, size, constrained=self._constrained) for pathway in pathways]
        keys = [self._reverse_key(prompt.text) for prompt in prompts]
        outcomes = self._dispatcher.resolve(
            keys, lambda missing: [Request(prompts[n], [keys[n]], split_reverse) for n in missing], stop
        )
        self._failed_passes.update(p.text for p, got in zip(prompts, outcomes, strict=True) if got.failure)
        return [
            ReverseAnswer(
                genes=() if failure else read_reverse(reply, size),
                failure=failure,
                usage=usage,
                prompt=prompt.text,
                reply=reply,
            )
            for prompt, (reply, failure, usage) in zip(prompts, outcomes, strict=True)
        ]

    def test_connection(self, stop: Event | None = None, *, reuse: bool = False) -> ConnectionReport:
        """Ask one textbook question, with none of the user's genes. Raises `OracleError` if that fails.

        With `reuse`, a test that passed before is not paid for again.
        """
        key = self._cache.key(forward_prompt([_TEST_QUERY]).text, _TEST_QUERY.key)
        if not reuse:
            self._cache.forget(key)
        for _ in range(3):
            started = time.monotonic()
            [answer] = self.forward([_TEST_QUERY], stop or Event())
            self._dispatcher.owe(answer.usage.model_copy(update={"reused_answers": 0}))
            if answer.failure is None:
                return self._report(answer, time.monotonic() - started)
            self._cache.forget(key)
            if answer.failure not in ADVICE:
                break
        advice = ADVICE.get(answer.failure or "", "")
        raise OracleError(f"The connection test failed: {answer.failure}. {advice}".strip())

    def _reverse_key(self, text: str) -> str:
        """Each try has an entry of its own, so that a retry reaches the model and a repeat is still free."""
        if self._is_resumed and not self._failed_passes[text]:
            # The run may have had this failure before it was saved.
            first = self._cache.get(self._cache.key(text, 0))
            self._failed_passes[text] = int(bool(first and first.failure and first.unreported is None))
        return self._cache.key(text, self._failed_passes[text])

    def _report(self, answer: Answer, seconds: float) -> ConnectionReport:
        correct = [named.pathway for named in answer.named] == [_TEST_ANSWER.id]
        when = "earlier" if answer.usage.reused_answers else f"in {seconds:.1f} s"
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
