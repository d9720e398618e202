"""The first tab of Results: the calls, the picture of the whole list, and the paragraph for a paper."""

import streamlit as st

from arise_core import plot
from arise_core.dashboard import session
from arise_core.dashboard.components import is_narrow
from arise_core.dashboard.results.parts import copyable, figure, file_stem, open_tab, panel
from arise_core.dashboard.text import is_dark
from arise_core.dashboard.themes.exchange import themes_offer
from arise_core.dashboard.themes.findings import themes_section
from arise_core.dashboard.worker import Worker
from arise_core.exports.panels import Panels
from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.text import classical, findings, guide
from arise_core.text.paragraph import results_paragraph

UNEXPLAINED, CLASSICAL = "Unexplained genes", "Classical test"
_GENES_SHOWN, _CLASSICAL_SHOWN, _FEW_CALLS = 8, 4, 7


def render(worker: Worker, run: Run) -> None:
    panels, leads_with_offer = Panels(run, links=True), findings.explains_little(run) and not run.study.themes
    if leads_with_offer:
        themes_offer(worker, run)
    left, right = st.columns([15, 8], gap="large")
    with left:
        themes_section(run, file_stem(run))
        if len(findings.calls(run)):
            panel(panels.calls(), "calls")
        elif len(findings.results(run)):
            _without_calls(run, panels)
    with right:
        with st.container(gap="xsmall"):
            st.markdown("**For your paper**", help=guide.PARAGRAPH)
            copyable(results_paragraph(run), "paragraph")
        _classical_only(run, panels)
        _unexplained(run, panels)
    if run.explained.genes:
        # A few calls leave room for it beside the paragraph. On a phone, that comes first.
        with left if len(findings.calls(run)) <= _FEW_CALLS and not is_narrow() else st.container():
            drawn = plot.explanation(run, narrow=is_narrow(), dark=is_dark())
            figure(run, drawn, "explanation", "The whole list: what each call accounts for")
    if not leads_with_offer:
        themes_offer(worker, run)


def _without_calls(run: Run, panels: Panels) -> None:
    if run.finished and not len(findings.held_themes(run)):
        with st.container(border=True):
            st.markdown("**What to try**\n" + "".join(f"\n- {step}" for step in findings.next_steps(run)))
            if st.button("Change the data or settings", icon=":material/tune:"):
                session.go("data")
    if len(misses := findings.nearest_misses(run)):
        note = "" if len(findings.significant(run)) else " A random list has nearest misses too."
        st.markdown(f"**The strongest pathways.** None of them is called.{note}")
        panel(panels.verdicts(misses.head(5)), "misses")


def _classical_only(run: Run, panels: Panels) -> None:
    if len(classical.classical_only(run)):
        with st.container(gap="xsmall"):
            _heading("If you know other tools", "See all", CLASSICAL, guide.COLUMNS["q_classical"])
            panel(panels.classical_only(_CLASSICAL_SHOWN), "classical-only")


def _unexplained(run: Run, panels: Panels) -> None:
    if left := run.explained.of - run.explained.genes:
        with st.container(gap="xsmall"):
            order = ", strongest first" * findings.has_ranking(run)
            _heading(f"{counted(left, 'unexplained gene')}{order}", "See all", UNEXPLAINED, guide.EXPLAINED)
            panel(panels.unexplained(_GENES_SHOWN), "unexplained")


def _heading(title: str, button: str, tab: str, about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"heading-{tab}"):
        st.markdown(f"**{title}**", help=about, width="stretch")
        st.button(
            button,
            key=f"see-{tab}",
            type="tertiary",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=open_tab,
            args=("results.tab", tab),
        )
