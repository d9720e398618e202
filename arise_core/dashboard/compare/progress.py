"""A comparison that is playing or paused."""

import streamlit as st

from arise_core.dashboard.comparison_worker import ComparisonWorker
from arise_core.dashboard.data.model_access import VisitorOracle, has_server_key
from arise_core.dashboard.data.model_panel import model_controls
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError, InputError
from arise_core.oracles.language.config import describe_bill, make_model_config
from arise_core.oracles.protocol import Usage
from arise_core.results.comparison import Comparison

_LATEST_SHOWN = 20
_SILENT_SECONDS = 15


@st.fragment(run_every=0.5)
def playing(worker: ComparisonWorker) -> None:
    if not worker.active:
        st.rerun()
    comparison = worker.comparison
    with st.container(horizontal=True, vertical_alignment="center"):
        _bar(comparison)
        st.button("Pause", icon=":material/pause:", on_click=worker.pause, key="compare.pause")
    if oracle := worker.oracle:
        st.caption(f"Used so far: {describe_bill(oracle.spent, oracle.config)}.")
        if (seconds := oracle.account.silent_seconds) >= _SILENT_SECONDS:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.warning(
                    f"The model has been silent for {seconds:,.0f} s.", icon=":material/hourglass_empty:"
                )
                st.button("Retry now", key="compare.retry", on_click=oracle.account.abandon)
    lines = []
    for contrast in [each for each in comparison.contrasts if each.run][-_LATEST_SHOWN:]:
        assert contrast.run is not None
        icon, state = ":green[:material/check:]", "done"
        if not contrast.settled:
            icon, state = ":material/hourglass_top:", f"round {len(contrast.run.rounds) + 1}"
        lines.append(f"{icon} **{plain(contrast.name)}** :gray[· {state}]")
    st.markdown("  \n".join(lines))


def paused(worker: ComparisonWorker) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            _bar(worker.comparison, "Paused: ")
            resumed = st.button("Resume", type="primary", icon=":material/play_arrow:", key="compare.resume")
        if worker.message:
            st.warning(
                plain(worker.message.replace("Press Play", "Press Resume")), icon=":material/pause_circle:"
            )
        try:
            oracle = _model(worker, resumed) if worker.uses_model else None
        except AriseError as error:
            show_error(error)
            return
    if resumed:
        worker.play(oracle)
        st.rerun()


def _bar(comparison: Comparison, before: str = "") -> None:
    total = len(comparison.contrasts)
    done = total - len(comparison.unsettled)
    st.progress(done / total, f"{before}{done} of {total} contrasts done")


def _model(worker: ComparisonWorker, connect: bool) -> VisitorOracle | None:
    """A reopened comparison never contacts a model until the user has seen where it would send the genes."""
    comparison = worker.comparison
    recipe = comparison.recipe
    fields = {name: value for name, value in recipe.oracle_settings.items() if name != "provider"}
    saved = make_model_config(recipe.oracle.name, **fields)
    choice = model_controls(
        saved,
        key=f"resume.{worker.id}",
        former_key=worker.oracle.typed_key if worker.oracle else "",
        model_is_fixed=bool(comparison.runs),
    )
    has_payer = True
    if saved.uses_typed_key and not choice.typed_key and has_server_key(choice.config):
        has_payer = st.checkbox("Let the server's key pay, in place of the one you gave", key="compare.payer")
    choice.show_disclosure()
    spent = worker.oracle.spent if worker.oracle else comparison.usage
    st.caption(
        f"{spent.tokens:,} tokens are used, by all the contrasts together. No answer is paid for twice."
    )
    if not connect:
        return None
    choice.require_key()
    if not has_payer:
        raise InputError("Your key was not saved with it. Enter it again, or let the server's key pay.")
    return VisitorOracle(choice.config, choice.typed_key, Usage())
