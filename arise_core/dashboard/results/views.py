"""The tabs beside the table. Only the open one is built."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arise_core.dashboard.results import table
from arise_core.dashboard.results.parts import figure
from arise_core.dashboard.text import is_dark, plain
from arise_core.exports.methods import credit_lines, methods_paragraph, run_facts
from arise_core.plot.classical import classical_plot, compared, comparison_summary
from arise_core.plot.dot_plot import dot_plot
from arise_core.plot.gene_map import gene_map
from arise_core.results.run import Run
from arise_core.text import findings, guide

_CLICK = "Click a pathway to see why."
_MOST_DOTS = 200


def dots(run: Run) -> None:
    rows = findings.calls(run)
    if rows.empty:
        drawn = dot_plot(run, findings.nearest_misses(run), is_dark())
        figure(run, drawn, "dots", "The strongest pathways, none of them called")
        st.caption(_CLICK)
        return
    title, controls = _toolbar()
    everything = findings.grouped(findings.significant(run))
    if len(everything) > len(rows) and controls.toggle("Include all significant pathways"):
        rows = everything
    shown = _first(controls, rows, 20, _MOST_DOTS)
    figure(run, dot_plot(run, shown, is_dark()), "dots", "Fold enrichment and q-value", title_in=title)
    st.caption(_CLICK + (" A hollow dot is significant but not called." if rows is everything else ""))


def network(run: Run) -> None:
    from arise_core.plot.call_network import MOST_NODES, call_network

    title, controls = _toolbar()
    shown = _first(controls, findings.calls(run), 50, MOST_NODES)
    figure(run, call_network(run, shown, is_dark()), "network", "Calls that share genes", title_in=title)
    st.caption(f"{_CLICK} Hover over the middle of a line for the shared genes.")


def genes(run: Run) -> None:
    title, controls = _toolbar()
    shown = _first(controls, findings.calls(run), 15, 100)
    most = controls.selectbox(
        "Genes", [25, 50, 75], 1, "Up to {} genes".format, label_visibility="collapsed", width=170
    )
    if not shown["overlap"].any():
        st.info("These pathways have no gene in your list.")
        return
    figure(run, gene_map(run, shown, is_dark(), most), "map", "Genes by pathway", title_in=title)
    st.caption("Each pathway brings its strongest genes. The Excel workbook lists them all.")


def classical(run: Run) -> None:
    st.markdown(comparison_summary(run), help=guide.COLUMNS["q_classical"])
    if (rows := compared(run)).empty:
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        figure(run, classical_plot(run, is_dark()), "classical", "The two tests, pathway by pathway")
    counts = rows["versus_classical"].value_counts()
    with right:
        outcome = st.radio(
            "**What happened to them**",
            sorted(counts.index),
            format_func=lambda words: f"{words} ({counts[words]:,})",
            help="Choose an outcome to list its pathways below.",
        )
    table.show(run, findings.grouped(rows[rows["versus_classical"] == outcome]), "compared")


def methods(run: Run) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Methods**", help="Written from this run's own settings. Copy it into a manuscript.")
        st.container(key="methods").code(methods_paragraph(run), language=None, wrap_lines=True)
    with right:
        st.markdown("**How far to trust this**", help=guide.ORACLE)
        st.markdown(guide.THREE_CHECKS)
        said = [*guide.promises(run), *filter(None, [run.habits.summary])]
        st.markdown("\n".join(f"- {plain(line)}" for line in said))
    with st.expander("Settings and versions"):
        facts = [(group, name, str(v)) for group, own in run_facts(run).items() for name, v in own.items()]
        st.dataframe(pd.DataFrame(facts, columns=["Group", "Setting", "Value"]), hide_index=True)
    st.caption(plain(" ".join(credit_lines(run))))


def _toolbar() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A place for a figure's title, and the row beside it for controls."""
    row = st.container(horizontal=True, vertical_alignment="center")
    return row.container(width="stretch"), row


def _first(controls: DeltaGenerator, rows: pd.DataFrame, usual: int, most: int) -> pd.DataFrame:
    """The first rows, with a choice of how many when there are more than ten."""
    counts = sorted({min(count, len(rows), most) for count in (10, usual, 30, 50, 100, most)})
    if len(counts) == 1:
        return rows
    chosen = controls.selectbox(
        "Pathways",
        counts,
        counts.index(min(usual, len(rows))),
        lambda count: f"First {count} of {len(rows):,}" if count < len(rows) else f"All {count} pathways",
        label_visibility="collapsed",
        width=170,
    )
    return rows.head(chosen)
