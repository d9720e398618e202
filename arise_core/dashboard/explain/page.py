"""The Explain page: why one pathway has its status."""

from functools import partial

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.explain import genes, history, overlap, queries, verdict
from arise_core.dashboard.results.parts import lasting_tabs, open_run
from arise_core.dashboard.text import plain
from arise_core.dashboard.themes.findings import theme_explanation
from arise_core.results.run import Run
from arise_core.text.findings import all_rows
from arise_core.text.labels import STATUS_LABELS, accession, shorten

_PATHWAY, _PICKER = "pathway", "explain.picker"
_SECTIONS = {
    "Genes": genes.render,
    "Against chance": history.render,
    "Queries": queries.render,
    "Overlap and robustness": overlap.render,
}


def render() -> None:
    if (opened := open_run()) is None:
        return
    _, run = opened
    if all_rows(run).empty:
        st.info("This run has no pathway or theme to explain" + ("." if run.finished else " yet."))
        return
    if (pathway := _pick(run)) is None:
        return
    explanation = run.explain(pathway)
    verdict.render(run, explanation)
    theme_explanation(run, pathway)
    lasting_tabs("explain.tab", {title: partial(draw, run, explanation) for title, draw in _SECTIONS.items()})


def _pick(run: Run) -> str | None:
    """The address says which pathway is shown, so that a link or a reload finds it."""
    results = all_rows(run)
    names = dict(zip(results["pathway"], results["name"], strict=True))
    asked = st.query_params.get(_PATHWAY) or next(iter(names))
    pathway = asked if asked in names else _spelled_otherwise(run, asked)
    if pathway is not None and st.query_params.get(_PATHWAY) != pathway:
        st.query_params[_PATHWAY] = pathway
    st.session_state[_PICKER] = pathway
    labels = {
        key: f"{name} · {STATUS_LABELS[status]}"
        for (key, name), status in zip(names.items(), results["status"], strict=True)
    }
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button("Results", icon=":material/arrow_back:", help="Back to the results, as you left them."):
        session.go("results")
    row.selectbox(
        "Pathway",
        list(names),
        index=None,
        format_func=labels.__getitem__,
        key=_PICKER,
        on_change=_follow_picker,
        placeholder="Choose a pathway, or type part of its name",
        icon=":material/search:",
        required=True,
        filter_mode="contains",
        label_visibility="collapsed",
    )
    if pathway is None:
        settings = run.study.settings
        st.info(
            f"“{plain(shorten(asked, 120))}” was not tested in this run. A pathway is tested when it is in "
            f"{plain(run.study.library.title)} and has {settings.min_set_size} to {settings.max_set_size} "
            "genes in your background. Choose one above.",
            icon=":material/search_off:",
        )
    return pathway


def _spelled_otherwise(run: Run, asked: str) -> str | None:
    for key, name, url in all_rows(run)[["pathway", "name", "url"]].to_numpy():
        if asked.strip().casefold() in (key.casefold(), name.casefold(), accession(url).casefold() or None):
            return key
    return None


def _follow_picker() -> None:
    if (chosen := st.session_state[_PICKER]) is not None:
        st.query_params[_PATHWAY] = chosen
