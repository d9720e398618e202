"""The leading pathways' intervals against their base rates."""

from math import floor, log10

import numpy as np

from arise_core.plot.layout import TRANSPARENT, ink
from arise_core.plot.live_figure import Spec, label, legend, live_figure, notice
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.text.labels import STATUS_LABELS
from arise_core.text.shares import percent

ROWS = 9
_FEWEST_ROWS, _RECENT_ROWS = 6, 4


def leading_pathways(run: Run) -> list[int]:
    """The latest pathways asked about, the selected ones, then the others asked about. Strongest first."""
    tally, index = run.tally, run.study.family.index
    asked = list(
        dict.fromkeys(index[played.arm] for played in reversed(run.rounds) if played.arm is not None)
    )
    # The published method selects nothing.
    leading = [index[pathway] for pathway in run.selected] or [
        *tally.having("enriched")[:ROWS],
        *tally.having("open")[:ROWS],
    ]
    shown = list(dict.fromkeys([*asked[:_RECENT_ROWS], *leading, *asked]))[:ROWS]
    return tally.by_strength[np.isin(tally.by_strength, shown)].tolist()


def intervals_chart(run: Run, dark: bool = False, *, narrow: bool = False) -> Spec:
    """The axis is logarithmic, since base rates lie far below 1%. A bound of 0 runs off its left end."""
    tally, family, colours = run.tally, run.study.family, ink(dark)
    shown = leading_pathways(run)
    rows = list(range(len(shown)))
    ids = [family.ids[pathway] for pathway in shown]
    lows, highs = (bound.tolist() for bound in tally.intervals(shown))
    rates = tally.base_rates[shown].tolist()
    # From all pathways and not those shown, so that the axis holds still.
    first_power = min(floor(log10(max(float(run.study.base_rates.min(initial=1)), 1e-6) * 0.8)), -2)
    edge = 10.0**first_power
    hovers = [_hover(run, *row) for row in zip(shown, lows, highs, rates, strict=True)]
    starts = [max(low, edge / 10) for low in lows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "base": starts,
        "x": [high - start for high, start in zip(highs, starts, strict=True)],
        "width": 0.36,
        "marker": {
            "color": [STATUS_COLOURS[tally.status[pathway]] for pathway in shown],
            "opacity": [1 if tally.times_named[pathway] else 0.35 for pathway in shown],
            "line": {"width": 0},
        },
    }
    marks = {
        "name": "Base rate",
        "x": [max(rate, edge) for rate in rates],
        "y": rows,
        "mode": "markers",
        "marker": {"symbol": "line-ns", "size": 13, "line": {"width": 2.5, "color": colours.text}},
    }
    arm = run.rounds[-1].arm if run.rounds else None
    letters, lines = (23, 3) if narrow else (30, 2)
    names = [label(family.names[pathway], letters, lines) for pathway in shown]
    # Each name lies in an unseen bar, which makes all of it a link.
    labels = {
        "type": "bar",
        "orientation": "h",
        "x": [1] * len(rows),
        "y": rows,
        "xaxis": "x2",
        "width": 1,
        "marker": {"color": TRANSPARENT, "line": {"width": 0}},
        "text": [
            f"<b>{name}</b>" if pathway == arm else name for name, pathway in zip(names, ids, strict=True)
        ],
        "textposition": "inside",
        "textangle": 0,
        "textfont": {"size": 11.5, "color": colours.text},
        "constraintext": "none",
        "cliponaxis": False,
    }
    pointing = {"customdata": ids, "hovertext": hovers, "hoverinfo": "text"}
    powers = range(0, first_power - 1, -1 if first_power >= -4 else -2)
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    key = legend(
        [("━━", colours.muted, "Interval"), ("<b>|</b>", colours.text, "Base rate, on random genes")]
    )
    return live_figure(
        [bars | pointing, marks | pointing, labels | pointing],
        dark,
        xaxis={
            "type": "log",
            "domain": [0.53, 1],
            "range": [first_power, 0],
            "tickvals": [10.0**power for power in powers],
            "ticktext": [percent(10.0**power) for power in powers],
            "tickangle": 0,
            "tickfont": {"size": 12, "color": colours.muted},
            "title": {"text": "How often the oracle names it"},
            "automargin": False,
            "visible": bool(shown),
        },
        xaxis2={"domain": [0, 0.515], "range": [0, 1], "visible": False, "fixedrange": True},
        yaxis={"range": [max(len(rows), _FEWEST_ROWS) - 0.5, -0.5], "visible": False, "fixedrange": True},
        barmode="overlay",
        shapes=[
            band | {"y0": row - 0.5, "y1": row + 0.5, "fillcolor": colours.grid, "opacity": 0.7}
            for row in rows
            if ids[row] == arm
        ],
        annotations=[key if shown else notice("No pathway is in the running yet", dark)],
        margin={"l": 0, "r": 18, "t": 22, "b": 40},
    )


def _hover(run: Run, pathway: int, low: float, high: float, rate: float) -> str:
    tally = run.tally
    return (
        f"<b>{label(run.study.family.names[pathway], 50, 4)}</b><br>{STATUS_LABELS[tally.status[pathway]]}: "
        f"named in {len(tally.counted_hits(pathway))} of {tally.counted_trials(pathway)} queries<br>"
        f"Interval {percent(low)} to {percent(high)}; base rate {percent(rate)}"
    )
