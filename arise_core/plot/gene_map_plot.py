"""Which genes of the list belong to which pathways."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.text.findings import has_directions

MOST_ROWS = 20
_MOST_ON_A_PHONE = 12


def leading_genes(rows: pd.DataFrame, most: int) -> list[str]:
    """Each pathway in turn brings its strongest gene. They are then grouped by their first pathway."""
    in_turn = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rows["genes"]))))
    kept = set(list(in_turn)[:most])
    return [gene for gene in dict.fromkeys(chain.from_iterable(rows["genes"])) if gene in kept]


def gene_map(
    run: Run,
    pathways: Sequence[str] | None = None,
    *,
    most_genes: int = 50,
    narrow: bool = False,
    dark: bool = False,
) -> go.Figure:
    """The strongest genes of each pathway, coloured by fold change.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathways
        Ids or names. By default, the first calls, or else the nearest misses.
    most_genes
        How many genes to show. Each pathway in turn brings its strongest.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.gene_map(run)
    """
    rows = marks.rows_of(run, pathways, MOST_ROWS)
    if not (genes := leading_genes(rows, min(most_genes, _MOST_ON_A_PHONE) if narrow else most_genes)):
        return empty_figure("These pathways have no gene in this list.", dark)
    names, name_lines = marks.row_labels(rows["name"], narrow)
    table = run.study.genes.chosen.set_index("gene").loc[genes]
    values, scale = _colouring(run, table, dark)
    notes = [
        f"<b>{label(gene, 40)}</b>" + ("" if np.isnan(fold) else f"<br>log2 fold change {fold:.2f}")
        for gene, fold in table["log2fc"].items()
    ]
    holds = [[gene in own for gene in genes] for own in map(set, rows["genes"])]
    figure = go.Figure()
    figure.add_heatmap(
        z=[[0] * len(genes)] * len(rows),
        colorscale=[[0, ink(dark).grid], [1, ink(dark).grid]],
        opacity=0.45,
        showscale=False,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    figure.add_heatmap(
        z=[[value if held else None for value, held in zip(values, row, strict=True)] for row in holds],
        hovertext=[
            [f"{note}<br>{name}" if held else "" for note, held in zip(notes, row, strict=True)]
            for name, row in zip((label(name, 50, 3) for name in rows["name"]), holds, strict=True)
        ],
        customdata=[[pathway] * len(genes) for pathway in rows["pathway"]],
        hovertemplate=marks.HOVER,
        hoverongaps=False,
        xgap=2,
        ygap=2,
        **scale,
    )
    bare = {"showgrid": False, "zeroline": False, "ticks": ""}
    figure.update_layout(
        xaxis={
            **bare,
            "tickvals": list(range(len(genes))),
            "ticktext": [label(gene, 16) for gene in genes],
            "tickangle": -90,
            "tickfont": {"size": 11 if len(genes) <= 60 else 8},
        },
        yaxis={
            **bare,
            "tickvals": list(range(len(rows))),
            "ticktext": names,
            "ticklabelstandoff": 6,
            "autorange": "reversed",
        },
    )
    if narrow:
        figure.update_layout(font_size=11).update_traces(colorbar={"thickness": 6, "xpad": 2})
    return marks.finished(figure, run, dark, 100 + (10 + 14 * name_lines) * max(len(rows), 4))


def _colouring(run: Run, table: pd.DataFrame, dark: bool) -> tuple[list[float], dict[str, Any]]:
    """By fold change, or else by direction, or else all alike."""
    if not has_directions(run):
        green = STATUS_COLOURS["enriched"]
        return [1.0] * len(table), {"colorscale": [[0, green], [1, green]], "showscale": False}
    signs = table["direction"].map({"up": 1.0, "down": -1.0}).fillna(0).to_numpy(dtype=float)
    folds = table["log2fc"].to_numpy(dtype=float)
    bar: dict[str, Any] = {"thickness": 12, "lenmode": "pixels", "len": 130, "y": 1, "yanchor": "top"}
    if np.isfinite(folds).any():
        # One extreme gene must not wash out the rest.
        limit = float(np.quantile(np.abs(folds[np.isfinite(folds)]), 0.9)) or 1.0
        values = np.where(np.isnan(folds), signs * limit / 2, folds).clip(-limit, limit)
        bar["title"] = {"text": "log2 fold change", "side": "right", "font": {"size": 12}}
    else:
        limit, values = 1.0, signs
        bar |= {"tickvals": [-1, 1], "ticktext": [marks.direction_legend(run, way) for way in ("down", "up")]}
    middle = "#5A626E" if dark else "#D5D9DF"
    colours = [[0, DIRECTION_COLOURS["down"]], [0.5, middle], [1, DIRECTION_COLOURS["up"]]]
    return values.tolist(), {
        "colorscale": colours,
        "zmin": -limit,
        "zmax": limit,
        "colorbar": bar | {"outlinewidth": 0},
    }
