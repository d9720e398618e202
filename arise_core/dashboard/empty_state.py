"""What a page shows when the tab has no run."""

import streamlit as st

from arise_core.dashboard import saved_runs, session
from arise_core.dashboard.data.examples import example_cards


def render() -> None:
    st.title("No run is open")
    st.markdown("Bring your own table, run an example, or reopen a saved run.")
    if st.button("Use my own data", type="primary", icon=":material/upload:"):
        session.go("data")
    st.subheader("Examples")
    example_cards()
    st.subheader("Saved runs")
    saved_runs.render()
