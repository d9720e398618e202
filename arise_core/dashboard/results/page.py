"""The Results page: the answer first, then the ways to look at it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core.dashboard.results import answer, downloads, table, unexplained, views
from arise_core.dashboard.results.parts import lasting_tabs, open_run, panel
from arise_core.dashboard.text import plain
from arise_core.dashboard.worker import Worker
from arise_core.exports.panels import Panels
from arise_core.results.run import Run
from arise_core.text import findings


def render() -> None:
    if (opened := open_run()) is None:
        return
    worker, run = opened
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(findings.summary(run)), anchor=False, width="stretch")
        downloads.render(run)
    if len(findings.hypotheses(run)):
        with st.container(border=True, gap="xsmall"):
            st.markdown("**Your hypotheses**")
            panel(Panels(run, links=True).verdicts(findings.hypotheses(run)), "hypotheses")
    lasting_tabs("results.tab", {title: partial(draw, run) for title, draw in _sections(worker, run)})


def _sections(worker: Worker, run: Run) -> list[tuple[str, Callable[[Run], None]]]:
    called, has_rows = len(findings.calls(run)), len(findings.results(run))
    offered: list[tuple[str, Callable[[Run], None], int]] = [
        ("Explanation", partial(answer.render, worker), True),
        ("All pathways", table.render, has_rows),
        (answer.UNEXPLAINED, unexplained.render, True),
        ("Dot plot", views.dots, called or len(findings.nearest_misses(run))),
        ("Network", views.network, called),
        ("Gene map", views.genes, called),
        (answer.CLASSICAL, views.classical, has_rows),
        ("Regulators", partial(views.regulators, worker), True),
        ("Methods and trust", views.methods, True),
    ]
    return [(title, draw) for title, draw, applies in offered if applies]
