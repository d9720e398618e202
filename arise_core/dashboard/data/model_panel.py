"""The controls of a language model, for a new run and for a paused one."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from arise_core.dashboard.data.model_access import VisitorOracle, allowed_config, has_server_key
from arise_core.dashboard.limits import is_shared
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError, InputError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig

_PRICES = {
    "input_price": ("Input", None),
    "output_price": ("Output", None),
    "cached_input_price": ("Cached input", "As input"),
    "cache_write_price": ("Cache writes", "1.25 × input"),
}
# The title, the range, the step and the meaning of each.
_REQUESTS: dict[str, tuple[str, float, float, float, str]] = {
    "thinking_tokens": ("Thinking tokens", 0, 100_000, 1000, "Room in each reply on top of the answer."),
    "timeout": (
        "Time for a request, in seconds",
        0.01,
        3600.0,
        30.0,
        "After this long a request is given up.",
    ),
    "queries_per_request": ("Queries in a request", 1, 32, 1, "Fewer cost more, but suit a weak model."),
    "concurrency": ("Requests at once", 1, 64, 1, "Fewer suit a small server or a low rate limit."),
}


@dataclass(frozen=True)
class ModelChoice:
    config: ModelConfig
    typed_key: str

    def require_key(self) -> None:
        if self.config.provider != "local" and not (self.typed_key or has_server_key(self.config)):
            raise InputError(f"Enter your {PROVIDERS[self.config.provider].title} key to use this oracle.")

    def unconnected(self) -> VisitorOracle:
        """To look at, not to ask. Without a model's name, making an oracle would ask the server for one."""
        return VisitorOracle(self.config.model_copy(update={"model": self.config.model or "unknown"}), "")

    def show_disclosure(self) -> None:
        oracle = self.unconnected()
        st.info(plain(oracle.disclosure), icon=":material/send:")
        if warning := oracle.storage_warning:
            st.warning(plain(warning), icon=":material/save:")


def model_controls(
    start: ModelConfig, *, key: str, former_key: str = "", model_is_fixed: bool = False, opened: bool = False
) -> ModelChoice:
    """The controls begin at `start`. `opened` shows the settings of a request from the outset."""

    def remembered(name: str) -> dict[str, Any]:
        return {"key": f"{key}.{name}", "persist_state": "session"}

    def address_control() -> None:
        st.text_input(
            "Server address",
            start.base_url or "",
            placeholder="The one set up on this machine",
            help=f"Left empty, it is `{provider.address_variable}`, or else `{provider.address}`.",
            **remembered("base_url"),
        )

    provider = PROVIDERS[start.provider]
    has_own_address = start.provider == "local" or start.base_url
    if has_own_address and not is_shared():
        address_control()
    first, second = st.columns(2)
    first.text_input(
        "Model",
        start.model,
        placeholder="The server's only model",
        disabled=model_is_fixed,
        **remembered("model"),
    )
    second.text_input(
        "Key",
        type="password",
        autocomplete="off",
        placeholder=_key_hint(start, key, former_key),
        help=f"Held in memory and never saved. ARISE also reads `{provider.key_variable}` from its "
        "environment or Streamlit's secrets, and sends that key only to the address set up there.",
        **remembered("key"),
    )
    budget = st.number_input(
        "Budget in tokens",
        0,
        value=start.token_budget,
        step=50_000,
        help="A hard limit: the run pauses before any request that could go over it.",
        **remembered("token_budget"),
    )
    with st.expander("Prices and cost limit", expanded=opened and start.cost_budget is not None):
        st.caption("Your provider's prices for a million tokens, in any one currency.")
        for column, (name, (title, usual)) in zip(
            st.columns(2) + st.columns(2), _PRICES.items(), strict=True
        ):
            price = getattr(start, name)
            column.number_input(title, 0.0, value=price, format="%g", placeholder=usual, **remembered(name))
        limit: dict[str, Any] = {"value": start.cost_budget, "format": "%g", "placeholder": "No limit"}
        st.number_input("Budget in money", 0.0, **limit, **remembered("cost_budget"))
    with st.expander("Thinking, time and requests", expanded=opened):
        for column, (name, about) in zip(st.columns(2) + st.columns(2), _REQUESTS.items(), strict=True):
            title, least, most, step, meaning = about
            look: dict[str, Any] = {"step": step, "format": "%g" if isinstance(step, float) else "%d"}
            value = max(getattr(start, name), least)
            column.number_input(title, least, most, value, help=meaning, **remembered(name), **look)
        if start.provider != "local":
            efforts = ["low", "medium", "high"]
            st.selectbox("How hard it thinks", efforts, efforts.index(start.effort), **remembered("effort"))
        if not has_own_address and not is_shared():
            address_control()
    choice = read_controls(start, key=key, former_key=former_key)
    if choice.config.token_budget != budget:
        most_paid = choice.config.token_budget
        st.caption(
            f"The server's key pays for at most {most_paid:,} tokens a run. For more, enter your own key."
        )
    return choice


def read_controls(start: ModelConfig, *, key: str, former_key: str = "") -> ModelChoice:
    """What the controls hold now. An empty key field stands for `former_key`, at the same address only."""
    fields = {
        name: st.session_state.get(f"{key}.{name}", value) for name, value in start if name != "provider"
    }
    typed_key = st.session_state.get(f"{key}.key", "").strip()
    if _address(start, key).base_url == start.base_url:
        typed_key = typed_key or former_key
    return ModelChoice(allowed_config(start.provider, fields, typed_key), typed_key)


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


def _address(start: ModelConfig, key: str) -> ModelConfig:
    typed = st.session_state.get(f"{key}.base_url", start.base_url)
    return allowed_config(start.provider, {"base_url": typed}, "")


def _key_hint(start: ModelConfig, key: str, former_key: str) -> str:
    # A mistyped address is reported once every control is drawn, so that it can be put right.
    with suppress(AriseError):
        address = _address(start, key)
        if former_key and address.base_url == start.base_url:
            return "Using the key you gave"
        if has_server_key(address) and not start.uses_typed_key:
            return "Using the server's key"
    return "Usually not needed" if start.provider == "local" else "Paste your key"
