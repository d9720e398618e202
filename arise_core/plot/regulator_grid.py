"""Regulators by contrasts."""

import plotly.graph_objects as go

from arise_core.enrichment.regulator_result import Regulators
from arise_core.plot import marks
from arise_core.plot.comparison_plots import contrast_axis, stamped
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.regulator_plots import NO_NETWORK, hover
from arise_core.plot.style import DIRECTION_COLOURS
from arise_core.results.comparison import Comparison

_MOST_ROWS = 60
# Beyond this the colour stays the same, so that one huge score does not wash out the rest.
_FULL_COLOUR = 8
_ROW_HEIGHT, _WIDTH = 26, 360


def called_anywhere(found: dict[str, Regulators], most: int | None = None) -> list[str]:
    """By the first contrast that calls them. A limit keeps every first call, then every second, and so on."""
    calls = [
        (place, call.name) for regulators in found.values() for place, call in enumerate(regulators.calls)
    ]
    kept = list(dict.fromkeys(name for _, name in sorted(calls, key=lambda call: call[0])))[:most]
    return [name for name in dict.fromkeys(name for _, name in calls) if name in kept]


def regulator_heatmap(comparison: Comparison, *, dark: bool = False) -> go.Figure:
    """Each regulator that any contrast calls, with its score in every contrast.

    Parameters
    ----------
    comparison
        A comparison that was given `regulators=`. Up to 60 regulators are drawn.
    dark
        Colours for a dark page.

    Examples
    --------
    >>> plot.regulator_heatmap(compare(lists, regulators="collectri"))
    """
    found, colours = comparison.regulators, ink(dark)
    if not (rows := called_anywhere(found, _MOST_ROWS)):
        return empty_figure("No contrast has a significant regulator." if found else NO_NETWORK, dark)
    cells = {
        (x, rows.index(row.name)): (contrast, row)
        for x, (contrast, regulators) in enumerate(found.items())
        for row in regulators.tested
        if row.name in rows
    }
    figure = go.Figure()
    for signed in dict.fromkeys(regulators.signed for regulators in found.values()):
        own = {place: cell for place, cell in cells.items() if found[cell[0]].signed == signed}
        grid = [[own.get((x, y)) for x in range(len(found))] for y in range(len(rows))]
        ends = [DIRECTION_COLOURS["down"], colours.grid, DIRECTION_COLOURS["up"]]
        ticks = {
            -_FULL_COLOUR: f"−{_FULL_COLOUR} inhibited",
            0: "0",
            _FULL_COLOUR: f"{_FULL_COLOUR} activated",
        }
        figure.add_heatmap(
            z=[[cell and cell[1].score for cell in line] for line in grid],
            hovertext=[
                [cell and f"{label(cell[0])}<br>{hover(found[cell[0]], cell[1])}" for cell in line]
                for line in grid
            ],
            customdata=[[f"{x} {name}" for x in range(len(found))] for name in rows],
            hovertemplate=marks.HOVER,
            hoverongaps=False,
            xgap=2,
            ygap=2,
            zmin=-_FULL_COLOUR * signed,
            zmax=_FULL_COLOUR,
            colorscale=ends if signed else [colours.grid, DIRECTION_COLOURS["mixed"]],
            showscale=signed or len(own) == len(cells),
            colorbar={
                "title": "Score<br><sup> </sup>",
                "thickness": 10,
                "outlinewidth": 0,
                "lenmode": "pixels",
                "len": 150,
            }
            | {"y": 1, "yanchor": "top"}
            | ({"tickvals": list(ticks), "ticktext": list(ticks.values())} if signed else {}),
        )
    for name, statuses, symbol in [
        ("Called", ["enriched"], "circle"),
        ("Significant", ["covered", "unconfirmed"], "circle-open"),
    ]:
        places = [place for place, (_, row) in cells.items() if row.status in statuses]
        marker = {"color": colours.text, "size": 7, "symbol": symbol}
        xs, ys = [x for x, _ in places], [y for _, y in places]
        figure.add_scatter(
            x=xs, y=ys, name=name, mode="markers", marker=marker, hoverinfo="skip", showlegend=True
        )
    columns, headroom = contrast_axis(list(found), _WIDTH)
    lines = {"tickvals": list(range(len(rows))), "ticktext": [label(name, 24) for name in rows]}
    lines |= {"range": [len(rows) - 0.5, -0.5], "zeroline": False, "fixedrange": True, "ticklabelstandoff": 4}
    figure.update_layout(
        xaxis=columns | {"showgrid": False},
        yaxis=lines | {"showgrid": False},
        legend={"y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False},
    )
    return stamped(figure, comparison, dark, 80 + headroom + _ROW_HEIGHT * max(len(rows), 6))


def linked_regulator(comparison: Comparison, link: str) -> tuple[str, str]:
    """The contrast and the regulator behind a cell's `customdata`."""
    place, _, regulator = link.partition(" ")
    return list(comparison.regulators)[int(place)], regulator
