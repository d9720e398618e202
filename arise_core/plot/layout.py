"""The look that all figures share, and text that is safe to put in one."""

import html
import textwrap
from typing import NamedTuple

import plotly.graph_objects as go

from arise_core.text.labels import shorten

FONT = '"Source Sans", "Source Sans Pro", "Helvetica Neue", Arial, sans-serif'
TRANSPARENT = "rgba(0,0,0,0)"


class Ink(NamedTuple):
    text: str
    muted: str
    grid: str
    surface: str


def ink(dark: bool) -> Ink:
    if dark:
        return Ink(text="#E4E7EB", muted="#9AA3AF", grid="#2E343D", surface="#1B1F26")
    return Ink(text="#22272E", muted="#667080", grid="#E6E9ED", surface="#FFFFFF")


def tint(colour: str, opacity: float) -> str:
    """A #RRGGBB colour that the page shows through."""
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def styled(figure: go.Figure, dark: bool) -> go.Figure:
    """Give the figure the shared look. What it has set itself, such as a margin, stays."""
    colours = ink(dark)
    axis = {
        "gridcolor": colours.grid,
        "linecolor": colours.grid,
        "zerolinecolor": colours.grid,
        "automargin": True,
        "title": {"standoff": 8, "font": {"size": 13, "color": colours.muted}},
    }
    defaults = {
        "xaxis": axis,
        "yaxis": axis,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "hovermode": "closest",
        # A gene or a pathway may be named like a number.
        "autotypenumbers": "strict",
        "hoverlabel": {
            "bgcolor": colours.surface,
            "bordercolor": colours.muted,
            "font": {"family": FONT, "color": colours.text},
            "align": "left",
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    # Assigned, because `update_layout` would merge it into Plotly's own template, and slowly.
    figure.layout.template = {"layout": defaults}
    return figure.update_layout(
        font={"family": FONT, "size": figure.layout.font.size or 13, "color": colours.text},
        paper_bgcolor=TRANSPARENT,
        plot_bgcolor=TRANSPARENT,
    )


def label(text: str, width: int = 40, lines: int = 1) -> str:
    """The text in at most `lines` lines of `width` characters, with markup escaped for Plotly."""
    wrapped = textwrap.wrap(text, width) if lines > 1 else [text]
    kept = [*wrapped[: lines - 1], shorten(" ".join(wrapped[lines - 1 :]), width)]
    return "<br>".join(html.escape(line, quote=False) for line in kept if line)
