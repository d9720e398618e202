"""One pathway's genes: how they changed, and where they rank."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.plot import marks
from arise_core.plot.layout import ink, label
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.text.findings import has_directions

MOST_BARS = 40


def has_ranking(run: Run) -> bool:
    """Whether the list's genes stand in an order of strength. A plain list's do not."""
    return bool(run.study.genes.chosen["rank"].nunique() > 1)


def with_fold_changes(genes: pd.DataFrame) -> pd.DataFrame:
    """Those of an explanation's genes that are in the list and can be drawn as a bar."""
    return genes[genes["chosen"] & np.isfinite(genes["log2fc"])]


def fold_changes(run: Run, genes: pd.DataFrame, dark: bool = False) -> go.Figure:
    shown = with_fold_changes(genes).head(MOST_BARS).reset_index(drop=True)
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
    return marks.finished(figure, run, dark, 250)


def ranking(run: Run, genes: pd.DataFrame, dark: bool = False) -> go.Figure:
    table, figure = run.study.genes.table, go.Figure()
    # A table of hits ranks only its own genes. The rest of the background is one long tie.
    ranks_all = table.loc[~table["chosen"], "rank"].nunique() > 1
    last = len(table) if ranks_all else int(table.loc[table["chosen"], "rank"].max())
    genes = genes if ranks_all else genes[genes["chosen"]]
    for key, part in genes.groupby(genes["direction"].where(genes["chosen"], ""), sort=True):
        name, colour = "not in your list", ink(dark).muted
        if key and has_directions(run):
            name, colour = marks.direction_legend(run, key), DIRECTION_COLOURS[key]
        elif key:
            name, colour = "in your list", STATUS_COLOURS["enriched"]
        figure.add_scatter(
            x=part["rank"].tolist(),
            y=[0] * len(part),
            mode="markers",
            name=name,
            marker={"symbol": "line-ns", "size": 44, "line": {"color": colour, "width": 1.2 if key else 0.6}},
            hovertext=_notes(part),
            hovertemplate=marks.HOVER,
        )
    among = "the background" if ranks_all else "your list"
    figure.update_layout(
        showlegend=True,
        xaxis={
            "title": f"Rank in {among}, strongest first",
            "range": [-0.01 * last, 1.01 * last],
            "tickformat": ",d",
            "showgrid": False,
            "zeroline": False,
        },
        yaxis={"visible": False, "range": [-1, 1], "fixedrange": True},
    )
    return marks.finished(figure, run, dark, 115)


def _notes(genes: pd.DataFrame) -> list[str]:
    return [
        f"<b>{label(row.gene, 40)}</b><br>Rank {int(row.rank):,}"
        + ("" if np.isnan(row.log2fc) else f"<br>log2 fold change {row.log2fc:.2f}")
        + f"<br>From the {row.source}"
        for row in genes.itertuples()
    ]
