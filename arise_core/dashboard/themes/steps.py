"""The proposal as steps of the record, on the Run page."""

import streamlit as st

from arise_core.dashboard.text import plain
from arise_core.exports.themes import steps_html
from arise_core.results.run import Run
from arise_core.text import themes as words


def theme_steps(run: Run) -> None:
    """For the run as it stood at the round in view. Draws nothing for one without themes."""
    if (themes := run.study.themes) is None:
        return
    is_due = not themes.joined and run.part_in_play is None
    state = "The themes are next: the model is asked what it sees." if is_due else words.headline(run)
    with st.container(border=True, gap="xsmall", key="run-themes"):
        st.markdown(f"**Themes.** {plain(state)}", help=words.ABOUT)
        st.html(steps_html(run))
