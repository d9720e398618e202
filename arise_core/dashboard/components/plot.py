"""Plotly figures that keep their DOM nodes and their zoom when the data change."""

from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit.components.v1 import declare_component

from arise_core.dashboard.components.register import register
from arise_core.dashboard.text import is_dark

_LIBRARY = f"component/{__name__}.library/plotly.min.js"
_LIBRARY_KEY, _NARROW = "plot-library", "plot.narrow"
_plot = register("chart", "plot")


def load_scripts() -> None:
    """Serve the installed Plotly from this server, and have the browser fetch it. Call once a page.

    By address it is fetched once a tab. As a component's own script it would be resent with each page.
    The page is also drawn again when it turns light, dark, narrow or wide: figures are made on the server.
    """
    declare_component("library", path=Path(plotly.__file__).parent / "package_data")
    data = {"library": _LIBRARY, "dark": is_dark(), "narrow": is_narrow()}
    _plot(key=_LIBRARY_KEY, data=data, on_screen_change=_note_screen)


def is_narrow() -> bool:
    """Whether the window is a phone's. Known once a page has called `load_scripts`."""
    return st.session_state.get(_NARROW, False)


def _note_screen() -> None:
    if screen := st.session_state[_LIBRARY_KEY].get("screen"):
        st.session_state[_NARROW] = bool(screen["narrow"])


def live_plot(figure: Any, *, key: str, height: int, filename: str = "figure", tight: bool = False) -> Any:
    """Draw a Plotly figure, or its dict, and return the `customdata` of a point just clicked, or None.

    The zoom lasts until `layout.uirevision` changes. An annotation with `captureevents` and a `name` can be
    clicked too, and gives that name. The buttons save `filename`.svg and `filename`.png.
    They share the line of a title that sits `tight` on the figure.
    """
    data = chart_input(figure, height=height, filename=filename, tight=tight)
    return _plot(key=key, data=data, height=height, on_clicked_change=lambda: None).get("clicked")


def chart_input(figure: Any, *, height: int, filename: str, tight: bool) -> dict[str, Any]:
    drawn = to_json_plotly(figure if isinstance(figure, dict) else figure.to_plotly_json())
    return {"library": _LIBRARY, "figure": drawn, "height": height, "filename": filename, "tight": tight}
