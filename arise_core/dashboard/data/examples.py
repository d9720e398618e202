"""The bundled examples, as cards that run with one click."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from arise_core.dashboard import session
from arise_core.inputs.examples import EXAMPLES, Example


def example_cards(look: Callable[[Example], None] | None = None) -> None:
    """With `look`, a card also offers to show the example's data first."""
    chosen = None
    for column, example in zip(st.columns(len(EXAMPLES)), EXAMPLES, strict=True):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(f"**{example.title}**  \n:small[:gray[{example.description}]]", help=example.credit)
            with st.container(horizontal=True):
                if st.button("Run", key=f"example.run.{example.key}", icon=":material/play_arrow:"):
                    chosen = example
                if look:
                    key = f"example.look.{example.key}"
                    st.button("See the data", key=key, type="tertiary", on_click=look, args=(example,))
    if chosen:
        _run(chosen)


def _run(example: Example) -> None:
    with st.spinner("Reading the example…"):
        from arise_core.engine.analysis import start
        from arise_core.inputs import read_genes

        loop = start(replace(read_genes(example.path, conditions=example.conditions), source=example.title))
    session.begin(loop)
