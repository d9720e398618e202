"""How all the contrasts are read: one set of thresholds, and the reader's questions."""

from typing import Any

import streamlit as st

from arise_core.dashboard.compare_inputs import ANSWERS
from arise_core.dashboard.data.form import Form
from arise_core.dashboard.data.reading import fingerprint, heavy_work
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError, ChoiceNeeded
from arise_core.inputs import Upload, inspect_contrasts
from arise_core.inputs.contrasts import Contrasts
from arise_core.inputs.options import ABOUT, Options

_USUAL, _USUAL_TOP = Options(), 200
_DIRECTIONS = {"both": "Up and down", "up": "Up only", "down": "Down only"}
_THRESHOLDS = {"padj", "min_lfc", "direction", "top", "flip"}


def thresholds() -> None:
    form = _form()
    st.subheader("Genes", help="The same rule chooses the genes of every contrast.")
    first, second = st.columns(2)
    if "top" in form.answers:
        first.number_input("Strongest genes to take", 1, step=50, value=None, **form.bind("top", _USUAL_TOP))
    else:
        first.number_input(
            "Adjusted p below",
            1e-300,
            1.0,
            step=0.01,
            format="%g",
            value=None,
            **form.bind("padj", _USUAL.padj),
        )
    second.number_input(
        "Least log₂ fold change", 0.0, step=0.5, format="%g", value=None, **form.bind("min_lfc", 0.0)
    )
    first, second = st.columns(2, vertical_alignment="bottom")
    first.selectbox(
        "Direction", list(_DIRECTIONS), format_func=_DIRECTIONS.__getitem__, **form.bind("direction", "both")
    )
    second.toggle("Flip the signs", help="Swaps up and down in every contrast.", **form.bind("flip", False))
    switch: dict[str, Any] = {"type": "tertiary", "icon": ":material/swap_horiz:", "key": "compare.rule"}
    if "top" in form.answers:
        st.button("Choose by significance instead", on_click=form.withdraw, args=("top",), **switch)
    else:
        st.button(
            "Take a fixed number of genes instead", on_click=form.answer, args=("top", _USUAL_TOP), **switch
        )


def read(files: list[Upload], **options: Any) -> Contrasts | None:
    """None after showing what stands in the way."""
    form, found = _form(), None
    try:
        found = _inspect(tuple(files), **form.reader_options, **options)
    except ChoiceNeeded as question:
        with st.container(border=True):
            st.markdown(f":orange-badge[:material/help: Your choice]  \n**{plain(question.question)}**")
            about, choices = ABOUT[question.option], question.choices
            if choices:
                wording = {choice: about.choices.get(choice, choice) for choice in choices}.__getitem__
                st.selectbox(about.label, choices, format_func=wording, **form.bind(question.option, None))
            else:
                st.text_input(about.label, **form.bind(question.option, ""))
    except AriseError as error:
        show_error(error)
    if answered := {name: value for name, value in form.answers.items() if name not in _THRESHOLDS}:
        with st.container(horizontal=True, vertical_alignment="center"):
            answers = "; ".join(f"{ABOUT[name].label}: {value}" for name, value in answered.items())
            st.caption(plain(f"Read with your choices ({answers})."))
            st.button("Forget them", type="tertiary", on_click=form.withdraw, args=list(answered))
    return found


def _form() -> Form:
    return Form(st.session_state.setdefault(ANSWERS, {}))


@st.cache_resource(max_entries=3, ttl=900, hash_funcs={Upload: fingerprint}, show_spinner="Reading…")
def _inspect(files: tuple[Upload, ...], **options: Any) -> Contrasts:
    with heavy_work:
        return inspect_contrasts(*files, **options)
