"""Text that every page shows in the same way."""

import re
from typing import TYPE_CHECKING

import streamlit as st

from arise_core.storage.store import data_name

if TYPE_CHECKING:
    from arise_core.results.run import Run

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|:(?=\S)|^[-+=]|(?<=\d)[.)](?= )")
# Streamlit finds links, emoji, icons and arrows after escapes are undone. An invisible joiner hides them.
_FOUND_LATER = re.compile(
    r":(?=//|[\w+/-]+:)|www(?=\.)|(?<=\S)@|<(?=[-=])|-(?=[->])|[>~](?==)", flags=re.IGNORECASE
)
_FLAG_HINT = re.compile(r" \(--[\w -]+\)| (?:or )?with --[\w-]+|(?<= )--(?=[a-z])")


def plain(text: object) -> str:
    """Text from a user or a model, made to show as it is, on one line, wherever Streamlit reads Markdown."""
    line = _FOUND_LATER.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def show_error(problem: object) -> None:
    """A message for the user, without the command-line flags that it names: the page has controls."""
    st.error(plain(_FLAG_HINT.sub("", str(problem))), icon=":material/error:")


def run_header(run: "Run") -> None:
    """What was analysed and with what, and all that must be said wherever results appear."""
    from arise_core.text.guide import ORACLE

    study = run.study
    parts = [f":material/description: {plain(data_name(study.genes))}"]
    if study.genes.conditions:
        parts.append(f":material/compare_arrows: {plain(' against '.join(study.genes.conditions))}")
    parts.append(f":material/library_books: {plain(study.library.title)}")
    parts.append(f":material/forum: {plain(study.oracle.label)}")
    st.caption(" &emsp; ".join(parts), help=ORACLE, width="content")
    for warning in run.warnings:
        st.warning(plain(warning), icon=":material/warning:")


def is_dark() -> bool:
    return st.context.theme.type == "dark"
