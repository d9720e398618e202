"""The Run page's charts as Plotly figures."""

import plotly.graph_objects as go

from arise_core.plot.graph_scene import WIDE
from arise_core.plot.live_figure import live_figure, round_axis
from arise_core.plot.live_graph import LEGEND_HEIGHT, graph_chart
from arise_core.plot.live_intervals import intervals_chart
from arise_core.plot.live_weights import weights_chart
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run


def graph(run: Run, *, dark: bool = False) -> go.Figure:
    """The co-occurrence graph: the selected pathways, each with the pathways that it covers around it.

    Parameters
    ----------
    run
        Pass `run.at(n)` for the run as it stood after n rounds.
    dark
        Colours for a dark background.

    Examples
    --------
    >>> plot.graph(run).show()
    """
    size = {"width": WIDE.width + 60, "height": WIDE.height + LEGEND_HEIGHT}
    return go.Figure(graph_chart(run, dark)).update_layout(size)


def intervals(run: Run, *, dark: bool = False) -> go.Figure:
    """How often the oracle names each leading pathway, against how often it does for random genes.

    Parameters
    ----------
    run
        Pass `run.at(n)` for the run as it stood after n rounds.
    dark
        Colours for a dark background.

    Examples
    --------
    >>> plot.intervals(run).show()
    """
    return go.Figure(intervals_chart(run, dark)).update_layout(width=560, height=380)


def weights(run: Run, *, dark: bool = False) -> go.Figure:
    """How each expert's advice paid in each round, and its say in the choice (the meta-weights).

    Parameters
    ----------
    run
        Pass `run.at(n)` for the run as it stood after n rounds.
    dark
        Colours for a dark background.

    Examples
    --------
    >>> plot.weights(run).show()
    """
    return go.Figure(weights_chart(run, dark)).update_layout(width=560, height=320)


def explained(run: Run, *, dark: bool = False) -> go.Figure:
    """The share of the list that the calls explain, after each round.

    Parameters
    ----------
    run
        Pass `run.at(n)` for the run as it stood after n rounds.
    dark
        Colours for a dark background.

    Examples
    --------
    >>> plot.explained(run).show()
    """
    line = {
        "y": [0.0, *run.explained_by_round],
        "mode": "lines",
        "line": {"shape": "hv", "color": STATUS_COLOURS["enriched"]},
        "fill": "tozeroy",
        "hovertemplate": "%{y:.1%} after round %{x}<extra></extra>",
    }
    share = {"title": {"text": "Share of the list explained"}, "tickformat": ".0%", "rangemode": "tozero"}
    axes = {"xaxis": round_axis(run, 0, dark) | {"automargin": True}, "yaxis": share}
    return go.Figure(live_figure([line], dark, **axes)).update_layout(width=560, height=320)
