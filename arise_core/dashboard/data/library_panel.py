"""Which pathways are tested: any of the libraries, the user's own gene sets, and bare names."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arise_core.dashboard import uploads
from arise_core.dashboard.data.reading import fingerprint
from arise_core.dashboard.text import plain
from arise_core.errors import InputError
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.genesets.library import LIBRARIES, PATHWAY_LIBRARIES, Library, load_library, resolve_library
from arise_core.inputs import GeneList, Upload
from arise_core.inputs.options import counted

_CHOSEN, _OWN_FILE, _OWN = "data.libraries", "data.gmt", "own"
_TITLES = LIBRARIES | {_OWN: "My own gene sets"}
_CHARACTER = {
    "hallmark": "broad processes that barely overlap",
    "reactome": "curated and detailed, with many nested pathways",
    "wikipathways": "curated by its community, with many disease pathways",
    "gobp": "the widest, and the most redundant",
    "gomf": "what the proteins do, such as binding or catalysis",
    "gocc": "where in the cell the proteins are",
    "signatures": "gene lists from papers, to find experiments like yours",
    CELL_TYPES: "markers, to name a cluster of single cells",
}


@dataclass(frozen=True)
class PathwayChoice:
    keys: list[str]
    own: Upload | None
    hypotheses: list[str]
    about: DeltaGenerator

    @property
    def gmt(self) -> Upload | None:
        """The user's gene sets when they stand alone: the reader may then take any ids that they use."""
        return self.own if self.keys == [_OWN] else None

    def load(self, genes: GeneList | None) -> Library:
        """The libraries as one, with the hypotheses in it. Also says on the page what it holds."""
        if _OWN in self.keys and self.own is None:
            raise InputError("Upload your gene sets, or turn off “My own gene sets”.")
        embedded = [key for key in self.keys if key != _OWN]
        is_other = genes is not None and genes.species == "other"
        if is_other and embedded:
            self.about.button("Use my own gene sets alone", on_click=_choose, args=([_OWN],))
            raise InputError(
                "The libraries hold human genes. For another species, choose your own gene sets."
            )
        own = self.own and _load(self.own, as_written=is_other)
        library = resolve_library([*embedded, own], self.hypotheses)
        together = ", tested together" * (len(library.parts) > 1)
        self.about.caption(
            plain(" ".join([f"{counted(len(library.sets), 'set')}{together}.", *library.notes]))
        )
        if self.keys == [CELL_TYPES]:
            self.about.caption("Only the up genes are used: they are the markers.")
        elif genes is not None and genes.is_markers and not is_other:
            with self.about.container(horizontal=True, vertical_alignment="center"):
                st.markdown(":material/lightbulb: This looks like a table of markers.", width="stretch")
                st.button("Name the cell types", on_click=_choose, args=([CELL_TYPES],))
        return library


def library_panel() -> PathwayChoice:
    st.subheader("Libraries", help="\n".join(f"- **{LIBRARIES[k]}**: {v}" for k, v in _CHARACTER.items()))
    st.session_state.setdefault(_CHOSEN, list(PATHWAY_LIBRARIES))
    keys = st.pills(
        "Libraries",
        list(_TITLES),
        selection_mode="multi",
        format_func=_TITLES.__getitem__,
        label_visibility="collapsed",
        key=_CHOSEN,
        persist_state="session",
    )
    gmt = None
    if _OWN in keys:
        gmt = uploads.kept_upload(
            "Your gene sets",
            key=_OWN_FILE,
            help="A GMT file, or a table with a set's name and one gene in each row.",
        )
    about = st.container()
    is_open = not keys or bool(st.session_state.get("data.hypotheses"))
    typed = st.expander("Your own hypotheses", expanded=is_open).text_area(
        "Pathway names, one on each line",
        placeholder="ferroptosis\nintegrated stress response",
        help="A language model supplies their genes, without seeing yours. Write the names before you look "
        "at your list: a name chosen afterwards is exploratory, and its q-value flatters it.",
        max_chars=20_000,
        key="data.hypotheses",
        persist_state="session",
    )
    return PathwayChoice(keys, gmt, [line for line in typed.splitlines() if line.strip()], about)


def use_own_sets(upload: Upload) -> None:
    """Keep this file and choose it alone. Call it before the panel is drawn."""
    uploads.keep(_OWN_FILE, upload)
    _choose([_OWN])


def _choose(keys: list[str]) -> None:
    st.session_state[_CHOSEN] = keys


@st.cache_resource(max_entries=8, ttl=900, hash_funcs={Upload: fingerprint}, show_spinner=False)
def _load(source: Upload, *, as_written: bool) -> Library:
    return load_library(source, as_written=as_written)
