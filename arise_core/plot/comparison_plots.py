"""Pathways by contrasts, as dots and as a heat map, and the overlap of the contrasts' lists."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.errors import InputError
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.inputs.options import counted
from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label, styled, tint
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.comparison import Comparison
from arise_core.text.comparison import cell_lines, figure_stamp, verdict_label

Rows: TypeAlias = pd.DataFrame | Sequence[str] | None

MOST_ROWS = 60
_ROW_HEIGHT, _LARGEST_DOT, _SMALLEST_SHARE = 27, 23, 0.45
# Colour follows log(1 + -log10 q), so that 0.05, 1e-5 and 1e-30 can all be told apart.
_TICKS = {1.3: "0.05", 5: "1e-5", 30: "1e-30"}
_STRONGEST = float(np.log1p(max(_TICKS)))
# About how many pixels the columns have together, and how many a letter takes.
_WIDE, _NARROW, _LETTER = 560, 220, 8


def leading_rows(
    comparison: Comparison, most: int = MOST_ROWS, rows: pd.DataFrame | None = None
) -> pd.DataFrame:
    """At most this many of the pathways: every contrast's first call, then every second call, and so on."""
    rows = comparison.pathways if rows is None else rows
    if comparison.recipe.library.key == CELL_TYPES:
        # A cluster's later calls account for a few leftover markers, and name nothing.
        rows = rows[rows["place"] == 1]
    return rows.loc[rows["place"].sort_values(kind="stable").index[:most].sort_values()]


