"""The way on from a run that used all its rounds."""

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.limits import limits
from arise_core.dashboard.text import run_header
from arise_core.dashboard.worker import Worker
from arise_core.inputs.options import counted
from arise_core.results.run import Run

_FEWEST = 50


def header_with_more_rounds(worker: Worker, run: Run) -> None:
    """The run's header. If it ran out of rounds, the button stands beside its last warning, which says so."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="run-header"):
        with st.container(gap="xsmall"):
            run_header(run)
        if run.stop_reason == "budget":
            _offer(worker, run)


def _offer(worker: Worker, run: Run) -> None:
    played = len(run.rounds)
    more = min(max(played, _FEWEST), limits().rounds - played)
    if more < 1:
        st.caption(f"This server plays at most {limits().rounds:,} rounds a run.", width="content")
    elif st.button(f"Allow {counted(more, 'more round')}", key="more-rounds", icon=":material/more_time:"):
        worker.allow_more(more)
        worker.play()
        session.go("run")
