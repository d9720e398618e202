"""An open comparison: its progress while it plays, and then what it shows."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.compare import progress, views
from arise_core.dashboard.comparison_worker import ComparisonWorker
from arise_core.dashboard.components import download_button, load_scripts
from arise_core.dashboard.text import plain
from arise_core.inputs.options import counted
from arise_core.results.comparison import Comparison
from arise_core.text import comparison as words

_TAB = "compare.tab"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MOST_WARNINGS = 3


def render(worker: ComparisonWorker) -> None:
    # In this order, so that a comparison which ends in between is not left showing as unfinished.
    active, comparison = worker.active, worker.comparison
    load_scripts()
    name = session.workspace().comparisons.name(worker.id)
    with st.container(horizontal=True, vertical_alignment="center", key="data-heading"):
        st.title(plain(name or comparison.source), width="stretch")
        st.button("New comparison", icon=":material/add:", on_click=session.select_comparison, args=(None,))
        download_box = st.container(width="content")
    recipe = comparison.recipe
    st.caption(
        f":material/view_column: {counted(len(comparison.contrasts), 'contrast')} &emsp; "
        f":material/library_books: {plain(recipe.library.title)} &emsp; "
        f":material/forum: {plain(recipe.oracle.label)}"
        + f" &emsp; :material/toll: {comparison.usage.tokens:,} tokens"
        * (worker.uses_model and not active)
    )
    if active:
        progress.playing(worker)
        return
    if not comparison.finished:
        progress.paused(worker)
    cautions = comparison.warnings[not comparison.finished :]
    box = st.expander(counted(len(cautions), "warning")) if len(cautions) > _MOST_WARNINGS else st.container()
    for caution in cautions:
        box.warning(plain(caution), icon=":material/warning:")
    if not comparison.runs:
        return
    with download_box:
        _downloads(comparison)
    st.markdown(f"#### {plain(words.summary(comparison))}")
    _tabs(views.sections(comparison), worker, comparison)


def _tabs(sections: dict[str, Callable[..., None]], worker: ComparisonWorker, comparison: Comparison) -> None:
    """The tab is remembered, for the way back from Explain."""
    key = f"{_TAB}.{worker.id}"
    last = st.session_state.get(f"{key}.last")
    if key not in st.session_state and last in sections:
        st.session_state[key] = last
    for tab, (title, draw) in zip(
        st.tabs(list(sections), key=key, on_change="rerun"), sections.items(), strict=True
    ):
        if tab.open:
            st.session_state[f"{key}.last"] = title
            with tab:
                draw(worker.id, comparison)


def _downloads(comparison: Comparison) -> None:
    from arise_core.exports import comparison_files as files
    from arise_core.storage.comparisons import dump_comparison

    offers: list[tuple[str, str, Callable[[Comparison], bytes | str], str, str]] = [
        (
            "Report (HTML)",
            "Figures, tables and methods in one file.",
            files.comparison_html,
            "report.html",
            "text/html",
        ),
        (
            "Excel workbook",
            "Verdicts, evidence, overlaps and genes.",
            files.comparison_xlsx,
            "results.xlsx",
            _XLSX,
        ),
        ("Table (TSV)", "Every pathway in every contrast.", files.comparison_tsv, "results.tsv", views.TSV),
        (
            "The comparison",
            "With all its runs, to open here again.",
            dump_comparison,
            "comparison.zip",
            "application/zip",
        ),
    ]
    with st.popover("Download", type="primary", icon=":material/download:"):
        for title, about, build, name, mime in offers:
            with st.container(gap="xxsmall"):
                download_button(
                    title,
                    partial(build, comparison),
                    views.file_name(comparison, name),
                    mime,
                    width="stretch",
                )
                st.caption(about)
