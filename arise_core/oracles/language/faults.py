"""What a failed request means: try again, give up on this one, or pause the run and say why."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from arise_core.errors import OracleError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import Endpoint

REFUSED = "the model refused to answer"
CUT_SHORT = "the reply was cut short"
GARBAGE = "the reply was not in the format asked for"
TOO_LONG = "the request is too long for the model's context"
_ADVICE = {
    REFUSED: "If this lasts, start again with another model.",
    CUT_SHORT: "If this lasts, allow more thinking tokens (--thinking-tokens).",
    GARBAGE: "If this lasts, check the address, or start again with a model that supports structured output.",
    TOO_LONG: "Give the server a larger context (llama.cpp: -c, vLLM: --max-model-len), then resume.",
}

_SPEND_LIMIT = re.compile(r"spend[ _]limit|usage (limit|threshold)", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_error|billing_hard_limit", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context[ _](size|length|window|limit)|max_model_len|maximum model length|prompt is too long"
    r"|max_(completion_|new_)?tokens.{0,40}(too large|must be <=|maximum allowed)",
    re.IGNORECASE,
)
_POLICY = re.compile(r"content_filter|content_policy|invalid_prompt|usage polic", re.IGNORECASE)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(invalid|unknown) model|model .{0,100}not (found|exist)", re.IGNORECASE
)
_LONGEST_QUOTE = 200


class PassingFault(Exception):
    """A fault that another try may not meet."""

    remedy = "Resume once that is put right."

    def __init__(self, cause: str, *, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class ServerError(PassingFault):
    """HTTP 500, which some servers also give when they cannot parse their own model's reply."""


class TimedOut(PassingFault):
    remedy = "Check the server, or allow it more time (--timeout), then resume."


class BrokenOff(PassingFault):
    """The server hung up after it had taken the request."""


class Abandoned(Exception):
    """The user gave up waiting for a reply."""


def advice(failure: str) -> str:
    return _ADVICE.get(failure, "If this lasts, check the server.")


def failure_of_prompt(status: int, body: object) -> str | None:
    """When the server turned down this very prompt, and may take another."""
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(str(body))):
        return TOO_LONG
    return REFUSED if status == 400 and _POLICY.search(str(body)) else None


def fault_for(
    status: int, body: object, headers: Mapping[str, str], config: ModelConfig, endpoint: Endpoint
) -> PassingFault | OracleError:
    host, said = endpoint.host, f"HTTP {status}{_quote(body, endpoint)}"
    if status == 401:
        # No quote: providers repeat part of a wrong key.
        return OracleError(f"{host} did not accept the API key (HTTP 401). {key_advice(config, endpoint)}")
    if _SPEND_LIMIT.search(str(body)) or (status == 429 and headers.get("x-should-retry") == "false"):
        return OracleError(
            f"The account at {host} has reached a spending limit ({said}). Raise it with the provider, "
            "or wait until it renews, then resume."
        )
    if status == 402 or _NO_CREDIT.search(str(body)):
        return OracleError(f"The account at {host} has no credit left ({said}). Add credit, then resume.")
    if status == 403:
        return OracleError(f"{host} denied access ({said}). Check that the API key may use {config.model!r}.")
    if status in (408, 409, 429) or status >= 500:
        trouble = "is limiting the rate of requests" if status == 429 else "had a server error"
        kind = ServerError if status == 500 else PassingFault
        return kind(f"{host} {trouble} ({said})", retry_after=_retry_after(headers))
    if status == 404 or _NO_SUCH_MODEL.search(str(body)):
        return OracleError(
            f"{host} does not know the model {config.model!r} ({said}). Check its name and the address."
        )
    if status < 400:
        return OracleError(f"{host} redirects elsewhere (HTTP {status}). Give the final address instead.")
    return OracleError(f"{host} rejected the request ({said}). Check the model's name and the address.")


def key_advice(config: ModelConfig, endpoint: Endpoint) -> str:
    provider = PROVIDERS[config.provider]
    if endpoint.is_configured or endpoint.key:
        return f"Set {provider.key_variable} to a valid key, or enter one in the dashboard."
    return (
        f"The key in {provider.key_variable} goes only to the address configured on this machine. Enter "
        f"a key for this address, or name the address in {provider.address_variable} or with --base-url."
    )


def _quote(body: object, endpoint: Endpoint) -> str:
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("detail")
    text = "".join(filter(str.isprintable, " ".join(endpoint.redact(str(body or "")).split())))
    return f": {text[:_LONGEST_QUOTE]}" if text and not text.startswith("<") else ""


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    for read in (
        lambda: float(headers.get("retry-after-ms", "")) / 1000,
        lambda: float(value),
        lambda: parsedate_to_datetime(value).timestamp() - time.time(),
    ):
        try:
            seconds = read()
        except (ValueError, OverflowError):
            continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None
