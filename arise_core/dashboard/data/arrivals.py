"""Each file that is dropped on the main uploader goes to its place."""

import streamlit as st

from arise_core.dashboard import saved_runs
from arise_core.dashboard.compare_inputs import compare_files
from arise_core.dashboard.data.form import open_source
from arise_core.dashboard.data.library_panel import use_own_sets
from arise_core.dashboard.data.reading import heavy_work
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError
from arise_core.inputs import Upload
from arise_core.inputs.files.kinds import Kind, kind_of


def sort_files(files: list[Upload]) -> dict[Kind, list[Upload]]:
    by_kind: dict[Kind, list[Upload]] = {}
    with st.spinner("Reading…"), heavy_work:
        for file in files:
            by_kind.setdefault(kind_of(file), []).append(file)
    return by_kind


def send_on(by_kind: dict[Kind, list[Upload]]) -> None:
    """One table opens here, and several on the Compare page. A saved run opens on its own page."""
    tables, gene_sets = by_kind.get(Kind.GENES, []), by_kind.get(Kind.GENE_SETS, [])
    saved = [*by_kind.get(Kind.SAVED_RUN, []), *by_kind.get(Kind.SAVED_COMPARISON, [])]
    if len(gene_sets) > 1 or (saved and sum(map(len, by_kind.values())) > 1):
        show_error("Upload a saved run on its own, and one file of gene sets at a time.")
        return
    for file in by_kind.get(Kind.PRIORS, []):
        st.info(f"{plain(file.name)} holds priors. Give it under Method settings, once your table is open.")
    for file in gene_sets:
        use_own_sets(file)
        then = "" if tables else " Now upload your table, or paste your genes."
        st.success(f"{plain(file.name)} holds gene sets, so it is now your library.{then}")
    if saved:
        try:
            saved_runs.open_saved_file(saved[0])
        except AriseError as error:
            show_error(error)
    elif len(tables) > 1:
        compare_files(tables, {})
    elif tables:
        open_source(tables[0])
