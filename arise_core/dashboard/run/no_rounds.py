"""A run that had nothing to ask, because no pathway passed the list test."""

import streamlit as st

from arise_core.dashboard.session import go
from arise_core.dashboard.text import plain
from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p

_NEAREST = 3


def explain_no_rounds(run: Run) -> None:
    study, tally = run.study, run.tally
    with st.container(border=True, width=860):
        st.subheader("No pathway stood out, so there was nothing to ask")
        st.markdown(
            "The oracle is asked only about pathways that your list holds more of than a random list of "
            "similar genes would. "
            f"Your {counted(len(study.genes.chosen), 'gene')} were tested against "
            f"{counted(len(study.family), 'pathway')} of {plain(study.library.title)}, and none reached "
            f"q ≤ {study.settings.alpha:g}. That is a result, and not a fault."
        )
        if nearest := [pathway for pathway in tally.by_strength[:_NEAREST] if tally.p_list[pathway] < 1]:
            with st.container(gap=None):
                st.markdown("**The nearest, none of them significant**")
                for pathway in nearest:
                    q = equals_p("q", tally.q_list[pathway], study.settings.alpha)
                    label = f"{plain(study.family.names[pathway])} ({q})"
                    if st.button(
                        label, key=f"run-nearest-{pathway}", type="tertiary", icon=":material/search:"
                    ):
                        go("explain", pathway=study.family.ids[pathway])
        st.markdown(
            "**If you expected a signal**\n"
            "- Check the species, the background and how many of your genes were recognised.\n"
            "- Try another library: this one may have no set for your biology.\n"
            "- A short list has little power. Upload the whole table, and not only its best genes."
        )
        with st.container(horizontal=True):
            if st.button("See the results", key="run-results", type="primary"):
                go("results")
            if st.button("Change the data or the library", key="run-data"):
                go("data")
