"""HTML that keeps its scroll position when it changes, and whose links need no page load."""

from typing import Any

from markupsafe import Markup

from arise_core.dashboard.components.register import register

_panel = register("panel")


def live_panel(markup: Markup, *, key: str) -> Any:
    """Show escaped markup, and return the `data-link` of an element just clicked, or None."""
    return _panel(key=key, data={"markup": str(markup)}, on_clicked_change=lambda: None).get("clicked")
