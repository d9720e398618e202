"""The bundled examples, as cards that run with one click."""

from collections.abc import Callable

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.data.form import example_file
from arise_core.dashboard.data.reading import heavy_work, inspect
from arise_core.errors import InputError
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
    found = inspect(example_file(example), conditions=example.conditions)
    if found.genes is None:
        raise InputError(f"The example cannot be read. Install ARISE again. {found.problem or ''}")
    with st.spinner("Setting up the run…"), heavy_work:
        from arise_core.api import start
        from arise_core.genesets.library import PATHWAY_LIBRARIES

        loop = start(found.genes, list(PATHWAY_LIBRARIES))
    session.begin(loop)
