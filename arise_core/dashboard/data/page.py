"""The Data page: choose an input, then check how it was read and start a run."""

from typing import TYPE_CHECKING

import streamlit as st

from arise_core.dashboard import saved_runs, session, uploads
from arise_core.dashboard.data.form import SOURCE, open_example, open_source
from arise_core.dashboard.limits import is_shared
from arise_core.dashboard.text import show_error
from arise_core.genes.registry import SPECIES

if TYPE_CHECKING:
    from arise_core.inputs import Upload

_FILE, _PASTED = "data.file", "data.pasted"


def render() -> None:
    if problem := session.problem_with_address():
        show_error(problem)
    uploads.hand_over(_FILE, _receive)
    if source := uploads.kept(SOURCE):
        from arise_core.dashboard.data import review

        review.render(source)
    else:
        _landing()


def _receive(files: "list[Upload]") -> None:
    from arise_core.dashboard.data import arrivals

    by_kind = arrivals.sort_files(files)
    # Some files lead to another page, and must not lead there again on the way back.
    uploads.forget(f"{_FILE}.taken")
    arrivals.send_on(by_kind)


def _landing() -> None:
    st.title("Which pathways are behind your genes?")
    st.markdown(
        "ARISE finds the few processes that explain your list, shows why, and says what is left over. "
        + ("Your file goes to this class's server." if is_shared() else "Your file stays on this computer.")
    )
    left, right = st.columns(2, border=True)
    with left:
        st.subheader("Upload a table")
        uploads.take_uploads("A differential-expression table or a ranking, or several to compare", key=_FILE)
        st.caption(
            "From DESeq2, edgeR, limma, Seurat, scanpy and others, as CSV, TSV or Excel. Give the whole "
            "table, not only the hits: it shows which genes were measured. Human, mouse and "
            f"{len(SPECIES) - 2} more species.",
            help=", ".join(species.title for species in SPECIES.values()) + ".",
        )
    with right:
        st.subheader("Paste genes")
        with st.form("data.paste", border=False):
            st.text_area(
                "Gene symbols or ids, or rows copied from a spreadsheet",
                placeholder="ISG15\nMX1\nOAS1",
                key=_PASTED,
                persist_state="session",
            )
            submitted = st.form_submit_button("Read these genes")
    if submitted and not st.session_state[_PASTED].strip():
        right.info("Paste some genes first, one on each line.")
    elif submitted:
        from arise_core.inputs import Upload

        open_source(Upload("Pasted genes", st.session_state[_PASTED].encode(errors="replace")))
        st.rerun()

    st.subheader("Or try an example")
    # Imported here, so that the top of the page never waits for pandas.
    from arise_core.dashboard.data.examples import example_cards

    example_cards(look=open_example)
    st.subheader("Saved runs")
    saved_runs.render()
