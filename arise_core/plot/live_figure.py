"""Figures as plain dicts, for charts that are redrawn each round: a `go.Figure` takes longer to validate."""

from functools import cache, lru_cache
from typing import Any

import plotly.graph_objects as go

from arise_core.plot.layout import ink, styled
from arise_core.plot.layout import label as fresh_label
from arise_core.results.run import Run

Spec = dict[str, Any]
_AXIS_STEP = 10
# The same few hundred names are wrapped in every round.
label = lru_cache(maxsize=4096)(fresh_label)


def live_figure(traces: list[Spec], dark: bool, **layout: Any) -> Spec:
    scatters = [{"type": "scatter"} | trace for trace in traces]
    return {"data": scatters, "layout": _look(dark) | layout | {"showlegend": False}}


def legend(*lines: list[tuple[str, str, str]], below: bool = False) -> Spec:
    """An annotation of (glyph, colour, meaning). Plotly's own needs a trace an entry, each slow to redraw."""
    text = "<br>".join(
        "\u2003".join(
            f'<span style="color:{colour};font-size:16px">{glyph}</span> {meaning}'
            for glyph, colour, meaning in line
        )
        for line in lines
    )
    across = {"x": 0.5, "xanchor": "center"} if below else {"x": 1, "xanchor": "right"}
    down = {"y": 0, "yanchor": "top"} if below else {"y": 1, "yanchor": "bottom"}
    return (
        across
        | down
        | {"xref": "paper", "yref": "paper", "showarrow": False, "text": text, "font": {"size": 12}}
    )


def notice(text: str, dark: bool) -> Spec:
    """An annotation for the middle of a chart that has nothing to show."""
    place = {"x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "showarrow": False}
    return place | {"text": text, "font": {"color": ink(dark).muted}}


def round_axis(run: Run, span: int, dark: bool) -> Spec:
    """From 0 to at least `span`. It grows in steps, so that it does not creep."""
    end = (max(span, len(run.rounds)) // _AXIS_STEP + 1) * _AXIS_STEP
    return {
        # Not a `range`: a new one would undo the user's zoom.
        "autorangeoptions": {"minallowed": 0, "maxallowed": end},
        "automargin": False,
        "zeroline": False,
        "showgrid": False,
        "nticks": 7,
        "tickfont": {"size": 12, "color": ink(dark).muted},
        "title": {"text": "Round", "standoff": 4},
    }


@cache
def _look(dark: bool) -> Spec:
    return styled(go.Figure(layout={"template": {}}), dark).layout.to_plotly_json()
