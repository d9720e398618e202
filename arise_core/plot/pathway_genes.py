"""One pathway's genes: how they changed, and where they rank."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label, tint
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.text.findings import has_directions, has_ranking

_MOST_BARS, _MOST_ON_A_PHONE = 40, 20
_GREEN = STATUS_COLOURS["enriched"]


def with_fold_changes(genes: pd.DataFrame) -> pd.DataFrame:
    """Those of an explanation's genes that are in the list and can be drawn as a bar."""
    return genes[genes["chosen"] & np.isfinite(genes["log2fc"])]


def fold_changes(
    run: Run, pathway: str | Explanation | None = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """The fold changes of a pathway's strongest genes in the list.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.fold_changes(run)
    """
    explanation = marks.explained(run, pathway)
    shown = with_fold_changes(explanation.genes).head(_MOST_ON_A_PHONE if narrow else _MOST_BARS)
    if (shown := shown.reset_index(drop=True)).empty:
        return empty_figure("None of this pathway's genes is in the list with a fold change.", dark)
    figure = go.Figure()
    for (direction, source), part in shown.groupby(["direction", "source"]):
        supplied = source == "oracle"
        figure.add_bar(
            x=part.index.tolist(),
            y=part["log2fc"].tolist(),
            width=0.8,
            name=marks.direction_legend(run, direction) + (", from the oracle" if supplied else ""),
            marker={"color": DIRECTION_COLOURS[direction], "pattern_shape": "/" if supplied else ""},
            hovertext=_notes(part),
            hovertemplate=marks.HOVER,
        )
    figure.update_layout(
        barmode="overlay",
        showlegend=True,
        xaxis={
            "tickvals": shown.index.tolist(),
            "ticktext": [label(gene, 14) for gene in shown["gene"]],
            "tickangle": -90,
            "tickfont": {"size": 11},
            "range": [-0.6, max(len(shown), 8) - 0.4],
        },
        yaxis={"title": "log2 fold change"},
    )
    return marks.finished(figure, run, dark, 250, explanation.row["name"])


def running_sum(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """Where a pathway's genes stand in the whole ranking, as the running sum that GSEA draws.

    It is a description, not a test. For a table of hits alone, it shows their ranks within the list.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.running_sum(run)
    """
    explanation = marks.explained(run, pathway)
    if (walk := explanation.running_sum) is None:
        return _ranks_in_list(run, explanation, dark)
    row, colours, last = explanation.row, ink(dark), len(walk)
    sums, members = walk["sum"].to_numpy(), np.flatnonzero(walk["member"])
    is_signed = bool((walk["score"] < 0).any())
    colour = DIRECTION_COLOURS["up" if row["enrichment_score"] >= 0 else "down"] if is_signed else _GREEN
    # The sum is straight between the pathway's own genes.
    corners = np.unique(np.concatenate([members, members + 1, [0, last]]))
    heights = np.append(0.0, sums)[corners]
    figure = go.Figure()
    figure.add_scatter(
        x=corners.tolist(),
        y=heights.tolist(),
        mode="lines",
        line={"color": colour, "width": 2},
        fill="tozeroy",
        fillcolor=tint(colour, 0.12),
        name=f"Enrichment score {row['enrichment_score']:+.2f}".replace("-", "−"),
        hoverinfo="skip",
    )
    peak = int(np.abs(heights).argmax())
    line = {"color": colours.muted, "width": 1, "dash": "dot"}
    figure.add_shape(type="line", x0=corners[peak], x1=corners[peak], y0=0, y1=heights[peak], line=line)
    places = pd.Series(members + 1, index=walk["gene"].to_numpy()[members])
    _ticks(figure, run, explanation.genes.assign(x=explanation.genes["gene"].map(places)), dark, "y2")
    first, final = ("up", "down") if is_signed else ("strongest", "weakest")
    title = f"← {first}  ·  all {last:,} genes  ·  {final} →<br>Coloured ticks are in the list"
    figure.update_traces(showlegend=False, selector={"mode": "markers"})
    figure.update_layout(
        xaxis=_rank_axis(title, last) | {"anchor": "y2"},
        yaxis={"title": "Running sum", "domain": [0.2, 1], "zerolinecolor": colours.muted},
        yaxis2={"visible": False, "domain": [0, 0.17], "range": [-1, 1], "fixedrange": True},
        showlegend=True,
    )
    return marks.finished(figure, run, dark, 305, row["name"])


def _ranks_in_list(run: Run, explanation: Explanation, dark: bool) -> go.Figure:
    genes = explanation.genes[explanation.genes["chosen"]]
    if not has_ranking(run) or genes.empty:
        return empty_figure("This pathway has no genes with a place in a ranking.", dark)
    figure = go.Figure()
    _ticks(figure, run, genes.assign(x=genes["rank"]), dark, "y")
    figure.update_layout(
        showlegend=True,
        xaxis=_rank_axis("Rank in your list, strongest first", int(run.study.genes.chosen["rank"].max())),
        yaxis={"visible": False, "range": [-1, 1], "fixedrange": True},
    )
    return marks.finished(figure, run, dark, 105, explanation.row["name"])


def _ticks(figure: go.Figure, run: Run, genes: pd.DataFrame, dark: bool, axis: str) -> None:
    for key, part in genes.groupby(genes["direction"].where(genes["chosen"], ""), sort=True):
        name, colour = "not in your list", ink(dark).muted
        if key and has_directions(run):
            name, colour = marks.direction_legend(run, key), DIRECTION_COLOURS[key]
        elif key:
            name, colour = "in your list", _GREEN
        figure.add_scatter(
            x=part["x"].tolist(),
            y=[0] * len(part),
            yaxis=axis,
            mode="markers",
            name=name,
            marker={"symbol": "line-ns", "size": 24, "line": {"color": colour, "width": 1 if key else 0.5}},
            hovertext=_notes(part),
            hovertemplate=marks.HOVER,
        )


def _rank_axis(title: str, last: int) -> dict[str, object]:
    bare = {"showgrid": False, "zeroline": False}
    return {"title": title, "range": [-0.01 * last, 1.01 * last], "tickformat": ",d", **bare}


def _notes(genes: pd.DataFrame) -> list[str]:
    return [
        f"<b>{label(row.gene, 40)}</b><br>Rank {int(row.rank):,}"
        + ("" if np.isnan(row.log2fc) else f"<br>log2 fold change {row.log2fc:.2f}")
        + f"<br>From the {row.source}"
        for row in genes.itertuples()
    ]
