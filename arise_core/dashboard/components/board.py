"""Charts and HTML in one element. The browser's time for a rerun grows with the number of elements."""

from typing import Any

from markupsafe import Markup

from arise_core.dashboard.components.register import register

_board = register("chart", "board")


def live_board(frame: Markup, panels: dict[str, Markup], charts: dict[str, dict], *, key: str) -> Any:
    """Give what a click on a chart gives, or the `data-link` of an element just clicked, or None.

    `frame` is drawn once. It has a `data-panel` element for each panel, and a `data-chart` element for
    each `chart_input`.
    """
    data = {"frame": frame, "panels": panels, "charts": charts}
    return _board(key=key, data=data, on_clicked_change=lambda: None).get("clicked")
