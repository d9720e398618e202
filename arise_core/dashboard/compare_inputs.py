"""The files of the comparison that this tab is setting up, and how they are to be read."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from arise_core.dashboard import session, uploads

if TYPE_CHECKING:
    from arise_core.inputs import Upload

ANSWERS, EDITS, BACKGROUND = "compare.answers", "compare.edits", "compare.background"
_FILES, _UPLOADER = "compare.files", "compare.upload"


def compare_files(sources: "Sequence[Upload]", options: Mapping[str, Any]) -> NoReturn:
    """Go to the Compare page with these files. `options` are keywords of `read_genes`."""
    clear()
    _add(sources)
    answers = {name: value for name, value in options.items() if name not in ("library", "background")}
    st.session_state[ANSWERS] = answers
    if background := options.get("background"):
        uploads.keep(BACKGROUND, background)
    session.select_comparison(None)
    session.go("compare")


def files() -> "list[Upload]":
    return [upload for key in st.session_state.get(_FILES, {}).values() if (upload := uploads.kept(key))]


def uploader(label: str) -> None:
    uploads.take_uploads(label, key=_UPLOADER)


def take_new_files() -> None:
    uploads.hand_over(_UPLOADER, _add)


def clear() -> None:
    for key in (*st.session_state.get(_FILES, {}).values(), _FILES, ANSWERS, EDITS, BACKGROUND):
        uploads.forget(key)


def _add(sources: "Sequence[Upload]") -> None:
    """Files of one name are all kept, unless they are the same file."""
    kept = st.session_state.setdefault(_FILES, {})
    for source in sources:
        uploads.keep(kept.setdefault((source.name, hash(source.data)), f"{_FILES}.{len(kept)}"), source)
