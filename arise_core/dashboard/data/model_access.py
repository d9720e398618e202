"""How a tab reaches a language model. The server's own key is used here, and is never shown."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitSecretNotFoundError

from arise_core.dashboard import session
from arise_core.dashboard.limits import is_shared, limits
from arise_core.errors import ChoiceNeeded, InputError
from arise_core.oracles.language.config import ModelConfig, make_model_config
from arise_core.oracles.language.credentials import has_configured_key
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.protocol import Usage


class VisitorOracle(LanguageOracle):
    """Keeps its answers in the visitor's own folder, and remembers their key for a resumed run."""

    def __init__(self, config: ModelConfig, typed_key: str, spent: Usage | None = None) -> None:
        folder = session.workspace().folder / "answers"
        try:
            super().__init__(config, api_key=typed_key, spent=spent, secrets=_secrets(), cache_folder=folder)
        except ChoiceNeeded as error:
            raise InputError(
                f"{error.question} Enter one as the model: {', '.join(error.choices)}."
            ) from None
        self.typed_key = typed_key


def has_server_key(config: ModelConfig) -> bool:
    return has_configured_key(config, _secrets())


def allowed_config(provider: str, fields: dict[str, Any], typed_key: str) -> ModelConfig:
    """The settings, typed or from an uploaded run, cut to what this server allows."""
    config = make_model_config(provider, **fields | ({"base_url": None} if is_shared() else {}))
    allowed: dict[str, Any] = {
        "concurrency": min(config.concurrency, limits().requests_at_once),
        "uses_typed_key": bool(typed_key),
    }
    if (most := limits().tokens_on_server_key) and not typed_key and has_server_key(config):
        allowed["token_budget"] = min(config.token_budget or most, most)
    return config.model_copy(update=allowed)


def _secrets() -> Mapping[str, object]:
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError:
        return {}
