"""The genes behind a pathway."""

from functools import partial

import pandas as pd
import streamlit as st

from arise_core import plot
from arise_core.dashboard.components import is_narrow
from arise_core.dashboard.results.downloads import tsv_button
from arise_core.dashboard.results.parts import figure, file_stem, gene_table
from arise_core.dashboard.text import is_dark
from arise_core.exports.tables import pathway_genes_tsv
from arise_core.genes.names import gene_names
from arise_core.inputs.options import counted
from arise_core.plot.pathway_genes import with_fold_changes
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.text.findings import has_directions, has_ranking


def render(run: Run, explanation: Explanation) -> None:
    genes, pathway = explanation.genes, explanation.row["pathway"]
    if genes.empty:
        st.info("None of this pathway's genes is known in your background.")
        return
    narrow, dark, ranked = is_narrow(), is_dark(), has_ranking(run)
    is_taken = explanation.checks[2] and len(explanation.taken_by)
    left, right = st.columns([7, 6], gap="large") if ranked or is_taken else (st.container(), st.container())
    with left:
        if is_taken:
            drawn = plot.shared_genes(run, explanation, narrow=narrow, dark=dark)
            figure(run, drawn, "shared_genes", "Which calls take its genes", pathway)
    with right if is_taken else left:
        _ranking(run, explanation)
    with left:
        if len(with_fold_changes(genes)):
            drawn = plot.fold_changes(run, explanation, narrow=narrow, dark=dark)
            figure(run, drawn, "genes", "Fold changes of its strongest genes", pathway)
    with right:
        st.markdown(_origin(run, genes, "unseen gene" if explanation.row["library"] == "themes" else "gene"))
        _table(run, genes, pathway, ranked)


def _ranking(run: Run, explanation: Explanation) -> None:
    pathway, drawn = explanation.row["pathway"], plot.running_sum(run, explanation, dark=is_dark())
    if explanation.running_sum is not None:
        figure(run, drawn, "running_sum", "Where its genes stand in the whole ranking", pathway)
        st.caption("The running sum, as in GSEA. It is a description, not a test.")
    elif has_ranking(run) and explanation.genes["chosen"].any():
        figure(run, drawn, "ranking", "Where its genes stand in your list", pathway)


def _origin(run: Run, genes: pd.DataFrame, kind: str) -> str:
    listed, supplied = genes["chosen"], genes["source"] == "oracle"
    ways = genes.loc[listed, "direction"]
    words = f"Your list has {listed.sum()} of its {counted(len(genes), kind)}"
    if has_directions(run) and listed.any():
        words += f": {(ways == 'up').sum()} up and {(ways == 'down').sum()} down"
    if not supplied.any():
        return f"{words}."
    who = "The language model" if run.study.oracle.is_language_model else "The oracle"
    return (
        f"{words}. {who} supplied {counted(supplied.sum(), 'gene')} that the library lacks, without seeing "
        f"your list. Your list has {(supplied & listed).sum()} of those."
    )


def _table(run: Run, genes: pd.DataFrame, pathway: str, ranked: bool) -> None:
    none_listed = not genes["chosen"].any()
    everything = st.toggle("Include genes outside your list", none_listed, disabled=none_listed)
    shown = genes if everything else genes[genes["chosen"]]
    names = "" if run.study.genes.species == "other" else gene_names(shown["gene"])
    gene_table(run, shown.assign(name=names), ranked=ranked)
    build = partial(pathway_genes_tsv, run, shown)
    tsv_button(f"{counted(len(shown), 'gene')} (TSV)", build, file_stem(run, pathway, "genes"))
