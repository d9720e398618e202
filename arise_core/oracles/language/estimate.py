"""What a run's questions are likely to cost, and the most that they can, before any request is sent."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from arise_core.oracles.language.budget import worst_case
from arise_core.oracles.language.config import ModelConfig, money
from arise_core.oracles.language.prompts import Prompt, forward_prompt, to_json
from arise_core.oracles.protocol import Query, Usage

TOKENS_PER_GENE = 3.3
_CHARACTERS_PER_TOKEN = 4.2
# A schema is mostly punctuation.
_SCHEMA_CHARACTERS_PER_TOKEN = 2.6
_TOKENS_PER_LABEL = 20


@dataclass(frozen=True)
class Prompts:
    """Questions like `example` that have a request each."""

    example: Prompt
    likely: float
    most: int
    reply_tokens: float

    def expected(self, config: ModelConfig) -> tuple[float, float, float]:
        return self.likely, self.likely * _tokens(self.example), self.likely * self.reply_tokens


@dataclass(frozen=True)
class Queries:
    """Queries like `query`, which share requests. They are sent in so many `waves`."""

    query: Query
    # Whether they all offer the same pathways, so that a request lists those once.
    share_choices: bool
    likely: float
    most: int
    reply_tokens: float
    waves: float

    @property
    def example(self) -> Prompt:
        return forward_prompt([self.query])

    def expected(self, config: ModelConfig) -> tuple[float, float, float]:
        requests = max(self.waves, self.likely / config.queries_per_request)
        names = sum(len(pathway.name) / _CHARACTERS_PER_TOKEN + 1 for pathway in self.query.choices)
        each_request = _tokens(forward_prompt([Query((), (), "")])) + names * self.share_choices
        each_query = (
            len(self.query.genes) * TOKENS_PER_GENE + _TOKENS_PER_LABEL + names * (not self.share_choices)
        )
        return requests, requests * each_request + self.likely * each_query, self.likely * self.reply_tokens


Workload = list[Prompts | Queries]


@dataclass(frozen=True)
class Estimate:
    # Without the model's thinking, which cannot be foreseen.
    typical: Usage
    # With every round played and every reply as long as it may be, or else the budget.
    most_tokens: int
    message: str


def estimate(config: ModelConfig, workload: Iterable[Prompts | Queries]) -> Estimate:
    typical = most = Usage()
    for kind in workload:
        calls, sent, received = map(math.ceil, kind.expected(config))
        typical += Usage(calls=calls, input_tokens=sent, output_tokens=received)
        one = worst_case(kind.example, kind.example.answer_tokens + config.thinking_tokens, config)
        most += Usage(**{name: count * kind.most for name, count in one})
    most_tokens = min(most.tokens, config.token_budget or most.tokens)
    cost = config.cost(typical)
    priced = "" if cost is None else f" (cost {money(cost)})"
    rounded = round(typical.tokens, 2 - len(str(typical.tokens)))
    message = f"Expect about {typical.calls:,} calls and {rounded:,} tokens{priced}. "
    if (config.token_budget and typical.tokens > config.token_budget) or (cost or 0) > (
        config.cost_budget or math.inf
    ):
        message += "That is over the budget, so it will probably pause before the end."
    else:
        message += _upper_limit(config, most, most_tokens)
    return Estimate(typical, most_tokens, message)


def _upper_limit(config: ModelConfig, most: Usage, most_tokens: int) -> str:
    text = f"A model that thinks at length, or doubts the pathways, takes more: up to {most_tokens:,} tokens"
    if most_tokens < most.tokens:
        text += ", the budget"
    if (cost := config.cost(most)) is None:
        return f"{text}."
    dearest = (
        Usage(output_tokens=most_tokens),
        Usage(input_tokens=most_tokens),
        Usage(input_tokens=most_tokens, cache_write_tokens=most_tokens),
    )
    cost = min(cost, max(config.cost(usage) or 0 for usage in dearest), config.cost_budget or cost)
    return f"{text} (cost at most {money(cost)})."


def _tokens(prompt: Prompt) -> float:
    return (
        len(prompt.text) / _CHARACTERS_PER_TOKEN + len(to_json(prompt.schema)) / _SCHEMA_CHARACTERS_PER_TOKEN
    )
