"""The chosen genes among all that were tested."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.inputs import GeneList
from arise_core.plot.layout import TRANSPARENT, ink, label, styled
from arise_core.plot.style import DIRECTION_COLOURS, direction_label

# Of the points in one cell of a grid this fine, only the strongest is drawn.
_GRID = (300, 150)
_NAMED_EACH_WAY = 6
# The share of each axis that a gene's name takes up.
_NAME_ROOM = (0.09, 0.06)


def volcano(genes: GeneList, dark: bool) -> go.Figure | None:
    """Effect against significance, or the one that the table has against rank. None for a plain list."""
    table = genes.table
    effect = next((name for name in ("log2fc", "statistic") if table[name].notna().any()), None)
    chance = next((name for name in ("p", "padj") if table[name].notna().any()), None)
    axes = []
    if effect:
        axes.append(("log₂ fold change" if effect == "log2fc" else "Score", table[effect]))
    if chance:
        with np.errstate(divide="ignore"):
            axes.append(("−log₁₀ p" if chance == "p" else "−log₁₀ adjusted p", -np.log10(table[chance])))
    if not axes:
        return None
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
        groups.append((name[0].upper() + name[1:], colour, 0.75, members))
    for name, colour, opacity, members in groups:
        if len(members):
            figure.add_trace(_dots(members, f"{label(name, 36)} ({len(members):,})", colour, opacity))
    figure.update_traces(
        hovertemplate=f"%{{text}}<br>{x_title}: %{{x:.4~g}}<br>{y_title}: %{{y:.3~g}}<extra></extra>"
    )
    for gene in _to_name(points[points["chosen"]]):
        figure.add_annotation(
            x=gene["x"], y=gene["y"], text=label(gene["gene"], 16), showarrow=False, yshift=11, font_size=11
        )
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


def _to_name(chosen: pd.DataFrame) -> list[dict]:
    """The strongest genes each way whose names do not collide."""
    named: list[dict] = []
    directed = chosen[chosen["direction"] != "none"]
    for _, side in (directed if len(directed) else chosen).groupby("direction"):
        before = len(named)
        for gene in side.head(4 * _NAMED_EACH_WAY).to_dict("records"):
            is_clear = all(
                abs(gene["across"] - other["across"]) > _NAME_ROOM[0]
                or abs(gene["up"] - other["up"]) > _NAME_ROOM[1]
                for other in named
            )
            if is_clear and len(named) - before < _NAMED_EACH_WAY:
                named.append(gene)
    return named
