"""Who answers the questions, chosen before a run."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from arise_core.dashboard.data.estimate import show_estimate
from arise_core.dashboard.data.form import lasting_choice
from arise_core.dashboard.data.model_access import VisitorOracle
from arise_core.dashboard.data.model_panel import ModelChoice, connection_test, model_controls
from arise_core.errors import InputError
from arise_core.genesets.library import Library
from arise_core.inputs import GeneList
from arise_core.oracles.language.config import PROVIDERS, make_model_config
from arise_core.oracles.protocol import Oracle
from arise_core.oracles.simulated import Simulation
from arise_core.settings import Settings

_TITLES = {
    "offline": "Offline lookup (not a language model)",
    "simulated": "Simulated errors (not a language model)",
    "anthropic": "Language model from Anthropic",
    "openai": "Language model from OpenAI",
    "local": "Language model on a local server",
}
_ABOUT = {
    "offline": "Answers from the library's gene sets. Free and quick, and nothing is sent anywhere.",
    "simulated": "Answers from the gene sets, with faults that you set, to see how the checks cope.",
    "local": "Any server that speaks OpenAI's protocol, such as Ollama, vLLM or llama.cpp.",
}
_FAULTS = {
    "misses": ("Right answers left out", "Beyond those that a capable model leaves out."),
    "inventions": ("Invented answers", "How often it adds a pathway at random."),
    "favourite_rate": ("How often it names a favourite", "For each of its favourite pathways."),
    "reverse_errors": ("Wrong genes for a pathway", "Their share when it is asked for a pathway's genes."),
}


def oracle_panel(
    library: Library | None, settings: Settings | None, lists: Iterable[GeneList] = (), **themes: Any
) -> Callable[[], Oracle | Simulation | str]:
    """Gives what makes the oracle when the run starts. Raises `AriseError` while something is missing.

    The estimate is for one run on each of `lists`. `themes` are keywords of `start`.
    """
    st.subheader("Oracle", help="The oracle is asked which pathways a handful of your genes point to.")
    name = lasting_choice("Oracle", _TITLES, key="oracle.name", label_visibility="collapsed")
    st.caption(_ABOUT.get(name, "Can know genes that the library lacks, and test pathways by name alone."))
    if name in PROVIDERS:
        choice = model_controls(make_model_config(name), key=f"oracle.{name}")
        choice.show_disclosure()
        if settings and (library or themes):
            show_estimate(choice, lists, library, settings.model_dump() | themes)
        choice.require_key()
        connection_test(choice)
        return lambda: _tested_oracle(choice)
    source = _simulation(library) if name == "simulated" else name
    if library and any(not gene_set.genes and gene_set.id == gene_set.name for gene_set in library.sets):
        raise InputError("Only a language model can test a hypothesis that has no genes. Choose one here.")
    return lambda: source


def _tested_oracle(choice: ModelChoice) -> Oracle:
    oracle = VisitorOracle(choice.config, choice.typed_key)
    oracle.test_connection(reuse=True)
    return oracle


def _simulation(library: Library | None) -> Simulation:
    usual = Simulation()
    names = {gene_set.id: gene_set.name for gene_set in library.sets} if library else {}
    favourites = st.multiselect(
        "Favourite pathways",
        list(names),
        format_func=names.__getitem__,
        placeholder="None",
        help="It names these whatever the genes. ARISE should see through that.",
        key=f"oracle.favourites.{library and library.title}",
        persist_state="session",
    )
    faults = {}
    for column, (name, (title, meaning)) in zip(st.columns(2) + st.columns(2), _FAULTS.items(), strict=True):
        faults[name] = column.slider(
            title,
            0.0,
            1.0,
            getattr(usual, name),
            0.05,
            format="percent",
            help=meaning,
            key=f"oracle.{name}",
            persist_state="session",
        )
    attention = st.slider(
        "Genes that it takes in",
        5,
        100,
        usual.attention,
        help="Of a longer question it reads mostly the two ends.",
        key="oracle.attention",
        persist_state="session",
    )
    return Simulation.model_validate(faults | {"favourites": favourites, "attention": attention})
