"""Pathways as dots: fold enrichment, gene count, direction and q-value."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from arise_core.inputs.options import counted
from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.stats.p_text import format_p
from arise_core.text.evidence import level_of
from arise_core.text.findings import has_directions
from arise_core.text.labels import STATUS_LABELS

MOST_DOTS = 40
_LARGEST_DOT, _LARGEST_IN_LEGEND = 22, 16


def dot(
    run: Run, pathways: Sequence[str] | None = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """Pathways as dots: fold enrichment, gene count, direction and q-value. Only calls are filled.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathways
        Ids or names. By default, the first calls, or else the nearest misses.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.dot(run)
    """
    if (rows := marks.rows_of(run, pathways, MOST_DOTS)).empty:
        return empty_figure("No pathway has a gene in this list.", dark)
    names, name_lines = marks.row_labels(rows["name"], narrow)
    figure, colours = go.Figure(), ink(dark)
    most = int(rows["side_overlap"].to_numpy().max(initial=1))
    by_direction = has_directions(run)
    for key, part in rows.groupby("direction" if by_direction else "status", sort=False):
        colour = (DIRECTION_COLOURS if by_direction else STATUS_COLOURS)[key]
        name = marks.direction_legend(run, key) if by_direction else STATUS_LABELS[key]
        name = key if narrow and by_direction else name
        marks.key(figure, name, mode="markers", marker={"color": colour, "size": 11, "symbol": "square"})
        figure.add_scatter(
            x=part["fold_enrichment"].tolist(),
            y=part.index.tolist(),
            mode="markers",
            showlegend=False,
            marker={
                "color": colour,
                "size": marks.dot_sizes(part["side_overlap"], most, _LARGEST_DOT).tolist(),
                "symbol": ["circle" if status == "enriched" else "circle-open" for status in part["status"]],
                "line": {"color": colour, "width": 1.5},
                "opacity": 1,
            },
            customdata=part["pathway"].tolist(),
            hovertext=[marks.pathway_hover(run, row) for row in part.itertuples()],
            hovertemplate=marks.HOVER,
            cliponaxis=False,
        )
    # Plotly caps a legend's dots, so the key stops at the count that has that size.
    keyed = max(1, int(most * (_LARGEST_IN_LEGEND / _LARGEST_DOT) ** 2))
    for genes in () if narrow else sorted({max(1, keyed // 3), keyed}):
        marker = {"color": colours.muted, "size": float(marks.dot_sizes(genes, most, _LARGEST_DOT))}
        marks.key(figure, counted(genes, "gene"), mode="markers", marker=marker)
    # An axis is drawn only when a trace uses it.
    figure.add_scatter(x=[None], y=[None], yaxis="y2", showlegend=False)
    marks.guide_line(figure, dark, x=1)
    lines = {"tickvals": list(range(len(rows))), "range": [len(rows) - 0.4, -0.6], "zeroline": False}
    figure.update_layout(
        xaxis={
            "title": "Fold enrichment",
            "range": [0, 1.08 * float(np.max(rows["fold_enrichment"].to_numpy(), initial=1.5))],
        },
        yaxis={**lines, "ticktext": names, "fixedrange": True, "ticklabelstandoff": 6},
        yaxis2={
            **lines,
            "ticktext": [f" {format_p(row.q_list, level_of(run, row.pathway))}" for row in rows.itertuples()],
            "tickmode": "array",
            "overlaying": "y",
            "side": "right",
            "showgrid": False,
            "fixedrange": True,
            "title": "" if narrow else "q-value",
            "tickfont": {"color": colours.muted},
        },
    )
    if narrow:
        figure.update_layout(font_size=11, xaxis_title="Fold (q at right)", margin={"l": 130, "r": 56})
    return marks.finished(figure, run, dark, 80 + (14 + 14 * name_lines) * max(len(rows), 3))
