"""What a lesson shows: a sentence that reads the outcome, and its figures."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import plotly.graph_objects as go

from arise_core.plot.style import STATUS_COLOURS

GOOD = STATUS_COLOURS["enriched"]
MUTED = STATUS_COLOURS["not_enriched"]
# The rest of the Okabe-Ito palette, for things that are no status and no expert.
BAD, BLUE, AMBER = "#D55E00", "#2B8CCB", "#E69F00"


class Panel(NamedTuple):
    title: str
    help: str
    figure: go.Figure
    height: int = 300


class Outcome(Protocol):
    @property
    def reading(self) -> str: ...

    def panels(self) -> list[Panel]: ...


def share_bars(
    rows: Sequence[str], series: Mapping[str, tuple[Sequence[float], str]], axis: str
) -> go.Figure:
    """Horizontal bars from 0 to 100%. `series` gives each one's values and colour."""
    figure = go.Figure(
        [
            go.Bar(
                y=list(rows),
                x=list(values),
                name=name,
                orientation="h",
                marker_color=colour,
                text=[f"{value:.0%}" if value >= 0.005 or len(rows) < 5 else "" for value in values],
                textposition="outside",
                constraintext="none",
                cliponaxis=False,
                hovertemplate="%{y}: %{x:.1%}<extra>%{fullData.name}</extra>",
            )
            for name, (values, colour) in series.items()
        ]
    )
    figure.update_xaxes(range=[0, 1.12], tickformat=".0%", tickvals=[0, 0.25, 0.5, 0.75, 1], title=axis)
    figure.update_yaxes(autorange="reversed", showgrid=False, dtick=1, ticklabelstandoff=6)
    return figure.update_layout(barmode="group", bargap=0.25, showlegend=len(series) > 1)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"
