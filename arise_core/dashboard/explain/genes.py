"""The genes behind a pathway."""

from functools import partial

import pandas as pd
import streamlit as st

from arise_core.dashboard.results.downloads import tsv_button
from arise_core.dashboard.results.parts import P_FORMAT, figure, file_stem, table_height
from arise_core.dashboard.text import is_dark
from arise_core.exports.tables import pathway_genes_tsv
from arise_core.inputs.options import counted
from arise_core.plot import pathway_genes
from arise_core.plot.style import direction_label
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.text.findings import has_directions


def render(run: Run, explanation: Explanation) -> None:
    genes, pathway = explanation.genes, explanation.row["pathway"]
    if genes.empty:
        st.info("None of this pathway's genes is known in your background.")
        return
    st.markdown(_origin(run, genes))
    bars = len(pathway_genes.with_fold_changes(genes))
    ranked = pathway_genes.has_ranking(run)
    left, right = st.columns(2, gap="large") if bars or ranked else (st.container(), st.container())
    with left:
        if bars:
            title = "Fold changes" + (
                f": the strongest {pathway_genes.MOST_BARS}" * (bars > pathway_genes.MOST_BARS)
            )
            figure(run, pathway_genes.fold_changes(run, genes, is_dark()), "genes", title, pathway)
        if ranked:
            figure(
                run, pathway_genes.ranking(run, genes, is_dark()), "ranking", "Place in the ranking", pathway
            )
    with right:
        _table(run, genes, pathway, ranked)


def _origin(run: Run, genes: pd.DataFrame) -> str:
    listed, supplied = genes["chosen"], genes["source"] == "oracle"
    ways = genes.loc[listed, "direction"]
    words = f"Your list has {listed.sum()} of its {counted(len(genes), 'gene')}"
    if has_directions(run) and listed.any():
        words += f": {(ways == 'up').sum()} up and {(ways == 'down').sum()} down"
    if not supplied.any():
        return f"{words}. The whole set comes from the library."
    who = "The language model" if run.study.oracle.is_language_model else "The oracle"
    return (
        f"{words}. {who} supplied {counted(supplied.sum(), 'gene')} that the library lacks, without seeing "
        f"your list. Your list has {(supplied & listed).sum()} of those."
    )


def _table(run: Run, genes: pd.DataFrame, pathway: str, ranked: bool) -> None:
    none_listed = not genes["chosen"].any()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        everything = st.toggle("Include genes outside your list", none_listed, disabled=none_listed)
        shown = genes if everything else genes[genes["chosen"]]
        tsv_button("TSV", partial(pathway_genes_tsv, run, shown), file_stem(run, pathway, "genes"))
    cells = pd.DataFrame(
        {
            "Gene": shown["gene"],
            "Your id": shown["id"],
            "In list": shown["chosen"],
            "Direction": [direction_label(way, run.study.genes.conditions) for way in shown["direction"]],
            "log2 FC": shown["log2fc"],
            "Adjusted p": shown["padj"],
            "Rank": shown["rank"],
            "From": shown["source"],
        }
    )
    useful = {
        "Your id": (shown["id"] != shown["gene"]).any(),
        "In list": everything,
        "Direction": has_directions(run) and shown["log2fc"].isna().any(),
        "log2 FC": shown["log2fc"].notna().any(),
        "Adjusted p": shown["padj"].notna().any(),
        "Rank": ranked,
    }
    number = st.column_config.NumberColumn
    st.dataframe(
        cells.drop(columns=[column for column, kept in useful.items() if not kept]),
        column_config={
            "log2 FC": number(format="%.2f", help="The log2 fold change."),
            "Adjusted p": number(format=P_FORMAT),
            "Rank": number(format="%d", help="Its place among your genes. 1 is the strongest."),
            "From": st.column_config.TextColumn(help="Whether the library or the oracle put it in this set."),
        },
        hide_index=True,
        height=table_height(len(cells)),
        placeholder="–",
    )
