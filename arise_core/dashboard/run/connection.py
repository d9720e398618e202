"""A language-model run that is paused or kept waiting: what went wrong can be put right here."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from arise_core.api import resume
from arise_core.dashboard import session
from arise_core.dashboard.data.model_access import VisitorOracle, has_server_key
from arise_core.dashboard.data.model_panel import ModelChoice, model_controls, read_controls
from arise_core.dashboard.text import plain, show_error
from arise_core.dashboard.worker import Worker
from arise_core.errors import AriseError, InputError
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, describe_bill, make_model_config
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.results.run import Run

SILENT_SECONDS = 15.0
_TITLES = {"anthropic": "Anthropic", "openai": "OpenAI", "local": "A local server"}
# With these unchanged, a reply that is still on its way is worth waiting for.
_CONNECTION = {"provider", "model", "base_url", "timeout", "effort", "thinking_tokens"}


def resume_panel(worker: Worker) -> None:
    """Draws nothing for any other run."""
    if worker.run.study.oracle.name not in PROVIDERS or worker.state == "finished":
        return
    with st.container():
        _silence(worker)
    if worker.state == "paused" and not worker.busy:
        with st.expander("Connection and budget", icon=":material/key:", expanded=bool(worker.message)):
            try:
                _settings(worker)
            except AriseError as error:
                show_error(error)


def with_changed_settings(worker: Worker, action: Callable[[], None]) -> None:
    """Play and its like go on with what the panel shows, as Resume does."""
    if worker.state == "paused" and not worker.busy and isinstance(worker.oracle, VisitorOracle):
        try:
            start, key, former_key = _starting_point(worker)
            choice = read_controls(start, key=key, former_key=former_key)
            if _needs_a_new_run(worker.run, choice):
                raise InputError(
                    "Another model needs a run of its own. Press Start again, or change it back."
                )
            if choice != ModelChoice(worker.oracle.config, worker.oracle.typed_key):
                _connect(worker, choice)
        except AriseError as error:
            worker.pause(str(error))
            return
    action()


def _silence(worker: Worker) -> None:
    oracle = worker.oracle
    if not isinstance(oracle, LanguageOracle) or not worker.busy:
        return
    if (seconds := oracle.account.silent_seconds) < SILENT_SECONDS:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"The model has been silent for {seconds:,.0f} s. A request is given up after "
            f"{oracle.config.timeout:g} s.",
            icon=":material/hourglass_empty:",
        )
        about = "Hangs up and asks again. The first try stays on the bill, since it may be charged."
        st.button("Retry now", key="resume.retry", help=about, on_click=oracle.account.abandon)
        st.button("Change the connection", key="resume.change", on_click=_hang_up, args=(worker, oracle))


def _hang_up(worker: Worker, oracle: LanguageOracle) -> None:
    worker.pause("The model did not answer. Change what you need below, then resume.")
    worker.wait()
    oracle.account.abandon()


def _settings(worker: Worker) -> None:
    run = worker.run
    # Drawn first, so that the way on is in view however many settings are open.
    actions = st.container(horizontal=True, vertical_alignment="center")
    st.selectbox(
        "Provider",
        list(_TITLES),
        list(_TITLES).index(run.study.oracle.name),
        format_func=_TITLES.__getitem__,
        key=f"resume.{worker.id}.provider",
        persist_state="session",
    )
    start, key, former_key = _starting_point(worker)
    opened = any(remedy in (worker.message or "") for remedy in ("thinking", "more time", "address", "money"))
    choice = model_controls(start, key=key, former_key=former_key, opened=opened)
    if _would_switch_payer(run, choice):
        st.checkbox(
            "Let the server's key pay, in place of the one you gave", key=f"resume.{worker.id}.server"
        )
    choice.show_disclosure()
    is_new = _needs_a_new_run(run, choice)
    label = "Start again" if is_new else "Resume"
    pressed = actions.button(label, type="primary", icon=":material/play_arrow:", key="resume.go")
    actions.caption(
        "A run's evidence comes from one model. This starts a new run on the same genes, and keeps this one."
        if is_new
        else plain(
            f"Used: {describe_bill(run.usage, _saved(run))}. Answers that arrived are not paid for again."
        )
    )
    if pressed and is_new:
        _require_payer(worker, choice)
        _start_again(run, VisitorOracle(choice.config, choice.typed_key))
    elif pressed:
        _connect(worker, choice)
        worker.play()
        st.rerun()


def _saved(run: Run) -> ModelConfig:
    fields = {name: value for name, value in run.study.oracle_settings.items() if name != "provider"}
    return make_model_config(run.study.oracle.name, **fields)


def _starting_point(worker: Worker) -> tuple[ModelConfig, str, str]:
    """Where the controls begin, the key of their state, and the API key that this run was given."""
    saved, key = _saved(worker.run), f"resume.{worker.id}"
    provider = st.session_state.get(f"{key}.provider", saved.provider)
    if provider != saved.provider:
        kept = saved.model_dump(include={"token_budget", "run_id", "part"})
        return make_model_config(provider, **kept), f"{key}.{provider}", ""
    former_key = worker.oracle.typed_key if isinstance(worker.oracle, VisitorOracle) else ""
    return saved, f"{key}.{provider}", former_key


def _needs_a_new_run(run: Run, choice: ModelChoice) -> bool:
    """The base rates were measured on the model that has answered so far."""
    saved, chosen = _saved(run), choice.config
    is_another = (chosen.provider, chosen.model) != (saved.provider, saved.model)
    return is_another and any(not played.failed for played in run.rounds)


def _would_switch_payer(run: Run, choice: ModelChoice) -> bool:
    return _saved(run).uses_typed_key and not choice.typed_key and has_server_key(choice.config)


def _require_payer(worker: Worker, choice: ModelChoice) -> None:
    choice.require_key()
    if _would_switch_payer(worker.run, choice) and not st.session_state.get(f"resume.{worker.id}.server"):
        raise InputError("Your key was not saved with the run. Enter it again, or let the server's key pay.")


def _connect(worker: Worker, choice: ModelChoice) -> None:
    _require_payer(worker, choice)
    run = worker.run
    oracle = VisitorOracle(choice.config, choice.typed_key, run.usage)
    if oracle.config.model_dump(include=_CONNECTION) != _saved(run).model_dump(include=_CONNECTION):
        oracle.account.abandon()
    worker.connect(oracle, oracle.config.model_dump(mode="json"))


def _start_again(run: Run, oracle: LanguageOracle) -> None:
    study, settings = run.study.before_themes, oracle.config.model_dump(mode="json")
    if (themes := study.themes) and themes.proposal and themes.proposal.source == "model":
        themes = themes.model_copy(update={"proposal": None})
    study = replace(study, oracle=oracle.info, oracle_settings=settings, themes=themes)
    session.begin(resume(Run(study, ()), oracle))
