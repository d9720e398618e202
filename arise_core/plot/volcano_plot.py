"""The chosen genes among all that were tested."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.inputs import GeneList
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import TRANSPARENT, ink, label, styled, tint
from arise_core.plot.style import DIRECTION_COLOURS
from arise_core.results.run import Run
from arise_core.text.labels import capitalised, direction_label

# Of the points in one cell of a grid this fine, only the strongest is drawn.
_GRID = (300, 150)
_NAMED_EACH_WAY = 6
# Names stand in a column at each edge, this share of the height apart, so that no width makes them collide.
_NAME_HEIGHT = 0.075


def has_volcano(genes: GeneList) -> bool:
    return bool(genes.table[["log2fc", "statistic", "p", "padj"]].notna().to_numpy().any())


def volcano(run: Run | GeneList, *, dark: bool = False) -> go.Figure:
    """The chosen genes among all: effect against significance, or the one that the table has against rank.

    Parameters
    ----------
    run
        What `analyze` or `read_genes` gives.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.volcano(run)
    """
    genes = run if isinstance(run, GeneList) else run.study.genes
    if not has_volcano(genes):
        return empty_figure("A plain list has no fold changes to plot.", dark)
    table = genes.table
    effect = next((name for name in ("log2fc", "statistic") if table[name].notna().any()), None)
    chance = next((name for name in ("p", "padj") if table[name].notna().any()), None)
    axes = []
    if effect:
        axes.append(("log₂ fold change" if effect == "log2fc" else "Score", table[effect]))
    if chance:
        with np.errstate(divide="ignore"):
            axes.append(("−log₁₀ p" if chance == "p" else "−log₁₀ adjusted p", -np.log10(table[chance])))
    if len(axes) == 1:
        axes.insert(0, ("Rank", table["rank"]))
    (x_title, x), (y_title, y) = axes
    points = table.assign(x=_on_chart(x), y=_on_chart(y), beyond=np.isinf(x) | np.isinf(y))
    points = points.dropna(subset=["x", "y"])
    points = points.assign(across=_share(points["x"]), up=_share(points["y"]))

    figure = go.Figure()
    groups = [("Not chosen", ink(dark).muted, 0.35, points[~points["chosen"]])]
    for direction in ("down", "up", "none"):
        name = direction_label(direction, genes.conditions) or (
            "no direction" if genes.up or genes.down else "chosen"
        )
        colour = DIRECTION_COLOURS["mixed" if direction == "none" else direction]
        members = points[points["chosen"] & (points["direction"] == direction)]
        groups.append((capitalised(name), colour, 0.75, members))
    for name, colour, opacity, members in groups:
        if len(members):
            figure.add_trace(_dots(members, f"{label(name, 36)} ({len(members):,})", colour, opacity))
    figure.update_traces(
        hovertemplate=f"%{{text}}<br>{x_title}: %{{x:.4~g}}<br>{y_title}: %{{y:.3~g}}<extra></extra>"
    )
    _name_strongest(figure, points, dark)
    figure.update_layout(xaxis_title=x_title, yaxis_title=y_title, legend_itemsizing="constant")
    figure.update_layout(modebar={"bgcolor": TRANSPARENT, "color": ink(dark).muted})
    return styled(figure, dark)


def _on_chart(values: pd.Series) -> pd.Series:
    """Infinite values, such as those of p = 0, go just past the others."""
    finite = values[np.isfinite(values)]
    low, high = (min(finite.min(), 0), max(finite.max(), 0)) if len(finite) else (0, 0)
    margin = 0.05 * (high - low) or 1
    return values.astype(float).clip(low - margin, high + margin)


def _share(values: pd.Series) -> pd.Series:
    return (values - values.min()) / (values.max() - values.min() or 1)


def _dots(points: pd.DataFrame, name: str, colour: str, opacity: float) -> go.Scatter:
    cells = (points[["across", "up"]] * np.array(_GRID)).round()
    shown = points[~cells.duplicated()]
    symbols = np.where(shown["beyond"], "diamond", "circle") if shown["beyond"].any() else "circle"
    notes = np.where(shown["beyond"], " (off the scale)", "")
    return go.Scatter(
        x=shown["x"].to_numpy(),
        y=shown["y"].to_numpy(),
        text=[label(gene) + note for gene, note in zip(shown["gene"], notes, strict=True)],
        name=name,
        mode="markers",
        marker={"color": colour, "opacity": opacity, "size": 5, "symbol": symbols},
    )


def _name_strongest(figure: go.Figure, points: pd.DataFrame, dark: bool) -> None:
    chosen = points[points["chosen"]]
    directed = chosen[chosen["direction"] != "none"]
    named = (directed if len(directed) else chosen).groupby("direction").head(_NAMED_EACH_WAY)
    left, right, bottom, top = points["x"].min(), points["x"].max(), points["y"].min(), points["y"].max()
    width, height = right - left or 1, top - bottom or 1
    is_right = named["x"] > 0 if left < 0 else named["across"] > 0.5
    for on_right, column in named.sort_values("up", ascending=False).groupby(is_right):
        ceiling = 1.0
        for below, gene in zip(reversed(range(len(column))), column.itertuples(), strict=True):
            level = max(min(gene.up, ceiling), below * _NAME_HEIGHT)
            ceiling = level - _NAME_HEIGHT
            figure.add_annotation(
                text=label(gene.gene, 16),
                x=gene.x,
                y=gene.y,
                ax=right + 0.03 * width if on_right else left - 0.03 * width,
                ay=bottom + level * height,
                axref="x",
                ayref="y",
                xanchor="left" if on_right else "right",
                arrowcolor=tint(ink(dark).muted, 0.45),
                arrowwidth=0.6,
                standoff=3,
                font_size=11,
            )
