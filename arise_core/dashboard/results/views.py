"""The tabs of figures and methods."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arise_core import plot
from arise_core.dashboard.components import is_narrow
from arise_core.dashboard.results import table
from arise_core.dashboard.results.parts import copyable, figure, file_stem, run_key
from arise_core.dashboard.text import is_dark, plain
from arise_core.dashboard.worker import Worker
from arise_core.exports.methods import credit_lines, methods_paragraph, run_facts
from arise_core.exports.panels import Order
from arise_core.results.run import Run
from arise_core.text import findings, guide
from arise_core.text.classical import compared, comparison_summary

_CLICK = "Click a pathway to see why."
_MOST_DOTS = 200


def dots(run: Run) -> None:
    if (called := findings.calls(run)).empty:
        drawn = plot.dot(run, narrow=is_narrow(), dark=is_dark())
        figure(run, drawn, "dots", "The strongest pathways, none of them called")
        st.caption(_CLICK)
        return
    title, controls = _toolbar()
    others, note = findings.significant(run).drop(called.index)["pathway"].tolist(), _CLICK
    include = bool(others) and controls.toggle(
        "Include all significant pathways", key=run_key("dots.all"), persist_state="session"
    )
    shown = _first(controls, called, 20, _MOST_DOTS)
    if include:
        shown += others[:_MOST_DOTS]
        note += " The hollow dots below the calls are significant but not called."
        note += f" These are the first {_MOST_DOTS} of {len(others):,}." * (len(others) > _MOST_DOTS)
    st.caption(note)
    drawn = plot.dot(run, shown, narrow=is_narrow(), dark=is_dark())
    figure(run, drawn, "dots", "Fold enrichment and q-value", title_in=title)


def network(run: Run) -> None:
    from arise_core.plot.call_network import MOST_NODES

    title, controls = _toolbar()
    shown = _first(controls, findings.calls(run), 50, MOST_NODES)
    drawn = plot.network(run, shown, narrow=is_narrow(), dark=is_dark())
    figure(run, drawn, "network", "Calls that share genes", title_in=title)
    st.caption(f"{_CLICK} Hover over the middle of a line for the shared genes.")


def genes(run: Run) -> None:
    title, controls = _toolbar()
    shown, most = _first(controls, findings.calls(run), 15, 100), 50
    if not is_narrow():
        most = controls.selectbox(
            "Genes", [25, 50, 75], 1, "Up to {} genes".format, label_visibility="collapsed", width=170
        )
    drawn = plot.gene_map(run, shown, most_genes=most, narrow=is_narrow(), dark=is_dark())
    figure(run, drawn, "map", "Genes by pathway", title_in=title)
    st.caption("Each pathway brings its strongest genes. The Excel workbook lists them all.")


def classical(run: Run) -> None:
    st.markdown(plain(comparison_summary(run)), help=guide.COLUMNS["q_classical"])
    if (rows := compared(run)).empty:
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        figure(run, plot.classical(run, dark=is_dark()), "classical", "The two tests, pathway by pathway")
    counts = rows["versus_classical"].value_counts()
    with right:
        outcome = st.radio(
            "**What happened to them**",
            counts.index.tolist(),
            format_func=lambda words: f"{words} ({counts[words]:,})",
            help="Choose an outcome to list its pathways below.",
            key=run_key("outcome"),
            persist_state="session",
        )
    rows = rows[rows["versus_classical"] == outcome].sort_values("p_classical", kind="stable")
    table.show(run, rows, "compared", Order("q_classical"))


def regulators(worker: Worker, run: Run) -> None:
    from arise_core.dashboard import regulators

    regulators.render(run, worker.set_regulators, file_stem(run))


def methods(run: Run) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Methods**", help="Written from this run's own settings. Copy it into a manuscript.")
        copyable(methods_paragraph(run), "methods")
    with right:
        st.markdown("**How far to trust this**", help=guide.ORACLE)
        st.markdown(guide.HOW_CALLS_ARE_MADE)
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


def _first(controls: DeltaGenerator, rows: pd.DataFrame, usual: int, most: int) -> list[str]:
    """The first pathways, with a choice of how many when there are more than ten."""
    counts = sorted({min(count, len(rows), most) for count in (10, usual, 30, 50, 100, most)})
    if len(counts) == 1:
        return rows["pathway"].tolist()
    chosen = controls.selectbox(
        "Pathways",
        counts,
        counts.index(min(usual, len(rows))),
        lambda count: f"First {count} of {len(rows):,}" if count < len(rows) else f"All {count} calls",
        label_visibility="collapsed",
        width=170,
    )
    return rows["pathway"].head(chosen).tolist()
