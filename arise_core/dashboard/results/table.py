"""The searchable table of pathways. It is sorted and searched here, so that a download equals the screen."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from arise_core.dashboard.results.downloads import tsv_button
from arise_core.dashboard.results.parts import file_stem, panel, run_key
from arise_core.dashboard.text import plain
from arise_core.exports.panels import SORT_LINK, Order, Panels, usual_order
from arise_core.exports.tables import results_tsv
from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.text import classical, findings
from arise_core.text.guide import ordering
from arise_core.text.labels import STATUS_LABELS, accession

_PER_PAGE = 50
_LARGEST_FIRST = ("rank_score", "side_overlap", "side_expected", "fold_enrichment", "enrichment_score")
_GO_ID = re.compile(r"\bgo[:_ ]?(\d{7})\b")


def render(run: Run) -> None:
    views = _views(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input(
            "Search",
            placeholder="Search pathways, genes or ids such as GO:0007059",
            icon=":material/search:",
            label_visibility="collapsed",
            live=True,
            key=run_key("search"),
            persist_state="session",
        ).strip()
        view = st.segmented_control(
            "Show",
            list(views),
            default="Significant" if "Significant" in views else "All tested",
            format_func=lambda name: f"{name} ({len(views[name]):,})",
            required=True,
            disabled=bool(words),
            label_visibility="collapsed",
            key=run_key("view"),
            persist_state="session",
        )
    rows = search(run, words) if words else views.get(view, findings.results(run))
    if rows.empty:
        settings = run.study.settings
        st.info(
            f"No tested pathway has “{plain(words)}” in its name or id, or among its genes in your list. A "
            f"pathway needs {settings.min_set_size} to {settings.max_set_size} measured genes to be tested."
        )
        return
    by_classical = view == "Classical test only" and not words
    show(run, rows, "pathways", Order("q_classical") if by_classical else None)


def _views(run: Run) -> dict[str, pd.DataFrame]:
    views = {
        "Calls": findings.calls(run),
        "Significant": findings.significant(run),
        "Classical test only": classical.classical_only(run),
        "All tested": findings.results(run),
    }
    return {name: rows for name, rows in views.items() if len(rows)}


def search(run: Run, text: str) -> pd.DataFrame:
    """The pathways that match every word: in their name, id or accession, or as one of their list genes."""
    rows, chosen = findings.results(run), run.study.genes.chosen
    for word in _GO_ID.sub(r"go:\1", text.casefold()).replace(",", " ").split():
        meant = (chosen["gene"].str.casefold() == word) | (chosen["id"].astype(str).str.casefold() == word)
        genes = set(chosen.loc[meant, "gene"])
        found = [
            word in f"{name} {pathway}".casefold()
            or word in (accession(url).casefold(), accession(url).partition(":")[2])
            or not genes.isdisjoint(own)
            for name, pathway, url, own in rows[["name", "pathway", "url", "genes"]].to_numpy().tolist()
        ]
        rows = rows.loc[found]
    return rows


def show(run: Run, rows: pd.DataFrame, key: str, given_order: Order | None = None) -> None:
    """`rows` are in `given_order`, or else in that of the results, until a column's head is clicked."""
    chosen = st.session_state.get(run_key(f"{key}.order"))
    order = chosen or given_order or usual_order(run)
    if chosen:
        rows = rows.sort_values(order.column, ascending=order.ascending, kind="stable", key=_sort_key)
    identity = run_key(f"{key}.{hash(tuple(rows['pathway']))}")
    pages = -(-len(rows) // _PER_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        note = "" if chosen or given_order else ordering(run)
        st.caption(f"{note} Click a name to see why, or a column's head to sort.", width="stretch")
        page = 1
        if pages > 1:
            page = st.pagination(pages, max_visible_pages=5, key=identity, persist_state="session")
        title = f"These {len(rows):,} rows (TSV)" if len(rows) > 1 else "This row (TSV)"
        tsv_button(title, partial(results_tsv, run, rows), file_stem(run, "rows"), key=f"{identity}.tsv")
    shown = rows.iloc[(page - 1) * _PER_PAGE : page * _PER_PAGE]
    clicked = panel(Panels(run, links=True).table(shown, order), key)
    if pages > 1:
        first = (page - 1) * _PER_PAGE + 1
        st.caption(f"{first:,} to {first + len(shown) - 1:,} of {counted(len(rows), 'pathway')}.")
    if clicked.startswith(SORT_LINK) and (column := clicked.removeprefix(SORT_LINK)) in rows:
        ascending = not order.ascending if chosen and column == order.column else column not in _LARGEST_FIRST
        st.session_state[run_key(f"{key}.order")] = Order(column, ascending)
        st.rerun()


def _sort_key(column: pd.Series) -> pd.Series:
    if column.name == "status":
        return column.map(list(STATUS_LABELS).index)
    return column.str.casefold() if column.name == "name" else column
