"""One request through an official SDK. Retries are ours, because the SDKs' waits cannot be stopped."""

import importlib
import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from arise_core.errors import OracleError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import Endpoint
from arise_core.oracles.language.faults import PassingFault, fault_for, is_refusal, key_advice
from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.language.replies import CUT_SHORT, GARBAGE, REFUSED
from arise_core.oracles.protocol import Usage

Result = TypeVar("Result")

# The SDKs insist on a key, and would otherwise take one from the environment.
_NO_KEY = "none"
_PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "anthropic-version"}
# Options that older models and some servers reject. A request works without them.
_EXTRAS = {
    "effort": "effort",
    "schema": r"response_format|json_schema|output_config\.format|output format|grammar",
}
_CONNECT_SECONDS = 4.0


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage
    failure: str | None = None


class Transport(ABC):
    _sdk_name: str
    _client_name: str

    def __init__(self, config: ModelConfig, endpoint: Endpoint) -> None:
        import httpx2

        provider = PROVIDERS[config.provider]
        if not endpoint.key and config.provider != "local" and endpoint.url == provider.address:
            raise OracleError(f"There is no API key for {provider.title}. {key_advice(config, endpoint)}")
        if not re.fullmatch(r"[!-~]*", endpoint.key):
            raise OracleError("The API key holds a space or an unusual character. Copy it again.")
        self._config, self._endpoint = config, endpoint
        self._rejected: frozenset[str] = frozenset()
        key = endpoint.key or _NO_KEY
        own_headers = self._key_header(key)

        def drop_ambient_headers(request: httpx2.Request) -> None:
            # The SDKs add headers from the environment, and those can hold credentials too.
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers.update(own_headers)

        keeps_ambient_headers = endpoint.is_configured and config.provider != "local"
        timeout = httpx2.Timeout(config.timeout, connect=min(config.timeout, _CONNECT_SECONDS))
        self._sdk = importlib.import_module(self._sdk_name)
        http_client = httpx2.Client(
            # A redirect would carry the key to another address, and a proxy has no business with loopback.
            follow_redirects=False,
            trust_env=not endpoint.is_loopback,
            event_hooks={"request": [] if keeps_ambient_headers else [drop_ambient_headers]},
        )
        weakref.finalize(self, http_client.close)
        self._client = getattr(self._sdk, self._client_name)(
            api_key=key, base_url=endpoint.url, max_retries=0, timeout=timeout, http_client=http_client
        )

    def send(self, prompt: Prompt, max_tokens: int) -> Reply:
        """Raises `PassingFault` when another try makes sense, and `OracleError` when none does."""
        reply = self._translating_faults(lambda: self._negotiate(prompt, max_tokens))
        usage = reply.usage
        if not usage.tokens and reply.text:
            # A server that reports no usage must not escape the budget.
            usage = Usage(input_tokens=len(prompt.text) // 2, output_tokens=len(reply.text) // 2)
        text = self._endpoint.redact(reply.text).encode(errors="replace").decode()
        return replace(reply, text=text, usage=usage + Usage(calls=1))

    def model_names(self) -> list[str]:
        def names() -> list[str]:
            try:
                return [str(model.id) for model in self._client.models.list(timeout=_CONNECT_SECONDS).data]
            except (AttributeError, TypeError, ValueError, self._sdk.NotFoundError):
                return []

        return self._translating_faults(names)

    def _negotiate(self, prompt: Prompt, max_tokens: int) -> Reply:
        while True:
            extras = _EXTRAS.keys() - self._rejected
            try:
                response = self._create(prompt, max_tokens, extras)
                if said := getattr(response, "error", None):
                    # Gateways report a failure behind them under status 200.
                    raise fault_for(502, said, {}, self._config, self._endpoint)
                return self._read(response)
            except self._sdk.BadRequestError as error:
                if is_refusal(error.status_code, error.body):
                    return Reply("", Usage(), REFUSED)
                named = {extra for extra in extras if re.search(_EXTRAS[extra], str(error.body))}
                if not named:
                    raise
                self._rejected |= named
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                # The SDKs pass on whatever a 200 response held, unchecked.
                return Reply("", Usage(), GARBAGE)

    def _translating_faults(self, call: Callable[[], Result]) -> Result:
        host = self._endpoint.host
        # Nothing is chained: an SDK error holds the request, and so the key.
        try:
            return call()
        except self._sdk.APIStatusError as error:
            headers = error.response.headers
            fault = fault_for(error.status_code, error.body, headers, self._config, self._endpoint)
        except self._sdk.APIError as error:
            cause = type(error.__cause__).__name__
            if cause.startswith(("Connect", "Proxy")):
                fault = PassingFault(f"{host} cannot be reached: check the address and that the server is up")
            elif isinstance(error, self._sdk.APITimeoutError):
                fault = PassingFault(f"{host} timed out after {self._config.timeout:g} s", maybe_billed=True)
            else:
                fault = PassingFault(f"{host} broke off the connection", maybe_billed=True)
        raise fault

    @abstractmethod
    def _key_header(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    def _create(self, prompt: Prompt, max_tokens: int, extras: set[str]) -> Any: ...

    @abstractmethod
    def _read(self, response: Any) -> Reply: ...


class AnthropicTransport(Transport):
    _sdk_name, _client_name = "anthropic", "Anthropic"

    def _key_header(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def _create(self, prompt: Prompt, max_tokens: int, extras: set[str]) -> Any:
        output: dict[str, Any] = {"effort": self._config.effort} if "effort" in extras else {}
        if "schema" in extras:
            output["format"] = {"type": "json_schema", "schema": prompt.schema}
        return self._client.messages.create(
            model=self._config.model,
            max_tokens=max_tokens,
            system=[{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": "user", "content": prompt.user}],
            output_config=output or self._sdk.omit,
        )

    def _read(self, response: Any) -> Reply:
        counts = response.usage
        # Anthropic's input count leaves out what its cache read or wrote.
        cached = _count(counts, "cache_read_input_tokens")
        usage = Usage(
            input_tokens=_count(counts, "input_tokens")
            + _count(counts, "cache_creation_input_tokens")
            + cached,
            cached_input_tokens=cached,
            output_tokens=_count(counts, "output_tokens"),
        )
        failures = {
            "end_turn": None,
            "stop_sequence": None,
            "refusal": REFUSED,
            "max_tokens": CUT_SHORT,
            "model_context_window_exceeded": CUT_SHORT,
        }
        text = "".join(block.text for block in response.content or () if block.type == "text")
        return Reply(text, usage, failures.get(response.stop_reason, GARBAGE))


class ChatTransport(Transport):
    """Chat Completions: the one route on which local servers enforce a schema."""

    _sdk_name, _client_name = "openai", "OpenAI"

    def _key_header(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    def _create(self, prompt: Prompt, max_tokens: int, extras: set[str]) -> Any:
        is_local = self._config.provider == "local"
        # Local servers all know the older name of the limit, and OpenAI's newer models reject it.
        options: dict[str, Any] = {"max_tokens" if is_local else "max_completion_tokens": max_tokens}
        if "effort" in extras and not is_local:
            options["reasoning_effort"] = self._config.effort
        if "schema" in extras:
            schema = {"name": "answer", "strict": True, "schema": prompt.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
        return self._client.chat.completions.create(model=self._config.model, messages=messages, **options)

    def _read(self, response: Any) -> Reply:
        counts = response.usage
        prompt_tokens = _count(counts, "prompt_tokens")
        cached = _count(getattr(counts, "prompt_tokens_details", None), "cached_tokens")
        usage = Usage(
            input_tokens=prompt_tokens,
            cached_input_tokens=min(cached, prompt_tokens),
            output_tokens=_count(counts, "completion_tokens"),
        )
        if not response.choices or response.choices[0].message is None:
            return Reply("", usage, GARBAGE)
        message, reason = response.choices[0].message, response.choices[0].finish_reason
        if message.refusal or reason == "content_filter":
            return Reply(str(message.refusal or ""), usage, REFUSED)
        content = message.content or ""
        if isinstance(content, list):
            # Some compatible servers send the parts of a message, with the thinking among them.
            content = "".join(part["text"] for part in content if part["type"] == "text")
        return Reply(str(content), usage, CUT_SHORT if reason == "length" else None)


def _count(counts: object, name: str) -> int:
    value = getattr(counts, name, 0)
    return max(value, 0) if isinstance(value, int) else 0


def open_transport(config: ModelConfig, endpoint: Endpoint) -> Transport:
    return (AnthropicTransport if config.provider == "anthropic" else ChatTransport)(config, endpoint)
