"""The searchable table of pathways."""

from functools import partial

import pandas as pd
import streamlit as st

from arise_core.dashboard.results.downloads import tsv_button
from arise_core.dashboard.results.parts import P_FORMAT, file_stem, pathway_table, status_cells
from arise_core.dashboard.text import plain
from arise_core.exports.tables import results_tsv
from arise_core.inputs.options import counted
from arise_core.plot.style import direction_label
from arise_core.results.run import Run
from arise_core.text import findings
from arise_core.text.guide import COLUMNS, ordering

_CALLS, _SIGNIFICANT, _ALL, _MISSES = "Enriched", "All significant", "All tested", "Nearest misses"
# With more covered pathways than this, the first call's own could fill the screen.
_MOST_COVERED_AT_FIRST = 10
_COVERS = "How many other significant pathways are mostly made of this call's genes."


def render(run: Run) -> None:
    views = _views(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input(
            "Search",
            placeholder="Search pathways or genes",
            icon=":material/search:",
            label_visibility="collapsed",
        ).strip()
        view = st.segmented_control(
            "Show",
            list(views),
            default=_first_view(run, views),
            required=True,
            disabled=bool(words),
            label_visibility="collapsed",
        )
    rows = findings.grouped(search(run, words) if words else views[view])
    if rows.empty:
        st.info(f"No tested pathway has “{plain(words)}” in its name, or among its genes in your list.")
        return
    show(run, rows, "pathways")
    note = f"{len(rows):,} of {counted(len(run.results), 'pathway')}."
    if words or view != _MISSES:
        note += f" {ordering(run)}"
    if findings.has_directions(run):
        note += " Fold and q-value are for the direction shown."
    if rows["nested"].any():
        note += " ↳ marks a covered pathway: significant too, and mostly the genes of the call above it."
    elif view == _CALLS and not words and (run.results["status"] == "covered").any():
        note += f" “{_SIGNIFICANT}” shows the pathways that each call covers."
    if view == _MISSES and not words:
        note += " None of them is significant, and a random list has nearest misses too."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(note, width="stretch")
        tsv_button("These rows (TSV)", partial(results_tsv, run, rows), file_stem(run, "rows"))


def _views(run: Run) -> dict[str, pd.DataFrame]:
    views = {_CALLS: findings.calls(run), _SIGNIFICANT: findings.significant(run)}
    if views[_SIGNIFICANT].empty:
        views = {_MISSES: findings.nearest_misses(run)}
    return {name: rows for name, rows in views.items() if len(rows)} | {_ALL: run.results}


def _first_view(run: Run, views: dict[str, pd.DataFrame]) -> str:
    few_covered = (run.results["status"] == "covered").sum() <= _MOST_COVERED_AT_FIRST
    return _SIGNIFICANT if _SIGNIFICANT in views and few_covered else next(iter(views))


def search(run: Run, text: str) -> pd.DataFrame:
    """The pathways that match every word: in their name or id, or as one of their genes in the list."""
    rows, chosen = run.results, run.study.genes.chosen
    for word in text.casefold().replace(",", " ").split():
        meant = (chosen["gene"].str.casefold() == word) | (chosen["id"].astype(str).str.casefold() == word)
        genes = set(chosen.loc[meant, "gene"])
        found = [
            word in f"{name} {pathway}".casefold() or not genes.isdisjoint(own)
            for name, pathway, own in zip(rows["name"], rows["pathway"], rows["genes"], strict=True)
        ]
        rows = rows.loc[found]
    return rows


def show(run: Run, rows: pd.DataFrame, key: str) -> None:
    """`rows` are from `findings.grouped`."""
    number, text = st.column_config.NumberColumn, st.column_config.TextColumn
    covers = rows["pathway"].map(run.results["covered_by"].value_counts())
    cells = pd.DataFrame(
        {
            "Pathway": rows["name"].mask(rows["nested"], "\u2003↳ " + rows["name"]),
            "Status": status_cells(rows["status"]),
            "Covers": covers,
            "Direction": [direction_label(way, run.study.genes.conditions) for way in rows["direction"]],
            "Genes": rows["overlap"],
            "of": rows["set_size"],
            "Fold": rows["fold_enrichment"],
            "q-value": rows["q_list"],
            "Classical q": rows["q_classical"],
            "Beside the classical test": rows["versus_classical"],
        }
    )
    columns = {
        "Pathway": text(width=_name_width(cells["Pathway"])),
        "Covers": number(help=_COVERS, format="%d", width=65) if covers.notna().any() else None,
        "Direction": text(help=COLUMNS["direction"]) if findings.has_directions(run) else None,
        "Genes": number(help=COLUMNS["overlap"], width=60),
        "of": number(help=COLUMNS["set_size"], width=50),
        "Fold": number(help=f"Fold enrichment. {COLUMNS['fold_enrichment']}", format="%.1f", width=55),
        "q-value": number(help=COLUMNS["q_list"], format=P_FORMAT, width=90),
        "Classical q": number(help=COLUMNS["q_classical"], format=P_FORMAT, width=90),
        "Beside the classical test": text(help=COLUMNS["versus_classical"], width=350),
    }
    pathway_table(run, cells, rows["pathway"].tolist(), columns, key)


def _name_width(names: pd.Series) -> int:
    """Pixels for nine names in ten: Reactome's are twice as long as Hallmark's."""
    return int(min(max(7 * names.str.len().quantile(0.9), 240), 400))
