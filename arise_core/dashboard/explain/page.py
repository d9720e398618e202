"""The Explain page: why one pathway has its status."""

import streamlit as st

from arise_core.dashboard.explain import genes, history, overlap, queries, verdict
from arise_core.dashboard.results.parts import open_run
from arise_core.dashboard.text import plain
from arise_core.plot.layout import shorten
from arise_core.plot.style import STATUS_LABELS
from arise_core.results.run import Run

_PATHWAY, _PICKER = "pathway", "explain.picker"
_SECTIONS = {
    "Genes": genes.render,
    "Against chance": history.render,
    "Queries": queries.render,
    "Overlap and robustness": overlap.render,
}


def render() -> None:
    run = open_run()
    if (pathway := _pick(run)) is None:
        return
    explanation = run.explain(pathway)
    verdict.render(run, explanation)
    tabs = st.tabs(list(_SECTIONS), key="explain.tab", on_change="rerun")
    for tab, draw in zip(tabs, _SECTIONS.values(), strict=True):
        if tab.open:
            with tab:
                draw(run, explanation)


def _pick(run: Run) -> str | None:
    """The address says which pathway is shown, so that a link or a reload finds it."""
    results = run.results
    names = dict(zip(results["pathway"], results["name"], strict=True))
    asked = st.query_params.get(_PATHWAY) or next(iter(names))
    pathway = asked if asked in names else _spelled_otherwise(asked, names)
    if pathway is not None and st.query_params.get(_PATHWAY) != pathway:
        st.query_params[_PATHWAY] = pathway
    st.session_state[_PICKER] = pathway
    labels = {
        key: f"{name} · {STATUS_LABELS[status]}"
        for (key, name), status in zip(names.items(), results["status"], strict=True)
    }
    st.selectbox(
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


def _spelled_otherwise(asked: str, names: dict[str, str]) -> str | None:
    wanted = asked.strip().casefold()
    return next((key for key, name in names.items() if wanted in (key.casefold(), name.casefold())), None)


def _follow_picker() -> None:
    if (chosen := st.session_state[_PICKER]) is not None:
        st.query_params[_PATHWAY] = chosen
