"""What the Results and Explain pages both draw."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from arise_core.dashboard import empty_state, session
from arise_core.dashboard.components import is_narrow, live_board, live_plot, load_scripts
from arise_core.dashboard.more_rounds import header_with_more_rounds
from arise_core.dashboard.text import show_error
from arise_core.dashboard.worker import Worker
from arise_core.exports.panels import PATHWAY_LINK, panel_style
from arise_core.results.run import Run
from arise_core.text.findings import has_directions, progress_note
from arise_core.text.guide import FIGURES
from arise_core.text.labels import direction_label

if TYPE_CHECKING:
    import plotly.graph_objects as go

_STYLE = """<style>
[class*="st-key-copyable"] code { font: inherit; font-size: 14px; line-height: 1.45; }
[class*="st-key-copyable"] pre { font-family: inherit; padding: 10px 14px; }
[class*="st-key-copyable"] [data-testid="stCode"] > div:has(button) {
  visibility: visible; opacity: 1; top: -40px; padding-right: 0;
}
[class*="st-key-heading"] button { min-height: 0; }
</style>"""
_FRAME = Markup('<div data-panel="all"></div>')
_MOST_ROWS_IN_VIEW = 14
# Streamlit's own, at the theme's font size.
_ROW_PIXELS = 33


def open_run() -> tuple[Worker, Run] | None:
    """Start a page: the run as it stands now, under its name and its warnings."""
    if (worker := empty_state.run_or_offer()) is None:
        return None
    # In this order, so that a run which ends in between is not left showing as unfinished.
    active, run = worker.active, worker.run
    load_scripts()
    st.html(_STYLE + str(panel_style()))
    header_with_more_rounds(worker, run)
    if not run.finished:
        if worker.message:
            show_error(worker.message)
        st.fragment(_unfinished, run_every=1 if active else None)(worker, run, active)
    return worker, run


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


def run_key(name: str) -> str:
    """For what the user sets on one run's page, and would not expect on another's."""
    return f"{name}.{session.keep_run_in_address()}"


def lasting_tabs(key: str, sections: dict[str, Callable[[], None]]) -> None:
    """Only the open tab is built. It is still the open one after a visit to another page."""
    kept = run_key(f"{key}.kept")
    wanted = st.session_state.get(key, st.session_state.get(kept))
    st.session_state[key] = st.session_state[kept] = wanted if wanted in sections else next(iter(sections))
    for tab, draw in zip(st.tabs(list(sections), key=key, on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def open_tab(key: str, title: str) -> None:
    st.session_state[key] = title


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


def panel(markup: Markup, key: str) -> str:
    """HTML in which a click on a pathway opens its explanation. Gives any other link just clicked, or ""."""
    clicked = str(live_board(_FRAME, {"all": markup}, {}, key=f"panel-{key}") or "")
    if clicked.startswith(PATHWAY_LINK):
        session.go("explain", pathway=clicked.removeprefix(PATHWAY_LINK))
    return clicked


def copyable(text: str, key: str) -> None:
    st.container(key=f"copyable-{key}").code(text, language=None, wrap_lines=True)


def gene_table(run: Run, genes: pd.DataFrame, *, ranked: bool) -> None:
    """`genes` have the gene table's columns and `name`. Columns that would say nothing are left out."""
    ways = [direction_label(way, run.study.genes.conditions) for way in genes["direction"]]
    cells: dict[str, Any] = {
        "Gene": genes["gene"],
        "Name": genes["name"] if (genes["name"] != "").any() else None,
        "In list": genes["chosen"] if "chosen" in genes and not genes["chosen"].all() else None,
        "Direction": ways if has_directions(run) and genes["log2fc"].isna().any() else None,
        "log2 FC": genes["log2fc"] if genes["log2fc"].notna().any() else None,
        "Adjusted p": genes["padj"] if genes["padj"].notna().any() else None,
        "Rank": genes["rank"] if ranked else None,
        "Your id": genes["id"] if (genes["id"] != genes["gene"]).any() else None,
        "From": genes["source"] if "source" in genes and (genes["source"] == "oracle").any() else None,
    }
    number = st.column_config.NumberColumn
    st.dataframe(
        pd.DataFrame({title: cell for title, cell in cells.items() if cell is not None}),
        column_config={
            "Name": st.column_config.TextColumn(width=130 if is_narrow() else None),
            "log2 FC": number(format="%+.2f", help="The log2 fold change."),
            "Adjusted p": number(format="%.1e"),
            "Rank": number(format="%d", help="Its place among your genes. 1 is the strongest."),
            "From": st.column_config.TextColumn(help="Whether the library or the oracle put it in this set."),
        },
        hide_index=True,
        height=_ROW_PIXELS * (min(len(genes), _MOST_ROWS_IN_VIEW) + 1) + 2,
        placeholder="–",
    )
