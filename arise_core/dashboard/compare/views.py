"""The tabs of a comparison."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.components import download_button, is_narrow, live_plot
from arise_core.dashboard.text import is_dark, plain, show_error
from arise_core.errors import AriseError
from arise_core.exports.comparison_files import genes_table, table_tsv
from arise_core.plot import comparison_plots as plots
from arise_core.results.comparison import Comparison
from arise_core.stats.p_text import format_p
from arise_core.storage.comparison_store import run_id_of
from arise_core.text import comparison as words

TSV = "text/tab-separated-values"
_FIGURES = {"Dots": plots.comparison_dot, "Heat map": plots.comparison_heatmap}
_VERDICT_HELP = "\n".join(
    f"- **{verdict.title()}**: {meaning}" for verdict, meaning in words.VERDICTS.items()
)
_USUAL_ROWS, _MOST_ROWS_DRAWN = 40, 300
_MOST_ROWS_IN_VIEW = 20


def sections(comparison: Comparison) -> dict[str, Callable[[str, Comparison], None]]:
    found: dict[str, Callable[[str, Comparison], None]] = {}
    if comparison.names_cell_types:
        found["Cell types"] = _cell_types
    found["Side by side"] = _grid
    if len(comparison.runs) > 1:
        found |= {"Shared and specific": _verdicts, "List overlap": _overlap}
    return found | {"Regulators": _regulators, "Contrasts": _contrasts}


def file_name(comparison: Comparison, ending: str) -> str:
    source = re.sub(r"(\.[A-Za-z]{2,4}){1,2}\b", "", comparison.source)
    stem = re.sub(r"[\W_]+", "_", source).strip("_")[:40].lower()
    return f"arise-{stem}-{ending}"


def _cell_types(comparison_id: str, comparison: Comparison) -> None:
    names = comparison.cell_types
    about, download = st.columns([5, 1], vertical_alignment="center")
    about.caption(words.CELL_NAMES)
    with download:
        _tsv_button("Cluster names (TSV)", comparison, names, "cell_types.tsv", type="secondary")
    table = pd.DataFrame(
        {
            "Cluster": names["cluster"],
            "Cell type": [
                f"Unclear{f' ({row.best_match}?)' * bool(row.best_match)}" if row.note else row.cell_type
                for row in names.itertuples()
            ],
            "Lineage": names["lineage"],
            "q": names["q"].map(format_p),
            "Strongest markers": [", ".join(genes[:6]) for genes in names["markers"]],
            "Runner-up": names["runner_up"],
            "Its q": names["runner_up_q"].map(format_p),
            "Its markers": [", ".join(genes[:4]) for genes in names["runner_up_markers"]],
            "Ontology": names["url"].where(names["url"] != ""),
        }
    )
    link = st.column_config.LinkColumn(display_text=r"(CL_\d+)$")
    if (row := _table(table, "Why?", "compare.names", {"Ontology": link})) is not None:
        _open(comparison_id, comparison, names["cluster"].iloc[row], names["ontology_id"].iloc[row])
    unclear = names[names["note"] != ""].itertuples()
    st.markdown("\n".join(f"- **{plain(row.cluster)}** is unclear. {plain(row.note)}" for row in unclear))


def _grid(comparison_id: str, whole: Comparison) -> None:
    remembered: Callable[[str], dict[str, Any]] = partial(_remembered, comparison_id)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Figure", list(_FIGURES), default="Dots", required=True, **remembered("figure")
        )
        verdict_box, depth_box = st.container(width="content"), st.container(width="content")
        comparison = _some_contrasts(comparison_id, whole)
    with st.spinner("Comparing the contrasts…"):
        rows = comparison.pathways
    if rows.empty:
        st.info(
            "No pathway is called in these contrasts. Open one under Contrasts to see its nearest misses."
        )
        return
    counts, deepest = rows["verdict"].value_counts(), int(rows["place"].max())
    verdicts = [verdict for verdict in words.VERDICTS if verdict in counts]
    if len(verdicts) > 1 and (
        wanted := verdict_box.pills(
            "Only",
            verdicts,
            selection_mode="multi",
            format_func=lambda verdict: f"{verdict.title()} ({counts[verdict]})",
            help=_VERDICT_HELP,
            **remembered("verdicts"),
        )
    ):
        rows = rows[rows["verdict"].isin(wanted)]
    # As deep as can be shown whole.
    left_out = rows["place"].drop(plots.leading_rows(comparison, _USUAL_ROWS, rows).index)
    shown = rows
    if len(left_out):
        usual = max(int(left_out.min()) - 1, 1)
        key = remembered(f"depth.{deepest}.{usual}")
        depth = depth_box.number_input("Calls of each contrast", 1, deepest, usual, width=170, **key)
        shown = rows[rows["place"] <= depth].head(_MOST_ROWS_DRAWN)
    some = f" Showing {len(shown)} of {len(rows)} rows." * (len(shown) < len(rows))
    st.caption(f"{words.GRID} Click a cell to see why.{some}")
    figure = _FIGURES[kind or "Dots"](comparison, shown, narrow=is_narrow(), dark=is_dark())
    if isinstance(link := _draw(figure, comparison, "pathways"), str):
        _open(comparison_id, whole, *plots.linked_cell(comparison, link))


def _verdicts(comparison_id: str, whole: Comparison) -> None:
    st.markdown(_VERDICT_HELP)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        comparison = _some_contrasts(comparison_id, whole)
        rows = comparison.pathways
        _tsv_button("These rows (TSV)", comparison, rows, "pathways.tsv")
    rows = rows.sort_values("verdict", key=lambda found: found.map(list(words.VERDICTS).index), kind="stable")
    table = words.verdict_table(comparison, rows)
    helps = words.CONTRAST_COLUMNS | {"q of difference": "q_difference"}
    config = {title: st.column_config.TextColumn(help=words.COLUMNS[key]) for title, key in helps.items()}
    if (row := _table(table, "Genes", "compare.verdicts", config)) is not None:
        _open(comparison_id, whole, rows["strongest_in"].iloc[row], rows["pathway"].iloc[row])
    st.caption(words.DIFFERENCE_TEST)


def _overlap(comparison_id: str, whole: Comparison) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        comparison = _some_contrasts(comparison_id, whole)
        pairs, genes = comparison.overlaps, comparison.genes
        _tsv_button("Pairs (TSV)", comparison, pairs, "overlaps.tsv")
        _tsv_button("Genes by contrast (TSV)", comparison, genes_table(comparison), "genes.tsv")
    st.caption(f"{words.overlap_summary(genes)} {words.OVERLAP}")
    _draw(plots.list_overlap(comparison, narrow=is_narrow(), dark=is_dark()), comparison, "overlap")
    count = partial(st.column_config.NumberColumn, format="localized")
    columns: dict[str, Any] = {
        "first": "First",
        "second": "Second",
        "shared": count("Shared genes"),
        "expected": st.column_config.NumberColumn("By chance", format="%.1f", help=words.COLUMNS["expected"]),
        "same_sign": count("Same way"),
        "opposite_sign": count("Opposite ways"),
        "sign_agreement": st.column_config.ProgressColumn(
            "Agreement in sign", min_value=0, max_value=1, step=0.01, format="percent"
        ),
    }
    ordered = pairs.sort_values("jaccard", ascending=False, kind="stable")[list(columns)]
    st.dataframe(ordered, column_config=columns, hide_index=True, placeholder="–")


def _regulators(comparison_id: str, comparison: Comparison) -> None:
    from arise_core.dashboard.regulators import render_comparison

    keep = session.workspace().open_comparison(comparison_id).set_regulators
    render_comparison(comparison, keep, file_name(comparison, "comparison"))


def _contrasts(comparison_id: str, comparison: Comparison) -> None:
    st.caption("Each contrast is an ordinary run, with its own Run, Results and Explain pages.")
    found = words.contrast_table(comparison)
    table = found[["contrast", "genes", "up", "down", "background"]].rename(columns=str.title)
    counts = dict.fromkeys(table.columns[1:], st.column_config.NumberColumn(format="localized", width=90))
    table["Calls"] = [row.note or "; ".join(row.calls) or "None" for row in found.itertuples()]
    if (
        row := _table(
            table, "Open", "compare.contrasts", counts | {"Calls": st.column_config.TextColumn(width="large")}
        )
    ) is not None:
        _open(comparison_id, comparison, found["contrast"].iloc[row])
    _renaming(comparison_id, found["contrast"].tolist())
    st.markdown("**Methods**")
    st.markdown(plain(words.methods_paragraph(comparison)))


def _renaming(comparison_id: str, names: list[str]) -> None:
    with st.expander("Rename the contrasts", icon=":material/edit:"), st.form("compare.rename", border=False):
        edited = st.data_editor(
            pd.DataFrame({"Name": names, "New name": ""}),
            column_config={"New name": st.column_config.TextColumn(max_chars=80)},
            disabled=["Name"],
            hide_index=True,
            key=f"compare.rename.{hash(tuple(names))}",
        )
        if st.form_submit_button("Save the names"):
            changes = {old: new for old, new in edited.fillna("").to_numpy() if new.strip()}
            try:
                session.workspace().open_comparison(comparison_id).rename(changes)
            except AriseError as error:
                show_error(error)
            else:
                st.rerun()


def _remembered(comparison_id: str, name: str) -> dict[str, Any]:
    return {"key": f"compare.{comparison_id}.{name}", "persist_state": "session"}


def _some_contrasts(comparison_id: str, comparison: Comparison) -> Comparison:
    if len(comparison.runs) <= 2:
        return comparison
    names = st.multiselect(
        "Contrasts",
        list(comparison.runs),
        placeholder="All",
        help="Choose some, in the order that you want. Shared and specific are then judged among those.",
        **_remembered(comparison_id, "contrasts"),
    )
    return _arranged(comparison, tuple(names)) if names else comparison


@lru_cache(maxsize=2)
def _arranged(comparison: Comparison, names: tuple[str, ...]) -> Comparison:
    return comparison.only(names)


def _draw(figure: go.Figure, comparison: Comparison, name: str) -> Any:
    height = int(figure.layout.height)
    return live_plot(figure, key=f"compare-{name}", height=height, filename=file_name(comparison, name))


def _table(table: pd.DataFrame, action: str, key: str, config: dict[str, Any]) -> int | None:
    """A table with a button in each row. Gives the position of the row whose button was just pressed."""
    button = st.column_config.ButtonColumn("", width=62, pinned=True, key=f"{key}.click")
    st.dataframe(
        table.assign(action=action)[["action", *table]],
        column_config=config | {"action": button},
        hide_index=True,
        height="content" if len(table) <= _MOST_ROWS_IN_VIEW else 35 * _MOST_ROWS_IN_VIEW,
        placeholder="–",
        key=key,
    )
    click = st.session_state.get(f"{key}.click")
    return click["row"] if click and click["row"] < len(table) else None


def _tsv_button(
    title: str, comparison: Comparison, table: pd.DataFrame, name: str, type: str = "tertiary"
) -> None:
    build = partial(table_tsv, table)
    download_button(title, build, file_name(comparison, name), TSV, type=type, icon=":material/download:")


def _open(comparison_id: str, comparison: Comparison, name: str, pathway: str = "") -> None:
    number, contrast = next((n, each) for n, each in enumerate(comparison.contrasts) if each.name == name)
    if contrast.run is None:
        st.info(plain(f"{name} has no run. {contrast.problem or 'Resume the comparison to start it.'}"))
        return
    session.select(run_id_of(comparison_id, number))
    if pathway in contrast.run.study.family.index:
        session.go("explain", pathway=pathway)
    session.go("results")
