"""The one place that pairs a key with an address.

A `ModelConfig` is never trusted: it may have been typed into the page or come in an uploaded run. The
machine's own key goes to the machine's own address and nowhere else, and callers never handle that key.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from arise_core.errors import OracleError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, is_web_address

# Shorter keys are placeholders such as "ollama", and hiding those would mangle ordinary text.
_SHORTEST_SECRET = 7


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    # Whether this is the address configured on this machine, or the provider's own when none is.
    is_configured: bool

    @property
    def host(self) -> str:
        """The part of the address that is safe to show."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_loopback(self) -> bool:
        return urlsplit(self.url).hostname in ("127.0.0.1", "localhost", "::1")

    def redact(self, text: str) -> str:
        """Servers echo what they were sent, so all their text passes through here."""
        for secret in (self.key, unquote(urlsplit(self.url).password or "")):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return text


def resolve_endpoint(
    config: ModelConfig, *, api_key: str | None = None, secrets: Mapping[str, object] | None = None
) -> Endpoint:
    """`api_key` is one that the user gave for this address.

    `secrets` is configuration by whoever runs the program, such as Streamlit's secrets. It has the names
    of the environment variables, and wins over them.
    """
    provider = PROVIDERS[config.provider]

    def setting(name: str) -> str:
        return str((secrets or {}).get(name) or os.environ.get(name) or "").strip()

    configured = setting(provider.address_variable) or provider.address
    if not is_web_address(configured):
        raise OracleError(
            f"{provider.address_variable} is not an address. It should look like {provider.address}."
        )
    url = _api_root(config.base_url or configured, config.provider)
    is_configured = url == _api_root(configured, config.provider)
    key = (api_key or "").strip() or (setting(provider.key_variable) if is_configured else "")
    return Endpoint(url, key, is_configured)


def has_configured_key(config: ModelConfig, secrets: Mapping[str, object] | None = None) -> bool:
    """Whether this machine has a key that it would send to the address in `config`."""
    return bool(resolve_endpoint(config, secrets=secrets).key)


def _api_root(url: str, provider: str) -> str:
    """The form that each SDK wants: Anthropic's adds /v1 itself, and OpenAI's does not."""
    url = url.rstrip("/").removesuffix("/chat/completions")
    if provider == "anthropic":
        return url.removesuffix("/v1")
    return f"{url}/v1" if provider == "local" and not urlsplit(url).path else url
