"""The Results page: the answer first, then the ways to look at it."""

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.results import downloads, table, views
from arise_core.dashboard.results.parts import open_run
from arise_core.dashboard.text import plain
from arise_core.plot.style import STATUS_LABELS
from arise_core.results.run import Run
from arise_core.text import findings
from arise_core.text.guide import status_meanings


def render() -> None:
    run = open_run()
    called = len(findings.calls(run))
    st.subheader(plain(findings.summary(run)), anchor=False)
    with st.container(horizontal=True, gap="large", vertical_alignment="center"):
        _counts(run)
        downloads.render(run)
    if run.finished and not called:
        _what_to_try(run)

    sections = {"Table": table.render}
    if called:
        sections |= {"Dot plot": views.dots, "Network": views.network, "Gene map": views.genes}
    elif len(findings.nearest_misses(run)):
        sections["Dot plot"] = views.dots
    sections |= {"Classical test": views.classical, "Methods and trust": views.methods}
    for tab, draw in zip(
        st.tabs(list(sections), key="results.tab", on_change="rerun"), sections.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw(run)


def _counts(run: Run) -> None:
    counts, meanings = run.results["status"].value_counts(), status_meanings(run)
    with st.container(horizontal=True, gap="large", width="stretch"):
        for status, name in STATUS_LABELS.items():
            if status == "enriched" or status in counts:
                st.metric(name, f"{counts.get(status, 0):,}", help=meanings[status], width="content")


def _what_to_try(run: Run) -> None:
    with st.container(border=True):
        st.markdown("**What to try**\n" + "".join(f"\n- {step}" for step in findings.next_steps(run)))
        if st.button("Change the data or settings", icon=":material/tune:"):
            session.go("data")
