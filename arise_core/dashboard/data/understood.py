"""What the reader made of the input, shown before anything runs."""

import pandas as pd
import streamlit as st

from arise_core.dashboard.components import live_plot, load_scripts
from arise_core.dashboard.data.form import Form
from arise_core.dashboard.data.questions import guess_controls
from arise_core.dashboard.text import is_dark, plain
from arise_core.genes.registry import AS_WRITTEN, HUMAN
from arise_core.inputs import GeneList, Inspection
from arise_core.plot.volcano_plot import has_volcano, volcano

_CHOSEN_COLUMNS = {
    "gene": st.column_config.TextColumn("Gene"),
    "id": st.column_config.TextColumn("Your id"),
    "log2fc": st.column_config.NumberColumn("log₂ fold change", format="%.2f"),
    "p": st.column_config.NumberColumn("p", format="%.2e"),
    "padj": st.column_config.NumberColumn("Adjusted p", format="%.2e"),
}


def show(found: Inspection, form: Form) -> None:
    if (genes := found.genes) is None:
        st.subheader("The first rows")
        _preview(found)
        with st.expander("Columns, groups and species", expanded=bool(found.problem)):
            guess_controls(found, form)
        return

    _figures(genes)
    if genes.exploratory:
        st.warning(
            "Exploratory: these genes were not chosen by significance. Pathways can stand out in such a list "
            "even when nothing changed, so treat the results as leads.",
            icon=":material/warning:",
        )
    figure = volcano(genes, dark=is_dark()) if has_volcano(genes) else None
    plot, chosen, unmapped, rows = st.tabs(["Plot", "Chosen genes", "Left out", "First rows"])
    with plot:
        if figure is None:
            st.markdown(
                f"A plain list has no fold changes to plot. It starts: {plain(', '.join(genes.genes[:30]))}"
            )
        else:
            load_scripts()
            figure.update_layout(uirevision=f"{genes.source} {genes.reading} {genes.up[:1]}")
            live_plot(figure, key="data-volcano", height=380, filename="arise-volcano")
            st.caption(
                f"Chosen: {plain(genes.selection)}. Check that a gene you know is on the side you expect.",
                help="Each dot is a gene; where dots coincide, the strongest is drawn. A diamond is off "
                "the scale: a p-value of 0 or an infinite fold change. Drag to zoom; double-click to undo.",
            )
    table = genes.chosen[list(_CHOSEN_COLUMNS)].dropna(axis="columns", how="all")
    chosen.dataframe(table, hide_index=True, column_config=_CHOSEN_COLUMNS)
    if genes.unmapped:
        unmapped.caption("These ids match no human gene, so they are in neither the list nor the background.")
        unmapped.dataframe(pd.DataFrame({"Your id": genes.unmapped}), hide_index=True)
    else:
        unmapped.markdown("Every id was recognised.")
    with rows:
        _preview(found)

    st.subheader("How it was read")
    facts = [f":gray[{plain(name)}:] {plain(value)}" for name, value in genes.reading.items()]
    half = (len(facts) + 1) // 2
    for column, lines in zip(st.columns(2), (facts[:half], facts[half:]), strict=True):
        column.markdown("  \n".join(lines))
    if genes.notes:
        st.markdown("\n".join(f"- {plain(note)}" for note in genes.notes))
    with st.expander("Change the columns, groups or species", icon=":material/edit:"):
        guess_controls(found, form)


def _figures(genes: GeneList) -> None:
    up, down, chosen = len(genes.up), len(genes.down), len(genes.genes)
    is_ortholog = genes.species not in (HUMAN, AS_WRITTEN)
    ways = f" {up:,} go up and {down:,} go down." if up or down else ""
    figures = [
        ("Chosen genes", f"{chosen:,}", f"The genes to find pathways for.{ways}"),
        (
            "Background",
            f"{len(genes.table):,}",
            "The genes that could have been chosen. Chance is judged on these.",
        ),
        (
            "No human ortholog" if is_ortholog else "Not recognised",
            f"{len(genes.unmapped):,}",
            f"Ids with no matching human gene, from {genes.rows:,} rows.",
        ),
        (
            "Species",
            genes.species.title(),
            "The genes of other species are analysed as their human orthologs.",
        ),
    ]
    for column, (name, value, meaning) in zip(st.columns(len(figures)), figures, strict=True):
        column.metric(name, value, help=meaning)


def _preview(found: Inspection) -> None:
    if not found.preview.empty:
        st.dataframe(found.preview, hide_index=True)
