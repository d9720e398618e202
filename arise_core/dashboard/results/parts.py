"""What the Results and Explain pages both draw."""

import re
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from arise_core.dashboard import empty_state, session
from arise_core.dashboard.components import live_plot, load_scripts
from arise_core.dashboard.more_rounds import header_with_more_rounds
from arise_core.dashboard.worker import Worker
from arise_core.plot.style import STATUS_COLOURS, STATUS_LABELS
from arise_core.results.run import Run
from arise_core.text.findings import progress_note
from arise_core.text.guide import FIGURES, status_meanings

if TYPE_CHECKING:
    import plotly.graph_objects as go

P_FORMAT = "%.2g"
_STYLE = """<style>
.st-key-methods code { font: inherit; font-size: 0.95rem; }
.st-key-methods pre { font-family: inherit; }
</style>"""
_MOST_ROWS_IN_VIEW = 14
# Streamlit's own, at the theme's font size.
_ROW_PIXELS = 33


def open_run() -> Run:
    """Start a page: the run as it stands now, under its name and its warnings."""
    worker = empty_state.require_run()
    # In this order, so that a run which ends in between is not left showing as unfinished.
    active, run = worker.active, worker.run
    load_scripts()
    st.html(_STYLE)
    header_with_more_rounds(worker, run)
    if not run.finished:
        st.fragment(_unfinished, run_every=1 if active else None)(worker, run, active)
    return run


def _unfinished(worker: Worker, shown: Run, was_active: bool) -> None:
    """The page holds still while it is read, and catches up when the run stops."""
    if was_active and not worker.active:
        st.rerun()
    ahead = len(worker.run.rounds) - len(shown.rounds)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(progress_note(shown), icon=":material/hourglass_top:")
        if was_active and st.button(f"Refresh (+{ahead} rounds)", key="refresh", icon=":material/refresh:"):
            st.rerun()
        if st.button("Go to the run", key="to_run", icon=":material/play_arrow:"):
            session.go("run")


def file_stem(run: Run, *parts: str) -> str:
    source = re.sub(r"(\.[A-Za-z]{2,4}){1,2}$", "", run.study.genes.source)
    words = ["arise", source, run.study.library.key, *parts]
    return "-".join(filter(None, (re.sub(r"[\W_]+", "_", word).strip("_")[:40].lower() for word in words)))


def figure(run: Run, drawn: "go.Figure", key: str, title: str, subject: str = "", title_in: Any = st) -> None:
    """A figure under its title and help. A click on a pathway in it opens that pathway's explanation."""
    title_in.markdown(f"**{title}**", help=FIGURES[key])
    drawn.update_layout(uirevision=f"{subject} {title} {len(run.rounds)}")
    clicked = live_plot(drawn, key=key, height=drawn.layout.height, filename=file_stem(run, subject, key))
    if isinstance(clicked, str) and clicked in run.study.family.index:
        session.go("explain", pathway=clicked)


def status_cells(statuses: pd.Series) -> list[list[str]]:
    return [[STATUS_LABELS[status]] for status in statuses]


def table_height(rows: int) -> int:
    return _ROW_PIXELS * (min(rows, _MOST_ROWS_IN_VIEW) + 1) + 2


def pathway_table(
    run: Run, cells: pd.DataFrame, pathways: list[str], columns: dict[str, Any], key: str
) -> None:
    """A table whose rows are these pathways, each with a button that opens its explanation."""
    shared: dict[str, Any] = {
        "why": st.column_config.ButtonColumn("", width=62, pinned=True, key=f"{key}.why"),
        "Status": st.column_config.MultiselectColumn(
            options=list(STATUS_LABELS.values()),
            color=[STATUS_COLOURS[status] for status in STATUS_LABELS],
            help="\n".join(f"- **{STATUS_LABELS[s]}**: {words}" for s, words in status_meanings(run).items()),
            width=115,
        ),
    }
    st.dataframe(
        cells.assign(why="Why?")[["why", *cells]],
        column_config=shared | columns,
        hide_index=True,
        height=table_height(len(cells)),
        placeholder="–",
        key=key,
    )
    # The click names a row of the table that was on screen, and a live run may have reordered it since.
    on_screen = st.session_state.get(f"{key}.rows", pathways)
    st.session_state[f"{key}.rows"] = pathways
    if (click := st.session_state.get(f"{key}.why")) and click["row"] < len(on_screen):
        session.go("explain", pathway=on_screen[click["row"]])
