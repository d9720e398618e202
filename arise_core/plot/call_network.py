"""The called pathways, joined where they share genes of the list."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.text.findings import calls, has_directions, results

MOST_NODES = 120
_LEAST_SHARE = 0.2
_LINKS_PER_NODE = 3
_MOST_COLUMNS = 6
_ROW_HEIGHT = 92


class Link(NamedTuple):
    """Two pathways by their row, their common list genes, and those as a share of the smaller one's."""

    first: int
    second: int
    genes: list[str]
    share: float


def links(rows: pd.DataFrame) -> list[Link]:
    """Each pathway's strongest overlaps. All of them would be a hairball."""
    genes = rows["genes"].tolist()
    sets = [set(own) for own in genes]
    found = []
    for first, second in combinations(range(len(sets)), 2):
        common = sets[first] & sets[second]
        if (
            len(common) >= 2
            and (share := len(common) / min(len(sets[first]), len(sets[second]))) >= _LEAST_SHARE
        ):
            found.append(Link(first, second, [gene for gene in genes[first] if gene in common], share))
    seen, kept = np.zeros(len(sets), dtype=int), []
    for link in sorted(found, key=lambda link: (-link.share, -len(link.genes))):
        ends = [link.first, link.second]
        if seen[ends].min() < _LINKS_PER_NODE:
            kept.append(link)
        seen[ends] += 1
    return kept


def places(nodes: int, joined: list[Link], most_columns: int = _MOST_COLUMNS) -> NDArray[np.float64]:
    """A cell of a staggered grid for each node, so that no labels overlap, with linked nodes close."""
    columns = min(most_columns, max(1, math.ceil(math.sqrt(1.6 * nodes))))
    row, column = np.divmod(np.arange(columns * math.ceil(1.1 * nodes / columns)), columns)
    cells = np.column_stack([column + 0.5 * (row % 2), row]).astype(float)
    graph = nx.Graph()
    graph.add_nodes_from(range(nodes))
    graph.add_weighted_edges_from((link.first, link.second, link.share) for link in joined)
    groups = nx.community.greedy_modularity_communities(graph, "weight") if joined else [range(nodes)]
    order = [
        node
        for group in sorted(groups, key=lambda g: (len(g) == 1, min(g, default=0)))
        for node in sorted(group)
    ]

    # Empty cells count as nodes with no link. Swap any two while that shortens the links.
    weights = np.zeros((len(cells), len(cells)))
    weights[:nodes, :nodes] = nx.to_numpy_array(graph)
    cell_of = np.argsort([*order, *range(nodes, len(cells))])
    lengths = (((cells[:, None] - cells) * [1.5, 1]) ** 2).sum(axis=2) ** 0.75
    pulls = csr_array(weights)
    for _ in range(4 * nodes):
        apart = lengths[np.ix_(cell_of, cell_of)]
        cost = pulls @ apart
        change = cost + cost.T - cost.diagonal() - cost.diagonal()[:, None] + 2 * weights * apart
        first, second = np.unravel_index(change.argmin(), change.shape)
        if change[first, second] > -1e-9:
            break
        cell_of[[first, second]] = cell_of[[second, first]]
    return cells[cell_of[:nodes]]


def node_colour(run: Run, direction: str) -> str:
    return DIRECTION_COLOURS[direction] if has_directions(run) else STATUS_COLOURS["enriched"]


def network(
    run: Run, pathways: Sequence[str] | None = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """The calls, joined where they share genes of the list.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathways
        Ids or names. By default, the calls.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.network(run)
    """
    rows = marks.rows_of(run, calls(run)["pathway"].tolist() if pathways is None else pathways, MOST_NODES)
    if (rows := rows.head(MOST_NODES)).empty:
        return empty_figure("No pathway is called, so there is no network to draw.", dark)
    joined = links(rows)
    at = places(len(rows), joined, 2 if narrow else _MOST_COLUMNS)
    figure, colours = go.Figure(), ink(dark)
    bends = [_bend(at[link.first], at[link.second]) for link in joined]
    shapes = [
        {
            "type": "path",
            "path": "M{},{} Q{},{} {},{}".format(*at[link.first], *bend, *at[link.second]),
            "line": {"color": colours.muted, "width": 1 + 4 * link.share},
            "opacity": 0.3,
            "layer": "below",
        }
        for link, bend in zip(joined, bends, strict=True)
    ]
    middles = [(at[k.first] + 2 * bend + at[k.second]) / 4 for k, bend in zip(joined, bends, strict=True)]
    figure.add_scatter(
        x=[middle[0] for middle in middles],
        y=[middle[1] for middle in middles],
        mode="markers",
        marker={"opacity": 0, "size": 10},
        hovertext=[
            f"<b>{len(k.genes)} shared genes</b><br>{label(', '.join(k.genes), 50, 4)}" for k in joined
        ],
        hovertemplate=marks.HOVER,
        showlegend=False,
    )
    covers = results(run)["covered_by"].value_counts()
    for direction, part in rows.groupby("direction", sort=False):
        figure.add_scatter(
            x=at[part.index, 0].tolist(),
            y=at[part.index, 1].tolist(),
            mode="markers+text",
            name=marks.direction_legend(run, direction),
            marker={
                "color": node_colour(run, direction),
                "size": marks.dot_sizes(part["overlap"], rows["overlap"].max(), 36).tolist(),
                "opacity": 1,
                "line": {"color": colours.surface, "width": 1.5},
            },
            text=[label(name, 22, 3) for name in part["name"]],
            textposition="bottom center",
            textfont={"size": 10.5 if narrow else 12},
            customdata=part["pathway"].tolist(),
            hovertext=[
                marks.pathway_hover(run, row)
                + (f"<br>Covers {covers[row.pathway]} more" if row.pathway in covers else "")
                for row in part.itertuples()
            ],
            hovertemplate=marks.HOVER,
            showlegend=has_directions(run),
        )
    (left, top), (right, bottom) = at.min(axis=0), at.max(axis=0)
    figure.update_layout(
        xaxis={"visible": False, "range": [left - 0.55, right + 0.55]},
        yaxis={"visible": False, "range": [bottom + 0.85, top - 0.4]},
        legend={"itemsizing": "constant", "itemclick": False, "itemdoubleclick": False},
    )
    marks.finished(figure, run, dark, int(_ROW_HEIGHT * (bottom - top + 1.25)) + 10)
    # Last, because Plotly copies every shape at each change of the layout.
    figure.layout.shapes = shapes
    return figure


def _bend(start: NDArray[np.float64], end: NDArray[np.float64]) -> NDArray[np.float64]:
    """A curve's control point. A straight link would seem to end at each node that it crosses."""
    across, down = end - start
    return (start + end) / 2 + np.array([0.09 * down, -0.22 * across])
