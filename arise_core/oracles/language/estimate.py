"""What a run is likely to cost, before any request is sent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arise_core.oracles.language.config import BATCH_SIZE, ModelConfig, money
from arise_core.oracles.language.prompts import forward_prompt, reverse_prompt
from arise_core.oracles.protocol import Pathway, Query, Usage

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_GENE = 4
_SCHEMA_TOKENS = 190
_ANSWER_TOKENS = 40
_TYPICAL_ROUNDS = 150
_COUNTERFACTUALS_PER_ROUND = (1.0, 2.0)
_REVERSE_PASSES_PER_ROUND = 0.2


@dataclass(frozen=True)
class Estimate:
    typical: Usage
    # If the run takes every round that it may.
    longest: Usage
    message: str


def estimate_run(
    config: ModelConfig,
    names: Sequence[str],
    *,
    rounds: int = 300,
    query_size: int = 20,
    reverse_size: int = 60,
    shortlist_size: int = 24,
    offered_whole: int = 80,
) -> Estimate:
    """`names` are the library's pathway names. Thinking cannot be foreseen, and is left out."""
    instructions = _tokens(forward_prompt([Query((), (), "")]).system) + _SCHEMA_TOKENS
    all_names = sum(_tokens(name) + 1 for name in names)
    whole = len(names) <= offered_whole
    per_request = instructions + (all_names if whole else 0)
    per_query = query_size * _TOKENS_PER_GENE + (0 if whole else all_names * shortlist_size / len(names))
    per_reverse = _tokens(reverse_prompt(Pathway("", ""), reverse_size).text) + _SCHEMA_TOKENS / 5

    def usage(played: int, counterfactuals: float) -> Usage:
        batches = math.ceil(played / BATCH_SIZE)
        requests = batches * sum(
            max(2, math.ceil(BATCH_SIZE * share / config.queries_per_request))
            for share in (1, counterfactuals)
        )
        queries = played * (1 + counterfactuals)
        passes = min(len(names), math.ceil(played * _REVERSE_PASSES_PER_ROUND))
        return Usage(
            calls=requests + passes,
            input_tokens=round(requests * per_request + queries * per_query + passes * per_reverse),
            output_tokens=round(queries * _ANSWER_TOKENS + passes * reverse_size * _TOKENS_PER_GENE),
        )

    typical = usage(min(rounds, _TYPICAL_ROUNDS), _COUNTERFACTUALS_PER_ROUND[0])
    longest = usage(rounds, _COUNTERFACTUALS_PER_ROUND[1])
    message = (
        f"Expect about {_describe(typical, config)}, or up to {_describe(longest, config)} if the run "
        f"takes all {rounds} rounds. A model's thinking comes on top. {_limits(config)}"
    )
    return Estimate(typical, longest, message)


def estimate_runs(config: ModelConfig, runs: Sequence[Any]) -> Estimate:
    parts = [estimate_run(config, run.study.family.names, rounds=run.study.settings.rounds) for run in runs]
    typical, longest = (
        sum((getattr(part, name) for part in parts), Usage()) for name in ("typical", "longest")
    )
    message = (
        f"Expect about {_describe(typical, config)}, or up to {_describe(longest, config)}. {_limits(config)}"
    )
    return Estimate(typical, longest, message)


def _tokens(text: str) -> float:
    return len(text) / _CHARACTERS_PER_TOKEN


def _describe(usage: Usage, config: ModelConfig) -> str:
    cost = config.cost(usage)
    priced = "" if cost is None else f" (cost {money(cost)})"
    return f"{usage.calls} calls and {round(usage.tokens, -3):,} tokens{priced}"


def _limits(config: ModelConfig) -> str:
    limits = [f"{config.token_budget:,} tokens"] if config.token_budget else []
    limits += [f"a cost of {config.cost_budget:g}"] if config.cost_budget else []
    return f"The run pauses before it exceeds {' or '.join(limits)}." if limits else "No budget is set."
