"""The Compare page: a comparison if one is open, else the contrasts to set up, else the ways to get some."""

from dataclasses import replace

import streamlit as st

from arise_core.dashboard import compare_inputs, saved_runs, session
from arise_core.dashboard.text import show_error
from arise_core.errors import AriseError


def render() -> None:
    compare_inputs.take_new_files()
    if comparison_id := session.keep_comparison_in_address():
        try:
            with st.spinner("Opening the comparison…"):
                worker = session.workspace().open_comparison(comparison_id)
        except AriseError as error:
            session.select_comparison(None)
            show_error(error)
        else:
            from arise_core.dashboard.compare import outcome

            outcome.render(worker)
            return
    if files := compare_inputs.files():
        from arise_core.dashboard.compare import setup

        setup.render(files)
    else:
        _landing()


def _landing() -> None:
    st.title("Compare contrasts or clusters")
    st.markdown(
        "See which pathways a time course or several treatments share, and which are specific to one. "
        "Or give the clusters of a single-cell study their names."
    )
    left, right = st.columns([3, 2], border=True)
    with left:
        st.subheader("Upload your tables")
        compare_inputs.uploader("One file or several")
        st.caption(
            "One table for each contrast, a workbook with a sheet for each, contrasts side by side or "
            "stacked, a marker table with a cluster column, or one gene list in each column."
        )
    with right:
        st.subheader("Or try it")
        st.markdown(
            "The four examples are unrelated experiments, so most of their pathways differ. "
            "Which do they share?"
        )
        if st.button("Compare the examples", icon=":material/play_arrow:", key="compare.examples"):
            _compare_examples()
    st.subheader("Saved runs")
    saved_runs.render()


def _compare_examples() -> None:
    from arise_core.comparing import start_comparison
    from arise_core.dashboard.data.reading import heavy_work
    from arise_core.inputs import read_genes
    from arise_core.inputs.examples import EXAMPLES

    with st.spinner("Reading the examples…"), heavy_work:
        lists = {e.title.partition(" in ")[0]: read_genes(e.path, conditions=e.conditions) for e in EXAMPLES}
        loop = start_comparison(lists)
    session.begin_comparison(replace(loop.comparison, source="The four examples"))
