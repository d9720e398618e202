"""The controls of a language model, for a new run and for a paused one."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from arise_core.dashboard.data.model_access import VisitorOracle, allowed_config, has_server_key
from arise_core.dashboard.limits import is_shared
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError, InputError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig

_PRICES = {"input_price": "Input", "cached_input_price": "Cached input", "output_price": "Output"}


@dataclass(frozen=True)
class ModelChoice:
    config: ModelConfig
    typed_key: str

    def require_key(self) -> None:
        if self.config.provider != "local" and not (self.typed_key or has_server_key(self.config)):
            raise InputError(f"Enter your {PROVIDERS[self.config.provider].title} key to use this oracle.")

    def show_disclosure(self) -> None:
        # Without a model's name, making the oracle would ask the server for one.
        named = self.config.model_copy(update={"model": self.config.model or "unknown"})
        st.info(plain(VisitorOracle(named, "").disclosure), icon=":material/send:")


def model_controls(
    start: ModelConfig, *, key: str, former_key: str = "", model_is_fixed: bool = False
) -> ModelChoice:
    """The controls begin at `start`. An empty key field stands for `former_key`, at the same address only."""

    def remembered(name: str) -> dict[str, Any]:
        return {"key": f"{key}.{name}", "persist_state": "session"}

    provider, fields = PROVIDERS[start.provider], start.model_dump(exclude={"provider"})
    if not is_shared() and (start.provider == "local" or start.base_url):
        fields["base_url"] = st.text_input(
            "Server address",
            start.base_url or "",
            placeholder="The one set up on this machine",
            help=f"Left empty, it is `{provider.address_variable}`, or else `{provider.address}`.",
            **remembered("address"),
        ).strip()
    first, second = st.columns(2)
    fields["model"] = first.text_input(
        "Model",
        start.model,
        placeholder="The server's only model",
        disabled=model_is_fixed,
        **remembered("model"),
    )
    address = allowed_config(start.provider, {"base_url": fields["base_url"]}, "")
    former_key = former_key if address.base_url == start.base_url else ""
    typed_key = second.text_input(
        "Key",
        type="password",
        autocomplete="off",
        placeholder=_key_hint(address, former_key),
        help=f"Held in memory and never saved. ARISE also reads `{provider.key_variable}` from its "
        "environment or Streamlit's secrets, and sends that key only to the address set up there.",
        **remembered("key"),
    ).strip()
    fields["token_budget"] = st.number_input(
        "Budget in tokens",
        1,
        value=start.token_budget,
        step=50_000,
        help="A hard limit: the run pauses before any request that could go over it.",
        **remembered("token_budget"),
    )
    with st.expander("Prices and cost limit"):
        st.caption("Your provider's prices for a million tokens, in any one currency.")
        for column, (name, title) in zip(st.columns(len(_PRICES)), _PRICES.items(), strict=True):
            fields[name] = column.number_input(
                title, 0.0, value=fields[name], format="%g", **remembered(name)
            )
        fields["cost_budget"] = st.number_input(
            "Budget in money", 0.0, value=start.cost_budget, format="%g", **remembered("cost_budget")
        )
    typed_key = typed_key or former_key
    config = allowed_config(start.provider, fields, typed_key)
    if config.token_budget != fields["token_budget"]:
        st.caption(f"The server's key pays for at most {config.token_budget:,} tokens a run.")
    return ModelChoice(config, typed_key)


def connection_test(choice: ModelChoice) -> None:
    about = "Asks one textbook question, with none of your genes."
    if not st.button("Test the connection", icon=":material/network_check:", help=about, key="oracle.test"):
        return
    try:
        with st.spinner("Asking the model…"):
            report = VisitorOracle(choice.config, choice.typed_key).test_connection()
    except AriseError as error:
        show_error(error)
    else:
        (st.success if report.answered_correctly else st.warning)(plain(report.message))


def _key_hint(address: ModelConfig, former_key: str) -> str:
    if former_key:
        return "Using the key you gave"
    if has_server_key(address):
        return "Using the server's key"
    return "Usually not needed" if address.provider == "local" else "Paste your key"
