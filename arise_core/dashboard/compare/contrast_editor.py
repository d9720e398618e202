"""The table in which the user renames, reorders and leaves out contrasts."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from arise_core.comparing import checked
from arise_core.dashboard.compare_inputs import EDITS
from arise_core.dashboard.text import plain
from arise_core.errors import InputError
from arise_core.genesets.library import Library
from arise_core.inputs import GeneList
from arise_core.inputs.contrasts import Contrasts
from arise_core.inputs.options import listed
from arise_core.results.comparison import Contrast

_VERSION = "compare.editor.version"
_COLUMNS: dict[str, Any] = {
    "use": st.column_config.CheckboxColumn("Use", width=50),
    "order": st.column_config.NumberColumn(
        "Order", width=65, step=1, alignment="center", help="Type a place to move it there."
    ),
    "name": st.column_config.TextColumn("Name", max_chars=80, help="Double-click to rename."),
    **{
        n: st.column_config.NumberColumn(n.title(), format="localized")
        for n in ("genes", "up", "down", "background")
    },
    "note": st.column_config.TextColumn(""),
}


class Chosen(NamedTuple):
    lists: dict[str, GeneList]
    unread: dict[str, str]
    runnable: list[GeneList]


def render(found: Contrasts, library: Library | None) -> Chosen:
    contrasts = {key: Contrast(key, genes) for key, genes in found.lists.items()}
    contrasts |= {key: Contrast(key, None, problem=problem) for key, problem in found.problems.items()}
    contrasts = {key: checked(contrast, library) for key, contrast in contrasts.items()}
    edits = _edits(contrasts)
    keys = [key for key in edits if key in contrasts]
    table = pd.DataFrame(
        [edits[key] | {"order": n} | _facts(contrasts[key]) for n, key in enumerate(keys, 1)]
    )
    widget = f"compare.editor.{st.session_state.get(_VERSION, 0)}"
    st.data_editor(
        table,
        column_config=_COLUMNS,
        column_order=[column for column in _COLUMNS if column in ("use", "name") or table[column].any()],
        disabled=[column for column in _COLUMNS if column not in ("use", "order", "name")],
        hide_index=True,
        height="content" if len(table) <= 24 else 700,
        key=widget,
        on_change=_apply,
        args=(widget, keys),
    )
    st.caption("Untick a contrast to leave it out. Double-click a name or a place to change it.")
    used = [(edits[key]["name"], contrasts[key]) for key in keys if edits[key]["use"]]
    _notes(used)
    if len(dict(used)) < len(used):
        raise InputError("Two contrasts have the same name. Rename one.")
    if not (runnable := [each.genes for _, each in used if each.genes and not each.problem]):
        raise InputError(
            "No chosen contrast has enough genes. Loosen the thresholds, or take a fixed number."
        )
    if len(contrasts) == 1:
        st.info("There is only one contrast here. Add more files to have something to compare it with.")
    lists = {name: each.genes for name, each in used if each.genes}
    return Chosen(lists, {name: each.problem for name, each in used if not each.genes}, runnable)


def _edits(contrasts: dict[str, Contrast]) -> dict[str, dict[str, Any]]:
    """By the name in the file, in the user's order. They outlast a change of thresholds."""
    edits = st.session_state.setdefault(EDITS, {})
    short = [(each.genes.contrast if each.genes else "") or key for key, each in contrasts.items()]
    for key, name in zip(contrasts, short, strict=True):
        edits.setdefault(key, {"use": True, "name": name if short.count(name) == 1 else key})
    return edits


def _apply(widget: str, keys: list[str]) -> None:
    edits = st.session_state[EDITS]
    order = list(keys)
    for row, changes in st.session_state[widget]["edited_rows"].items():
        key = keys[int(row)]
        edits[key]["use"] = bool(changes.get("use", edits[key]["use"]))
        if "name" in changes:
            edits[key]["name"] = " ".join((changes["name"] or "").split()) or key
        if changes.get("order") is not None:
            order.remove(key)
            order.insert(min(max(int(changes["order"]) - 1, 0), len(order)), key)
    st.session_state[EDITS] = {key: edits[key] for key in order} | edits
    if order != keys:
        # The widget remembers edits by row, and the rows have moved.
        st.session_state[_VERSION] = st.session_state.get(_VERSION, 0) + 1


def _facts(contrast: Contrast) -> dict[str, Any]:
    if (genes := contrast.genes) is None:
        return {"genes": 0, "up": 0, "down": 0, "background": 0, "note": "Cannot be read"}
    ways = genes.table["direction"].to_numpy()[genes.table["chosen"].to_numpy(dtype=bool)].tolist()
    note = "Too few genes" if contrast.problem else "Exploratory" * genes.exploratory
    sizes = {
        "genes": len(ways),
        "up": ways.count("up"),
        "down": ways.count("down"),
        "background": len(genes.table),
    }
    return sizes | {"note": note}


def _notes(used: list[tuple[str, Contrast]]) -> None:
    for name, contrast in used:
        if contrast.genes is None:
            st.warning(plain(f"{name}: {contrast.problem}"), icon=":material/warning:")
    about: dict[str, list[str]] = {}
    for name, contrast in used:
        if genes := contrast.genes:
            for note in (*(f"{label}: {value}" for label, value in genes.reading.items()), *genes.notes):
                about.setdefault(note, []).append(name)
    lines = [
        plain(note) + f" :gray[({plain(listed(names, 3))})]" * (len(names) < len(used))
        for note, names in sorted(about.items(), key=lambda item: -len(item[1]))
    ]
    st.expander("How the data was read", icon=":material/table_view:").markdown(
        "\n".join(f"- {x}" for x in lines)
    )
