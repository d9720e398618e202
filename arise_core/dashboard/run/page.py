"""The Run page: watch the loop, step it, and look back."""

import time
from pathlib import Path

import streamlit as st

from arise_core.dashboard.components import load_scripts
from arise_core.dashboard.empty_state import run_or_offer
from arise_core.dashboard.more_rounds import header_with_more_rounds
from arise_core.dashboard.run.board import board
from arise_core.dashboard.run.connection import resume_panel
from arise_core.dashboard.run.controls import controls
from arise_core.dashboard.run.no_rounds import explain_no_rounds
from arise_core.dashboard.run.playback import Playback
from arise_core.dashboard.session import current, go
from arise_core.dashboard.text import plain, run_header
from arise_core.dashboard.themes.steps import theme_steps
from arise_core.inputs.options import counted
from arise_core.results.run import Run

_PLAYBACK = "run.playback"
_POLL_SECONDS = 0.25
_POLL_SECONDS_FOR_A_MODEL = 0.5
_FAVOURITES = 3


def render() -> None:
    if (worker := run_or_offer()) is None:
        return
    run = worker.run
    if run.finished and not run.rounds:
        st.title("Run")
        run_header(run)
        if run.study.library_size:
            explain_no_rounds(run)
        theme_steps(run)
        return
    playback = st.session_state.get(_PLAYBACK)
    if playback is None or playback.worker is not worker:
        playback = st.session_state[_PLAYBACK] = Playback(worker)
    st.html(Path(__file__).with_name("page.css"))
    load_scripts()
    polling = playback.moving
    seconds = _POLL_SECONDS_FOR_A_MODEL if run.study.oracle.is_language_model else _POLL_SECONDS
    with st.container(key="run-page"):
        st.fragment(_live, run_every=seconds if polling else None)(playback, polling)
    worker.prepare()


def _live(playback: Playback, polling: bool) -> None:
    """Whatever comes and goes has a container of its own, or the charts after it would be rebuilt."""
    worker = playback.worker
    if current() is not worker:
        # Another tab deleted it.
        st.rerun()
    playback.tick(time.monotonic())
    # Read before the run, so that a round which lands in between gets another poll.
    moving = playback.moving
    run = worker.run
    view = playback.view(run)
    with st.container(gap="xsmall"):
        _title_row(playback, run)
        with st.container(gap="xsmall"):
            header_with_more_rounds(worker, run)
            if worker.message and not moving:
                st.warning(plain(worker.message), icon=":material/pause_circle:")
            resume_panel(worker)
        controls(playback, run, len(view.rounds))
        clicked = board(view, len(run.rounds))
        _habits(view)
        with st.container():
            theme_steps(view)
    if clicked:
        go("explain", pathway=clicked)
    # Only a rerun of the whole page can start or stop the polling.
    if polling != (moving or playback.moving):
        st.rerun()


def _title_row(playback: Playback, run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Run", width="content")
        st.markdown(_state(playback, run), width="stretch")
        label, look = ("See the results", "primary") if run.finished else ("Results so far", "tertiary")
        arrow = ":material/arrow_forward:"
        if st.button(label, key="run-results", type=look, icon=arrow, icon_position="right"):  # type: ignore[arg-type]
            go("results")


def _state(playback: Playback, run: Run) -> str:
    worker = playback.worker
    if run.finished:
        calls = len(run.tally.having("enriched"))
        found = f"{counted(calls, 'pathway')} enriched" if calls else "No pathway is enriched"
        state = f":green-badge[Finished] {found} after {counted(len(run.rounds), 'round')}."
    elif worker.state == "playing" or worker.busy:
        waiting = worker.busy and run.study.oracle.is_language_model
        state = ":blue-badge[Running]" + " Waiting for the model’s answers." * waiting
    else:
        state = ":gray-badge[Paused]"
    return (
        state
        if playback.cursor is None
        else f"{state} :orange-badge[Looking back at round {playback.cursor}]"
    )


def _habits(run: Run) -> None:
    habits, family = run.habits, run.study.family
    if not habits.summary:
        return
    favourites = [
        f"{family.names[family.index[pathway]]} ({times} times)"
        for pathway, times in list(habits.favourites.items())[:_FAVOURITES]
    ]
    st.caption(
        plain(
            habits.summary + (f" For random genes it favours {', '.join(favourites)}." if favourites else "")
        ),
        help="Some rounds send random genes as a control (decoys). A pathway that is named for them gets a "
        "higher base rate, and so needs more evidence to be called.",
    )
