"""Which pathways are tested: a library, the user's own gene sets, or names alone."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arise_core.dashboard import uploads
from arise_core.dashboard.data.form import lasting_choice
from arise_core.dashboard.data.reading import fingerprint
from arise_core.dashboard.text import plain
from arise_core.errors import InputError
from arise_core.genesets.library import LIBRARIES, Library, load_library, with_hypotheses
from arise_core.inputs import GeneList, Upload
from arise_core.inputs.options import counted

_OWN, _NAMES_ONLY = "own", "names"
_TITLES = LIBRARIES | {_OWN: "My own gene sets (GMT)", _NAMES_ONLY: "Only my own hypotheses"}
_CHARACTER = {
    "hallmark": "Broad processes that barely overlap: the best first look.",
    "reactome": "Curated and detailed, with many nested pathways.",
    "wikipathways": "Curated by its community, with many disease pathways.",
    "gobp": "The widest and the most redundant. It takes longest.",
}


@dataclass(frozen=True)
class PathwayChoice:
    key: str
    gmt: Upload | None
    hypotheses: list[str]
    about: DeltaGenerator

    def load(self, genes: GeneList | None) -> Library:
        """The library with the hypotheses in it. Also says on the page what it holds."""
        if self.key == _OWN and self.gmt is None:
            raise InputError("Upload a GMT file, or choose one of the libraries.")
        is_other = genes is not None and genes.species == "other"
        if is_other and self.key in LIBRARIES:
            raise InputError(
                "The libraries hold human genes. For another species, choose your own gene sets."
            )
        base = None if self.key == _NAMES_ONLY else _load(self.gmt or self.key, as_written=is_other)
        library = with_hypotheses(base, self.hypotheses)
        about = [f"{counted(len(library.sets), 'pathway')}.", _CHARACTER.get(self.key, ""), *library.notes]
        self.about.caption(plain(" ".join(about)))
        return library


def library_panel() -> PathwayChoice:
    st.subheader("Pathways")
    key = lasting_choice("Library", _TITLES, key="data.library", label_visibility="collapsed")
    gmt = None
    if key == _OWN:
        gmt = uploads.kept_upload(
            "GMT file",
            key="data.gmt",
            help="One set a line: a name, a description, then its genes, tab-separated.",
        )
    about = st.empty()
    is_open = key == _NAMES_ONLY or bool(st.session_state.get("data.hypotheses"))
    typed = st.expander("Your own hypotheses", expanded=is_open).text_area(
        "Pathway names, one on each line",
        placeholder="ferroptosis\nintegrated stress response",
        help="A language model supplies their genes, without seeing yours. Write the names before you look "
        "at your list: a name chosen afterwards is exploratory, and its q-value flatters it.",
        max_chars=20_000,
        key="data.hypotheses",
        persist_state="session",
    )
    return PathwayChoice(key, gmt, [line for line in typed.splitlines() if line.strip()], about)


@st.cache_resource(max_entries=8, ttl=900, hash_funcs={Upload: fingerprint}, show_spinner=False)
def _load(source: Upload | str, *, as_written: bool) -> Library:
    return load_library(source, as_written=as_written)
