"""One request through an official SDK. Retries are ours, because the SDKs' waits cannot be stopped.

The SDKs' own timeouts start anew with every byte. Their asynchronous clients can be cancelled, which closes
the connection, so each request runs on a small event loop of its own.
"""

import asyncio
import importlib
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from ssl import SSLContext
from threading import Event
from typing import Any, NamedTuple, TypeVar

from arise_core.errors import OracleError
from arise_core.oracles.language.budget import POLL_SECONDS
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.oracles.language.credentials import Endpoint
from arise_core.oracles.language.faults import (
    CUT_SHORT,
    GARBAGE,
    REFUSED,
    TOO_LONG,
    Abandoned,
    BrokenOff,
    PassingFault,
    TimedOut,
    failure_of_prompt,
    fault_for,
    key_advice,
)
from arise_core.oracles.language.prompts import Prompt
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
# Servers differ in the status with which they reject an option.
_REJECTIONS = (400, 422, 500, 501)
_CONNECT_SECONDS = 4.0


class Reply(NamedTuple):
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

        async def drop_ambient_headers(request: httpx2.Request) -> None:
            # The SDKs add headers from the environment, and those can hold credentials too.
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers.update(own_headers)

        keeps_ambient_headers = endpoint.is_configured and config.provider != "local"
        trusts_environment = not endpoint.is_loopback
        certificates = _certificates(trusts_environment)
        self._sdk = importlib.import_module(self._sdk_name)

        def new_client() -> Any:
            http_client = httpx2.AsyncClient(
                # A redirect would carry the key to another address. A proxy has no business with loopback.
                follow_redirects=False,
                trust_env=trusts_environment,
                verify=certificates,
                event_hooks={"request": [] if keeps_ambient_headers else [drop_ambient_headers]},
            )
            return getattr(self._sdk, self._client_name)(
                api_key=key,
                base_url=endpoint.url,
                max_retries=0,
                timeout=httpx2.Timeout(None, connect=min(config.timeout, _CONNECT_SECONDS)),
                http_client=http_client,
            )

        self._new_client = new_client

    def send(self, prompt: Prompt, max_tokens: int, abandoned: Event) -> Reply:
        """Raises `PassingFault` when another try makes sense, and `OracleError` when none does."""
        reply = self._call(
            lambda client: self._negotiate(client, prompt, max_tokens), self._config.timeout, abandoned
        )
        usage = reply.usage
        if not usage.tokens and reply.text:
            # A server that reports no usage must not escape the budget.
            usage = Usage(input_tokens=len(prompt.text) // 2, output_tokens=len(reply.text) // 2)
        text = self._endpoint.redact(reply.text).encode(errors="replace").decode()
        return reply._replace(text=text, usage=usage + Usage(calls=int(usage.tokens > 0)))

    def model_names(self) -> list[str]:
        async def names(client: Any) -> list[str]:
            try:
                return [str(model.id) for model in (await client.models.list()).data]
            except (AttributeError, TypeError, ValueError, self._sdk.NotFoundError):
                return []

        # The caller's thread may have an event loop already, as in a notebook.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(self._call, names, 2 * _CONNECT_SECONDS, Event()).result()

    async def _negotiate(self, client: Any, prompt: Prompt, max_tokens: int) -> Reply:
        while True:
            extras = _EXTRAS.keys() - self._rejected
            try:
                response = await self._create(client, prompt, max_tokens, extras)
                if said := getattr(response, "error", None):
                    # Gateways report a failure behind them under status 200.
                    raise fault_for(502, said, {}, self._config, self._endpoint)
                return self._read(response)
            except self._sdk.APIStatusError as error:
                if failure := failure_of_prompt(error.status_code, error.body):
                    return Reply("", Usage(), failure)
                named = {extra for extra in extras if re.search(_EXTRAS[extra], str(error.body))}
                if not named or error.status_code not in _REJECTIONS:
                    raise
                self._rejected |= named
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                # The SDKs pass on whatever a 200 response held, unchecked.
                return Reply("", Usage(), GARBAGE)

    def _call(self, use: Callable[[Any], Awaitable[Result]], seconds: float, abandoned: Event) -> Result:
        host = self._endpoint.host
        timed_out = TimedOut(f"{host} timed out after {seconds:g} s")

        async def request() -> Result:
            async with self._new_client() as client:
                return await use(client)

        async def watch() -> Result:
            task = asyncio.create_task(request())
            # The SDK's first use takes a while, which is not the server's time.
            await asyncio.sleep(0)
            deadline = time.monotonic() + seconds
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                # Leaving the loop cancels the task.
                if abandoned.is_set():
                    raise Abandoned
                if time.monotonic() > deadline:
                    raise timed_out
            return task.result()

        # Nothing is chained: an SDK error holds the request, and so the key.
        try:
            return asyncio.run(watch())
        except self._sdk.APIStatusError as error:
            headers = error.response.headers
            fault = fault_for(error.status_code, error.body, headers, self._config, self._endpoint)
        except self._sdk.APIError as error:
            if type(error.__cause__).__name__.startswith(("Connect", "Proxy")):
                fault = PassingFault(f"{host} cannot be reached: check the address and that the server is up")
            else:
                fault = BrokenOff(f"{host} broke off the connection")
        raise fault

    @abstractmethod
    def _key_header(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    def _create(self, client: Any, prompt: Prompt, max_tokens: int, extras: set[str]) -> Awaitable[Any]: ...

    @abstractmethod
    def _read(self, response: Any) -> Reply: ...


class AnthropicTransport(Transport):
    _sdk_name, _client_name = "anthropic", "AsyncAnthropic"

    def _key_header(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def _create(self, client: Any, prompt: Prompt, max_tokens: int, extras: set[str]) -> Awaitable[Any]:
        output: dict[str, Any] = {"effort": self._config.effort} if "effort" in extras else {}
        if "schema" in extras:
            output["format"] = {"type": "json_schema", "schema": prompt.schema}
        return client.messages.create(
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
        written = _count(counts, "cache_creation_input_tokens")
        usage = Usage(
            input_tokens=_count(counts, "input_tokens") + written + cached,
            cached_input_tokens=cached,
            cache_write_tokens=written,
            output_tokens=_count(counts, "output_tokens"),
        )
        failures = {
            "end_turn": None,
            "stop_sequence": None,
            "refusal": REFUSED,
            "max_tokens": CUT_SHORT,
            "model_context_window_exceeded": TOO_LONG,
        }
        text = "".join(block.text for block in response.content or () if block.type == "text")
        return Reply(text, usage, failures.get(response.stop_reason, GARBAGE))


class ChatTransport(Transport):
    """Chat Completions: the one route on which local servers enforce a schema."""

    _sdk_name, _client_name = "openai", "AsyncOpenAI"

    def _key_header(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    def _create(self, client: Any, prompt: Prompt, max_tokens: int, extras: set[str]) -> Awaitable[Any]:
        is_local = self._config.provider == "local"
        # Local servers all know the older name of the limit, and OpenAI's newer models reject it.
        options: dict[str, Any] = {"max_tokens" if is_local else "max_completion_tokens": max_tokens}
        if "effort" in extras and not is_local:
            options["reasoning_effort"] = self._config.effort
        if "schema" in extras:
            schema = {"name": "answer", "strict": True, "schema": prompt.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
        return client.chat.completions.create(model=self._config.model, messages=messages, **options)

    def _read(self, response: Any) -> Reply:
        counts = response.usage
        prompt_tokens = _count(counts, "prompt_tokens")
        details = getattr(counts, "prompt_tokens_details", None)
        cached = min(_count(details, "cached_tokens"), prompt_tokens)
        usage = Usage(
            input_tokens=prompt_tokens,
            cached_input_tokens=cached,
            cache_write_tokens=min(_count(details, "cache_write_tokens"), prompt_tokens - cached),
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


@cache
def _certificates(trusts_environment: bool) -> SSLContext:
    """Reading them takes longer than several requests do."""
    import httpx2

    return httpx2.create_ssl_context(trust_env=trusts_environment)


def _count(counts: object, name: str) -> int:
    value = getattr(counts, name, 0)
    return max(value, 0) if isinstance(value, int) else 0


def open_transport(config: ModelConfig, endpoint: Endpoint) -> Transport:
    return (AnthropicTransport if config.provider == "anthropic" else ChatTransport)(config, endpoint)
