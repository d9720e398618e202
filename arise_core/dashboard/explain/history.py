"""A pathway's checks round by round, and against what chance would give."""

import streamlit as st

from arise_core.dashboard.results.parts import figure
from arise_core.dashboard.text import is_dark
from arise_core.plot import evidence
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run


def render(run: Run, explanation: Explanation) -> None:
    pathway, dark = explanation.row["pathway"], is_dark()
    if explanation.history.empty:
        st.info("No query counts for this pathway, so checks 1 and 2 have nothing to show.")
        _list_null(run, explanation)
        return
    left, right = st.columns(2, gap="large")
    with left:
        drawn = evidence.p_history(run, explanation, dark)
        figure(run, drawn, "p_history", "Check 1: the p-value, round by round", pathway)
        drawn = evidence.answer_null(run, explanation, dark)
        figure(run, drawn, "answer_null", "Check 1: how often chance would name it", pathway)
    with right:
        drawn = evidence.interval_history(run, explanation, dark)
        figure(run, drawn, "interval_history", "Check 2: the interval, round by round", pathway)
        _list_null(run, explanation)
    if (last := explanation.history["round"].iloc[-1]) < run.tally.trials_of(run.study.family.index[pathway])[
        -1
    ]:
        st.caption(f"Checks 1 and 2 both held at round {last}, and counting stopped there.")


def _list_null(run: Run, explanation: Explanation) -> None:
    if explanation.row["status"] == "untested":
        return
    pathway = explanation.row["pathway"]
    drawn = evidence.list_null(run, pathway, is_dark())
    figure(run, drawn, "list_null", "Check 3: how much of it a random list holds", pathway)
    if run.study.allowed_correlations[run.study.family.index[pathway]]:
        st.caption("The bars assume independent genes. This run's p-value also allows for co-expression.")
