"""The genes of the list that no call holds."""

from functools import partial

import pandas as pd
import streamlit as st

from arise_core.dashboard.results.downloads import tsv_button
from arise_core.dashboard.results.parts import file_stem, gene_table
from arise_core.exports.tables import unexplained_genes, unexplained_tsv
from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.text import findings, guide


def render(run: Run) -> None:
    genes = unexplained_genes(run)
    if genes.empty:
        st.info("Every gene of your list is in a call.")
        return
    st.markdown(
        f"**Unexplained{' so far' * (not run.finished)}: {len(genes):,} of your "
        f"{counted(run.explained.of, 'gene')}.** A gene may matter though no called pathway lists it.",
        help=guide.EXPLAINED,
    )
    words = st.text_input(
        "Search",
        placeholder="Search symbols, names or your ids",
        icon=":material/search:",
        label_visibility="collapsed",
        live=True,
        width=360,
    )
    shown = _matching(genes, words)
    if shown.empty:
        st.info("No unexplained gene matches.")
        return
    gene_table(run, shown.rename(columns={"input_id": "id"}), ranked=findings.has_ranking(run))
    build = partial(unexplained_tsv, run, shown)
    tsv_button(f"{counted(len(shown), 'gene')} (TSV)", build, file_stem(run, "unexplained"))


def _matching(genes: pd.DataFrame, words: str) -> pd.DataFrame:
    texts = [" ".join(map(str, row)).casefold() for row in genes[["gene", "name", "input_id"]].to_numpy()]
    return genes.loc[[all(word in text for word in words.casefold().split()) for text in texts]]
