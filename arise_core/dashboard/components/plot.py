"""Plotly figures that keep their DOM nodes and their zoom when the data change."""

from pathlib import Path
from typing import Any

import plotly
from plotly.io.json import to_json_plotly
from streamlit.components.v1 import declare_component

from arise_core.dashboard.components.register import register
from arise_core.dashboard.text import is_dark

_LIBRARY = f"component/{__name__}.library/plotly.min.js"
_plot = register("plot")


def load_scripts() -> None:
    """Serve the installed Plotly from this server, and have the browser fetch it. Call once a page.

    By address it is fetched once a tab. As a component's own script it would be resent with each page.
    The page is also drawn again when it turns light or dark, since figures get their colours on the server.
    """
    declare_component("library", path=Path(plotly.__file__).parent / "package_data")
    _plot(key="plot-library", data={"library": _LIBRARY, "dark": is_dark()}, on_theme_change=lambda: None)


def live_plot(figure: Any, *, key: str, height: int, filename: str = "figure", tight: bool = False) -> Any:
    """Draw a Plotly figure, or its dict, and return the `customdata` of a point just clicked, or None.

    The zoom lasts until `layout.uirevision` changes. An annotation with `captureevents` and a `name` can be
    clicked too, and gives that name. The buttons save `filename`.svg and `filename`.png.
    They share the line of a title that sits `tight` on the figure.
    """
    drawn = figure if isinstance(figure, dict) else figure.to_plotly_json()
    data = {"library": _LIBRARY, "figure": to_json_plotly(drawn), "height": height, "filename": filename}
    return _plot(key=key, data=data | {"tight": tight}, height=height, on_clicked_change=lambda: None).get(
        "clicked"
    )
