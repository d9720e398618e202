"""The pathways that share a pathway's genes, and whether it survives losing its strongest."""

import streamlit as st

from arise_core import plot
from arise_core.dashboard.results.parts import figure, panel
from arise_core.dashboard.text import is_dark, plain
from arise_core.exports.panels import Panels
from arise_core.inputs.options import counted
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.text.evidence import survival
from arise_core.text.findings import has_directions

_PER_PAGE = 12


def render(run: Run, explanation: Explanation) -> None:
    left, right = st.columns([7, 5], gap="large")
    with left:
        _sharing(run, explanation)
    with right:
        if explanation.checks[2] and len(explanation.without_strongest):
            drawn = plot.robustness(run, explanation, dark=is_dark())
            figure(run, drawn, "robustness", "Without its strongest genes", explanation.row["pathway"])
        else:
            st.markdown("**Without its strongest genes**")
        st.markdown(plain(survival(run, explanation)))


def _sharing(run: Run, explanation: Explanation) -> None:
    sharing, row = explanation.sharing, explanation.row
    st.markdown("**Pathways that share its genes**")
    if sharing.empty:
        st.caption("No other tested pathway shares a gene of your list with it.")
        return
    ways = ", up and down together" * has_directions(run)
    st.caption(f"Of its {counted(row['overlap'], 'gene')} in your list{ways}.")
    place, page = st.container(), 1
    if len(sharing) > _PER_PAGE:
        page = st.pagination(
            -(-len(sharing) // _PER_PAGE), max_visible_pages=5, key=f"sharing.{row['pathway']}"
        )
    with place:
        panel(
            Panels(run, links=True).sharing(sharing.iloc[(page - 1) * _PER_PAGE :].head(_PER_PAGE)), "sharing"
        )