def comparison_dot(
    comparison: Comparison, rows: Rows = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """Pathways by contrasts, as dots. Colour is the q-value and direction, and size the number of genes.

    Parameters
    ----------
    comparison
        What `compare` gives.
    rows
        Some rows of `comparison.pathways`, or their ids or names. The default is each contrast's leading
        calls, 60 in all.
    narrow
        Lay it out for a phone.
    dark
        Colours for a dark page.

    Examples
    --------
    >>> plot.comparison_dot(both, both.pathways.query("verdict == 'specific'"))
    """
    if (rows := _wanted(comparison, rows)).empty:
        return empty_figure("No pathway is called in these contrasts.", dark)
    cells, colours, figure = _cells(comparison, rows), ink(dark), go.Figure()
    most = int(cells["side_overlap"].to_numpy().max(initial=1))
    largest = float(np.clip(1.3 * (_NARROW if narrow else _WIDE) / len(comparison.runs), 8, _LARGEST_DOT))

    def add(part: pd.DataFrame, **marker: Any) -> None:
        figure.add_scatter(
            x=part["x"].tolist(),
            y=part["y"].tolist(),
            mode="markers",
            marker={"opacity": 1, **marker},
            customdata=part["link"].tolist(),
            hovertext=part["hover"].tolist(),
            hovertemplate=marks.HOVER,
            showlegend=False,
            cliponaxis=False,
        )

    add(
        cells[~cells["significant"] & (cells["status"] != "untested")],
        size=5,
        color=colours.muted,
        opacity=0.45,
    )
    add(
        cells[cells["status"] == "untested"],
        size=5,
        symbol="x-thin",
        line={"color": colours.muted, "width": 1},
    )
    for part, scale in _by_scale(cells[cells["significant"]], dark):
        add(
            part,
            size=(largest * np.sqrt(part["side_overlap"] / most).clip(_SMALLEST_SHARE)).tolist(),
            color=part["shade"].tolist(),
            line={"color": colours.text, "width": [2 * bool(call) for call in part["called_as"]]},
            cmin=scale.pop("low"),
            cmax=_STRONGEST,
            **scale,
        )
    keyed, pale = max(1, most // 2), tint(colours.muted, 0.5)
    keys: dict[str, dict[str, Any]] = {
        "Called": {"size": 12, "color": pale, "line": {"color": colours.text, "width": 2}},
        "Significant": {"size": 12, "color": pale},
        "Not significant": {"size": 5, "opacity": 0.45},
        counted(keyed, "gene"): {"size": largest * (keyed / most) ** 0.5, "symbol": "circle-open"},
    }
    for name, marker in keys.items():
        marks.key(figure, name, mode="markers", marker={"color": colours.muted, **marker})
    return _as_grid(figure, comparison, rows, cells, narrow, dark)


def comparison_heatmap(
    comparison: Comparison, rows: Rows = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """Pathways by contrasts, as a heat map of signed q-values. A dot marks a call.

    Parameters
    ----------
    comparison, rows, narrow, dark
        As for `comparison_dot`.

    Examples
    --------
    >>> plot.comparison_heatmap(both)
    """
    if (rows := _wanted(comparison, rows)).empty:
        return empty_figure("No pathway is called in these contrasts.", dark)
    cells, colours, figure = _cells(comparison, rows), ink(dark), go.Figure()
    width = len(comparison.runs)
    for part, scale in _by_scale(cells[cells["status"] != "untested"], dark):
        grids = {
            name: np.where(cells.index.isin(part.index), cells[column], np.array(None))
            .reshape(-1, width)
            .tolist()
            for name, column in (("z", "shade"), ("hovertext", "hover"), ("customdata", "link"))
        }
        limits = {"zmin": scale.pop("low"), "zmax": _STRONGEST}
        figure.add_heatmap(
            **grids, **limits, **scale, xgap=2, ygap=2, hoverongaps=False, hovertemplate=marks.HOVER
        )
    for name, part, symbol in (
        ("Called", cells[cells["called_as"] != ""], "circle"),
        ("Significant", cells[cells["significant"] & (cells["called_as"] == "")], "circle-open"),
    ):
        marker = {"color": colours.text, "size": 7, "symbol": symbol}
        figure.add_scatter(
            x=part["x"].tolist(),
            y=part["y"].tolist(),
            name=name,
            mode="markers",
            marker=marker,
            hoverinfo="skip",
        )
    figure.update_layout(xaxis_showgrid=False, yaxis_showgrid=False)
    return _as_grid(figure, comparison, rows, cells, narrow, dark)


def list_overlap(comparison: Comparison, *, narrow: bool = False, dark: bool = False) -> go.Figure:
    """The genes that each pair of lists shares: those that go the same way, and those that go opposite ways.

    Parameters
    ----------
    comparison, narrow, dark
        As for `comparison_dot`.

    Examples
    --------
    >>> plot.list_overlap(both)
    """
    names = list(comparison.runs)
    room = (_NARROW if narrow else _WIDE) / max(len(names), 1)
    place = {name: number for number, name in enumerate(names)}
    shade, text, hover = (np.full((len(names),) * 2, empty, dtype=object) for empty in (None, "", ""))
    for name, run in comparison.runs.items():
        size, at = len(run.study.genes.genes), (place[name], place[name])
        shade[at], text[at], hover[at] = 0, f"<b>{size:,}</b>", f"{label(name)}: {counted(size, 'gene')}"
    pairs = comparison.overlaps
    for pair in pairs.itertuples():
        at, alike = (place[pair.second], place[pair.first]), pair.shared - pair.opposite_sign
        shade[at] = (alike - pair.opposite_sign) / max(min(pair.genes_first, pair.genes_second), 1)
        text[at] = f"{pair.shared:,}" + f"<br>{pair.opposite_sign:,} opposite" * (
            pair.opposite_sign > 0 and room >= 70
        )
        hover[at] = (
            f"<b>{label(pair.first)} and {label(pair.second)}</b><br>"
            f"{counted(pair.shared, 'gene')} shared, where chance gives {pair.expected:,.1f}"
        ) + f"<br>{pair.same_sign:,} go the same way, {pair.opposite_sign:,} opposite ways" * (
            pair.same_sign + pair.opposite_sign > 0
        )
    figure = go.Figure().add_heatmap(
        z=shade.tolist(),
        text=text.tolist(),
        texttemplate="%{text}" if room >= 23 else None,
        textfont={"size": 10 if narrow else 12, "color": ink(dark).text},
        hovertext=hover.tolist(),
        hovertemplate=marks.HOVER,
        hoverongaps=False,
        xgap=2,
        ygap=2,
        zmin=-1,
        zmax=1,
        colorscale=[STATUS_COLOURS["unconfirmed"], ink(dark).grid, STATUS_COLOURS["enriched"]],
        colorbar=_bar("Share of the<br>shorter list", [-1, 0, 1], ["all, opposite", "none", "all, same way"]),
    )
    axis = {
        "tickvals": list(place.values()),
        "ticktext": [label(name, 16 if narrow else 28) for name in names],
    }
    axis |= {"showgrid": False, "zeroline": False, "fixedrange": True}
    height = min(140 + len(names) * (56 if len(names) <= 8 else 30), 1400)
    if narrow:
        figure.update_traces(showscale=False).update_layout(font_size=11, xaxis_tickangle=-90)
    figure.update_layout(xaxis=axis, yaxis=axis | {"autorange": "reversed"})
    return stamped(figure, comparison, dark, height)


def stamped(figure: go.Figure, comparison: Comparison, dark: bool, height: int) -> go.Figure:
    """Style the figure, and write the comparison's cautions above it, for a saved copy to carry."""
    if stamp := label(figure_stamp(comparison), 56, 3):
        font = {"size": 11.5, "color": ink(dark).muted}
        place = {"x": 0, "y": 1, "yref": "container", "yanchor": "top", "pad": {"t": 17, "l": 6, "b": 8}}
        figure.update_layout(title={"text": stamp, "font": font, "automargin": True, **place})
        height += 40
    return styled(figure.update_layout(height=height), dark)


def _wanted(comparison: Comparison, rows: Rows) -> pd.DataFrame:
    if rows is None or isinstance(rows, pd.DataFrame):
        return leading_rows(comparison) if rows is None else rows
    pathways = comparison.pathways
    places = {text: place for column in ("name", "pathway") for place, text in enumerate(pathways[column])}
    try:
        return pathways.iloc[[places[text] for text in ([rows] if isinstance(rows, str) else rows)]]
    except KeyError as error:
        raise InputError(
            f"No contrast calls {error}. The comparison's `pathways` has those that can be drawn."
        ) from None


def _cells(comparison: Comparison, rows: pd.DataFrame) -> pd.DataFrame:
    """The cells of these rows, row by row, with all that a figure needs of them."""
    names = list(comparison.runs)
    wanted = pd.MultiIndex.from_product([rows["pathway"], names], names=["pathway", "contrast"])
    cells = comparison.cells.set_index(["pathway", "contrast"]).loc[wanted].reset_index()
    alpha, hovers = comparison.alpha, []
    for cell, strongest in zip(cells.itertuples(), np.repeat(rows["strongest_in"], len(names)), strict=True):
        lines = [label(line, 90) for line in cell_lines(cell, strongest, alpha)]
        hovers.append("<br>".join([f"<b>{label(cell.name, 60)}</b> in {label(cell.contrast)}", *lines]))
    return cells.assign(
        x=np.tile(np.arange(len(names)), len(rows)),
        y=np.repeat(np.arange(len(rows)), len(names)),
        shade=np.sign(cells["score"]) * np.log1p(abs(cells["score"])),
        hover=hovers,
        link=[f"{names.index(cell.contrast)} {cell.pathway}" for cell in cells.itertuples()],
    )


def linked_cell(comparison: Comparison, link: str) -> tuple[str, str]:
    """The contrast and the pathway behind a point's `customdata`."""
    place, _, pathway = link.partition(" ")
    return list(comparison.runs)[int(place)], pathway


def _by_scale(cells: pd.DataFrame, dark: bool) -> list[tuple[pd.DataFrame, dict[str, Any]]]:
    """Cells with a direction share one scale from down to up. Those with none have a scale of their own."""
    signed, neutral = cells["side"].isin(["up", "down"]), ink(dark).grid
    shades, words = np.log1p(list(_TICKS)).tolist(), list(_TICKS.values())
    ends = [DIRECTION_COLOURS["down"], neutral, DIRECTION_COLOURS["up"]]
    up = [*words[:-1], f"{words[-1]} up"]
    if (cells["score"] < 0).any():
        ticks = [-shade for shade in shades] + shades, [*words[:-1], f"{words[-1]} down", *up]
        scale = {"low": -_STRONGEST, "colorscale": ends, "colorbar": _bar("q-value", *ticks)}
    else:
        scale = {"low": 0, "colorscale": ends[1:], "colorbar": _bar("q-value", shades, up)}
    unsigned = {
        "low": 0,
        "colorscale": [neutral, DIRECTION_COLOURS["mixed"]],
        "colorbar": _bar("q-value", shades, words),
        "showscale": not signed.any(),
    }
    found = [(cells[signed], scale | {"showscale": True}), (cells[~signed], unsigned)]
    return [(part, colours) for part, colours in found if len(part)]


def _bar(title: str, places: list[Any], words: list[str]) -> dict[str, Any]:
    size = {"lenmode": "pixels", "len": 190, "thickness": 10, "outlinewidth": 0}
    return size | {
        "title": f"{title}<br><sup> </sup>",
        "tickvals": places,
        "ticktext": words,
        "y": 1,
        "yanchor": "top",
    }


def _as_grid(
    figure: go.Figure,
    comparison: Comparison,
    rows: pd.DataFrame,
    cells: pd.DataFrame,
    narrow: bool,
    dark: bool,
) -> go.Figure:
    names, muted = list(comparison.runs), ink(dark).muted
    # A phone has no room for the scale, which keys up and down.
    sides = {"up": "Up", "down": "Down"} if narrow else {}
    for side, name in (sides | {"both": "Both ways", "all": "No direction"}).items():
        if (cells["significant"] & (cells["side"] == side)).any():
            colour = DIRECTION_COLOURS[side if side in sides else "mixed"]
            marks.key(figure, name, mode="markers", marker={"color": colour, "size": 12})
    columns, headroom = contrast_axis(names, _NARROW if narrow else _WIDE)
    lines = {"tickvals": list(range(len(rows))), "range": [len(rows) - 0.5, -0.5], "tickmode": "array"}
    lines |= {"zeroline": False, "fixedrange": True, "ticklabelstandoff": 4}
    # With one contrast there is nothing to judge.
    verdicts = [label(verdict_label(row, len(names)), 30) * (len(names) > 1) for row in rows.itertuples()]
    legend = {"y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False}
    if narrow:
        pathways = [
            f'{label(name, 24, 2)}<br><span style="color:{muted}">{verdict}</span>'
            for name, verdict in zip(rows["name"], verdicts, strict=True)
        ]
        figure.update_layout(font_size=11, margin={"l": 135, "r": 4, "t": 40 + headroom, "b": 70})
        legend |= {"x": -0.6}
        height = 110 + 46 * len(rows)
    else:
        pathways = [label(name, 50) for name in rows["name"]]
        # Plotly draws an axis only if some trace uses it.
        figure.add_scatter(x=[None], y=[None], yaxis="y2", showlegend=False)
        beside = {"overlaying": "y", "side": "right", "showgrid": False}
        figure.update_layout(
            yaxis2=lines | beside | {"ticktext": verdicts, "tickfont": {"color": muted, "size": 12}}
        )
        height = 100 + _ROW_HEIGHT * max(len(rows), 7)
    figure.update_layout(xaxis=columns, yaxis=lines | {"ticktext": pathways}, legend=legend)
    for trace in figure.data:
        if (scaled := trace if trace.type == "heatmap" else trace.marker).showscale:
            # The scale stands beyond the verdicts.
            scaled.update(showscale=not narrow, colorbar={"x": 1, "xref": "container", "xanchor": "right"})
    return stamped(figure, comparison, dark, height + headroom)


def contrast_axis(names: list[str], width: int) -> tuple[dict[str, Any], int]:
    """The contrasts along the top of columns that share `width` pixels, and the height that slanting adds."""
    room, longest = width // _LETTER // len(names), min(max(map(len, names)), 26)
    words = [word for name in names for word in name.replace("_", " ").split()]
    is_slanted = longest > (room if room < 10 else 3 * room) or max(map(len, words), default=0) > room
    labels = [label(name, 26) if is_slanted else label(name.replace("_", " "), room, 3) for name in names]
    axis = {
        "side": "top",
        "tickvals": list(range(len(names))),
        "ticktext": labels,
        "tickangle": 0 if not is_slanted else -45 if width > _NARROW else -90,
        "range": [-0.5, len(names) - 0.5],
        "zeroline": False,
        "fixedrange": len(names) <= 30,
    }
    return axis, 5 * longest * is_slanted
