"""Which model to ask, and within what limits. Runs save this, so it never holds a key."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from arise_core.documents import Frozen, first_fault
from arise_core.errors import InputError
from arise_core.oracles.protocol import Usage

# Rounds that are drawn at once and asked together. A batch waits for the model twice, whatever its size.
BATCH_SIZE = 16


@dataclass(frozen=True)
class Provider:
    title: str
    address: str
    # Empty when the server is asked which model it has.
    default_model: str
    key_variable: str
    address_variable: str


PROVIDERS = {
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com",
        "claude-sonnet-5-6",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
    ),
    "openai": Provider(
        "OpenAI", "https://api.openai.com/v1", "gpt-6.1-terra", "OPENAI_API_KEY", "OPENAI_BASE_URL"
    ),
    "local": Provider(
        "local server", "http://127.0.0.1:11434/v1", "", "ARISE_LOCAL_API_KEY", "ARISE_LOCAL_BASE_URL"
    ),
}
# A local server queues requests, and shares one small context among those that it runs together.
_LOCAL_DEFAULTS = {"concurrency": 4, "queries_per_request": 4, "timeout": 600.0}
# What writing to a prompt cache costs, as a multiple of the input price, unless the user gives a price.
_CACHE_WRITE_RATE = 1.25


class ModelConfig(Frozen):
    # A rejected address may hold a password.
    model_config = ConfigDict(hide_input_in_errors=True, allow_inf_nan=False, str_strip_whitespace=True)

    provider: Literal["anthropic", "openai", "local"]
    model: str = Field(default="", max_length=300)
    # None means the address configured on this machine, or else the provider's own.
    base_url: str | None = None

    # For a million tokens, in any one currency. Cached input costs as much as other input unless given.
    input_price: float | None = Field(default=None, ge=0)
    cached_input_price: float | None = Field(default=None, ge=0)
    cache_write_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)
    token_budget: int | None = Field(default=500_000, ge=1)
    cost_budget: float | None = Field(default=None, gt=0)

    concurrency: int = Field(default=8, ge=1, le=64)
    queries_per_request: int = Field(default=16, ge=1, le=32)
    timeout: float = Field(default=120.0, gt=0, le=3600)
    # How hard a hosted model thinks, and the room that a reply gets for it on top of the answer.
    effort: Literal["low", "medium", "high"] = "low"
    thinking_tokens: int = Field(default=2000, ge=0, le=100_000)
    # Whether a key typed into the page has paid so far, so that the server's key never takes over unasked.
    uses_typed_key: bool = False
    # Set by the oracle. They name the account in which a resumed run finds what it has spent, and the run's
    # part of it when several runs share one budget.
    run_id: str = Field(default="", pattern=r"^[0-9a-f]{0,32}$")
    part: str = Field(default="", pattern=r"^[0-9a-f]{0,32}$")

    @model_validator(mode="before")
    @classmethod
    def _provider_defaults(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or str(fields.get("provider")) not in PROVIDERS:
            return fields
        defaults = _LOCAL_DEFAULTS if fields["provider"] == "local" else {}
        model = fields.get("model") or PROVIDERS[fields["provider"]].default_model
        return defaults | fields | {"model": model}

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if not url:
            return None
        if any(mark in url for mark in "@?#"):
            raise ValueError("the address must hold no user name, password or query; give the key separately")
        if not is_web_address(url):
            raise ValueError("the address must look like http://127.0.0.1:8080/v1")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _prices_are_complete(self) -> Self:
        needed = (
            self.input_price,
            self.output_price,
            self.cached_input_price,
            self.cache_write_price,
            self.cost_budget,
        )
        if any(value is not None for value in needed) and None in (self.input_price, self.output_price):
            raise ValueError("a cost or a cost budget needs both the input price and the output price")
        return self

    def cost(self, usage: Usage) -> float | None:
        """None when no prices were given."""
        if self.input_price is None or self.output_price is None:
            return None
        cached_price = self.input_price if self.cached_input_price is None else self.cached_input_price
        write_price = self.cache_write_price
        if write_price is None:
            write_price = self.input_price * _CACHE_WRITE_RATE
        fresh = usage.input_tokens - usage.cached_input_tokens - usage.cache_write_tokens
        return (
            fresh * self.input_price
            + usage.cached_input_tokens * cached_price
            + usage.cache_write_tokens * write_price
            + usage.output_tokens * self.output_price
        ) / 1e6


def money(amount: float) -> str:
    """Two decimals, and more where a small amount needs them to show two digits."""
    decimals = 1 - math.floor(math.log10(amount)) if 0 < amount < 1 else 2
    return f"{amount:,.{decimals}f}"


def describe_bill(usage: Usage, config: ModelConfig) -> str:
    cost = config.cost(usage)
    text = f"{usage.calls:,} calls, {usage.tokens:,} tokens" + (
        "" if cost is None else f", cost {money(cost)}"
    )
    if usage.unconfirmed_tokens:
        text += f" (at most: {usage.unconfirmed_tokens:,} tokens stand for requests whose reply never came)"
    return text


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable() and " " not in url


def make_model_config(provider: str, **fields: Any) -> ModelConfig:
    """A `ModelConfig` from what a user typed, with a message in place of a validation error."""
    try:
        return ModelConfig.model_validate(fields | {"provider": provider})
    except ValidationError as error:
        if error.errors()[0]["loc"] in (("token_budget",), ("cost_budget",)):
            raise InputError(
                "A budget must be a number above 0: with less, nothing could be asked."
            ) from None
        raise InputError(f"A model setting is not valid ({first_fault(error)}).") from None
