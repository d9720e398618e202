"""The method's settings, folded away. Their defaults and bounds come from the engine."""

from dataclasses import dataclass
from typing import Any, get_args

import streamlit as st

from arise_core.dashboard import uploads
from arise_core.dashboard.data.form import lasting_choice
from arise_core.dashboard.data.reading import fingerprint
from arise_core.dashboard.limits import limits
from arise_core.dashboard.text import plain
from arise_core.errors import InputError
from arise_core.genesets.priors import Priors, parse_priors
from arise_core.inputs import Upload
from arise_core.settings import DEPARTURES, Settings, make_settings

_METHODS = {"arise": "Recommended", "paper": "As published"}
_CORPORA = {"default": "Published signatures", "none": "No corpus", "own": "My own priors file"}
_NUMBERS = {
    "alpha": ("False discovery rate", "The level for the q-values. Lower means fewer, surer calls."),
    "rounds": ("Most rounds", "A run stops sooner once every pathway is decided."),
    "min_set_size": ("Smallest set size", "In genes of your background. Smaller pathways are not tested."),
    "max_set_size": ("Largest set size", "In genes of your background. Larger pathways are not tested."),
    "query_size": ("Genes in a question", "Models answer short lists more reliably than long ones."),
    "seed": ("Random seed", "The same data, settings and seed give the same run."),
    "reverse_size": ("Genes per pathway", "How many genes the oracle is asked to list for a pathway."),
    "counterfactuals": (
        "Altered copies",
        "Copies of a question with genes swapped, to check that the answer follows.",
    ),
}
_CHOICES = {
    "policy": (
        "Who picks the next pathway",
        {
            "duets": "Both experts",
            "graph": "Graph expert",
            "noise": "Noise expert",
            "uniform": "Chance",
            "strongest": "The strongest",
        },
    ),
    "similarity": ("Similarity of pathways", {"open": "Open world", "closed": "Closed world"}),
}
_DEPARTURES = {
    "list_check": "Require enrichment in the gene list itself",
    "null": "Measure the oracle's habits on random genes",
    "scale_atoms": "Scale the confirmation scores to what is possible",
    "warm_start": "Start from what the gene list suggests",
    "loss": "Reward the experts for confirmed answers",
}
_ATOMS = ("Counterfactual", "Cohesion", "Round trip", "Grounding")


@dataclass(frozen=True)
class MethodChoice:
    settings: Settings
    # For `start`.
    keywords: dict[str, Any]


def method_panel() -> MethodChoice:
    method = st.segmented_control(
        "Method",
        list(_METHODS),
        default="arise",
        required=True,
        format_func=_METHODS.__getitem__,
        key="method.name",
        persist_state="session",
    )
    if method == "paper":
        st.warning("For teaching and comparison: it can miss real pathways and report an oracle's habits.")
    preset = make_settings(method)
    resets = st.session_state.setdefault("method.resets", 0)

    def remembered(name: str) -> dict[str, Any]:
        return {"key": f"method.{method}.{resets}.{name}", "persist_state": "session"}

    values: dict[str, Any] = {}
    for place, (name, (title, meaning)) in enumerate(_NUMBERS.items()):
        if place % 2 == 0:
            columns = st.columns(2)
        default = getattr(preset, name)
        values[name] = columns[place % 2].number_input(
            title, value=default, help=meaning, **_bounds(name, default), **remembered(name)
        )
    for column, (name, (title, words)) in zip(st.columns(2), _CHOICES.items(), strict=True):
        options = [o for o in get_args(Settings.model_fields[name].annotation) if o in words]
        index = options.index(getattr(preset, name))
        values[name] = column.selectbox(title, options, index, words.__getitem__, **remembered(name))

    is_matched = st.toggle(
        "Compare a pathway with genes of its own kind",
        preset.matched is not False,
        help="Some genes change in most experiments, and well-expressed ones reach significance more easily. "
        "Turned off, a pathway is compared with all genes, as in other tools, and more are significant. "
        "Cell types alone are always compared with all genes.",
        **remembered("matched"),
    )
    # Left on, the library decides: cell types are named without it.
    values["matched"] = None if is_matched else False
    st.markdown(
        "**Weights of the four confirmation atoms**", help="The Learn page explains each. 0 turns one off."
    )
    values["atom_weights"] = tuple(
        column.number_input(title, 0.0, 1.0, weight, 0.1, **remembered(title))
        for column, title, weight in zip(
            st.columns(2) + st.columns(2), _ATOMS, preset.atom_weights, strict=True
        )
    )
    st.markdown("**Departures from the paper**")
    ours = make_settings()
    for name, title in _DEPARTURES.items():
        is_on = st.toggle(title, name not in preset.departures_off, **remembered(name))
        values[name] = getattr(ours, name) if is_on else DEPARTURES[name]

    changes = {name: value for name, value in values.items() if value != getattr(preset, name)}
    if changes:
        st.button(
            "Restore the defaults", on_click=st.session_state.update, args=({"method.resets": resets + 1},)
        )
    priors = _priors()
    return MethodChoice(make_settings(method, **changes), changes | {"method": method, "priors": priors})


def _bounds(name: str, default: float) -> dict[str, Any]:
    if isinstance(default, float):
        return {"min_value": 0.0001, "max_value": 0.5, "step": 0.01, "format": "%g"}
    rules = Settings.model_fields[name].metadata
    least, most = (next((getattr(r, end) for r in rules if hasattr(r, end)), None) for end in ("ge", "le"))
    return {"min_value": least, "max_value": limits().rounds if name == "rounds" else most}


def _priors() -> Priors | str | None:
    corpus = lasting_choice(
        "Which pathways go together is learned from",
        _CORPORA,
        key="method.corpus",
        help="`arise priors` makes a priors file from your own labelled tables.",
    )
    if corpus != "own":
        return None if corpus == "none" else corpus
    if (upload := uploads.kept_upload("Priors file", key="method.priors")) is None:
        raise InputError("Upload a priors file under Method settings, or choose another corpus.")
    priors = _parse_priors(upload)
    st.caption(f"{plain(priors.title)}: {len(priors.tables):,} tables, {len(priors.occurrences):,} pathways.")
    return priors


@st.cache_resource(max_entries=4, ttl=900, hash_funcs={Upload: fingerprint}, show_spinner=False)
def _parse_priors(upload: Upload) -> Priors:
    return parse_priors(upload.data, upload.name)
