"""The figure to give when there is nothing to draw."""

import plotly.graph_objects as go

from arise_core.plot.layout import ink, label, styled


def empty_figure(text: str, dark: bool = False) -> go.Figure:
    """`text` says why there is nothing, and what to do."""
    middle = {"x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "showarrow": False}
    figure = go.Figure().add_annotation(text=label(text, 60, 4), font_color=ink(dark).muted, **middle)
    return styled(figure.update_layout(xaxis_visible=False, yaxis_visible=False, height=160), dark)
