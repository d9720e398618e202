"""What a failed request means: try again, give up on this one, or pause the run and say why."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from arise_core.errors import OracleError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import Endpoint

_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_error|billing_hard_limit", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](size|length|window)|prompt is too long", re.IGNORECASE)
_POLICY = re.compile(r"content_filter|content_policy|invalid_prompt|usage polic", re.IGNORECASE)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(invalid|unknown) model|model .{0,100}not (found|exist)", re.IGNORECASE
)
_LONGEST_QUOTE = 200


class PassingFault(Exception):
    """A fault that another try may not meet."""

    def __init__(self, cause: str, *, retry_after: float | None = None, maybe_billed: bool = False) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


def is_refusal(status: int, body: object) -> bool:
    return status == 400 and _POLICY.search(str(body)) is not None


def fault_for(
    status: int, body: object, headers: Mapping[str, str], config: ModelConfig, endpoint: Endpoint
) -> PassingFault | OracleError:
    host, said = endpoint.host, f"HTTP {status}{_quote(body, endpoint)}"
    if status == 401:
        # No quote: providers repeat part of a wrong key.
        return OracleError(f"{host} did not accept the API key (HTTP 401). {key_advice(config, endpoint)}")
    if status == 402 or _NO_CREDIT.search(str(body)):
        return OracleError(f"The account at {host} has no credit left ({said}). Add credit, then resume.")
    if status == 403:
        return OracleError(f"{host} denied access ({said}). Check that the API key may use {config.model!r}.")
    if status in (408, 409, 429) or status >= 500:
        trouble = "is limiting the rate of requests" if status == 429 else "had a server error"
        return PassingFault(f"{host} {trouble} ({said})", retry_after=_retry_after(headers))
    if status == 404 or _NO_SUCH_MODEL.search(str(body)):
        return OracleError(
            f"{host} does not know the model {config.model!r} ({said}). Check its name and the address."
        )
    if status < 400:
        return OracleError(f"{host} redirects elsewhere (HTTP {status}). Give the final address instead.")
    if status == 413 or _TOO_LONG.search(str(body)):
        return OracleError(
            f"The request is too long for the context of {config.model!r} ({said}). "
            "Lower the queries per request, or give the server a larger context."
        )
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
