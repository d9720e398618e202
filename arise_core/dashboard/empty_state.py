"""The run for a page that needs one, and what it shows when the tab has none."""

import streamlit as st

from arise_core.dashboard import saved_runs, session
from arise_core.dashboard.data.examples import example_cards
from arise_core.dashboard.text import plain, show_error
from arise_core.dashboard.worker import Worker


def run_or_offer() -> Worker | None:
    """This tab's run. Without one, offers the ways to get one."""
    if (worker := session.current()) is None:
        _offer()
        return None
    _way_back(worker)
    if worker.unsaved:
        saved_runs.unsaved_notice(worker)
    return worker


def _way_back(worker: Worker) -> None:
    comparisons = session.workspace().comparisons
    if comparison_id := comparisons.holding(worker.id):
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Back to the comparison", icon=":material/arrow_back:", key="to_comparison"):
                session.show_comparison(comparison_id)
            st.markdown(f"Contrast: **{plain(comparisons.contrast_name(worker.id))}**")


def _offer() -> None:
    if problem := session.problem_with_address():
        show_error(problem)
    st.title("No run is open")
    st.markdown("Bring your own table, run an example, or reopen a saved run.")
    if st.button("Use my own data", type="primary", icon=":material/upload:"):
        session.go("data")
    st.subheader("Examples")
    example_cards()
    st.subheader("Saved runs")
    saved_runs.render()
