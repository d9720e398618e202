"""A pathway's tests against what chance would give, and round by round."""

import streamlit as st

from arise_core import plot
from arise_core.dashboard.results.parts import figure
from arise_core.dashboard.text import is_dark
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run


def render(run: Run, explanation: Explanation) -> None:
    row = explanation.row
    number = run.study.family.index[row["pathway"]]

    def show(name: str, title: str) -> None:
        figure(run, getattr(plot, name)(run, explanation, dark=is_dark()), name, title, row["pathway"])

    left, right = st.columns(2, gap="large")
    with left:
        if row["status"] != "untested":
            show("list_null", "The list test: how much of it a random list holds")
            if run.study.allowed_correlations[number]:
                st.caption("The bars assume independent genes. The p-value also allows for co-expression.")
    if explanation.history.empty or not (row["plays"] or row["times_named"]):
        right.info("The oracle was not asked about this pathway, and no answer named it.")
        return
    with right:
        show("answer_null", "The naming test: how often chance would name it")
    left, right = st.columns(2, gap="large")
    with left:
        show("p_history", "The naming test, round by round")
    with right:
        show("interval_history", "The interval, round by round")
    if (last := explanation.history["round"].iloc[-1]) < run.tally.trials_of(number)[-1]:
        st.caption(f"The naming test and the interval both held at round {last}, and counting stopped there.")
