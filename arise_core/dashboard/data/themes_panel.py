"""Whether the connected model proposes themes, and what it is told of the experiment."""

from typing import Any

import streamlit as st

from arise_core.enrichment.split import can_split
from arise_core.inputs import GeneList
from arise_core.loop.themes import LONGEST_EXPERIMENT
from arise_core.text import themes as words

_LABEL = "Let the model propose themes"


def themes_panel(genes: GeneList | None, has_model: bool) -> dict[str, Any]:
    """Gives the keywords of `start`."""
    st.subheader("Themes", help=words.ABOUT)
    if genes is not None and not can_split(genes):
        st.toggle(_LABEL, value=False, disabled=True, key="data.themes_off")
        st.caption(words.TOO_SHORT)
        return {}
    if not has_model:
        st.caption(
            "A language model can name what no library lists. Choose one as the oracle. With no key, run "
            "without one: Results then has two prompts for any chat assistant."
        )
        return {}
    is_on = st.toggle(_LABEL, value=True, key="data.themes", persist_state="session")
    st.caption("It sees a random part of your list. What it names is tested on the genes that it never saw.")
    if not is_on:
        return {}
    # A sentence on one experiment must not follow the user to the next.
    return {"themes": True, "experiment": experiment_box(f"data.experiment.{genes and genes.source}")}


def experiment_box(key: str) -> str:
    sentence = st.text_input(
        "The experiment in a sentence (optional)",
        placeholder="Liver of fasted against fed mice",
        max_chars=LONGEST_EXPERIMENT,
        key=key,
        persist_state="session",
    )
    st.caption(f"It goes to the model with the shown genes. {words.NO_RESULTS}")
    return sentence
