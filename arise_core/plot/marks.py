"""Parts that the figures of results share."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from arise_core.plot.layout import ink, label, styled
from arise_core.plot.style import STATUS_LABELS, direction_label
from arise_core.results.run import Run
from arise_core.stats.matched_null import SMALLEST_P
from arise_core.stats.p_text import equals_p
from arise_core.text.findings import figure_stamp

HOVER = "%{hovertext}<extra></extra>"


def evidence(p: ArrayLike) -> NDArray[np.float64]:
    """-log10, finite even for a p-value of zero."""
    return -np.log10(np.clip(np.asarray(p, dtype=float), SMALLEST_P, 1.0))


def pathway_hover(run: Run, row: Any) -> str:
    way = direction_label(row.direction, run.study.genes.conditions)
    return "<br>".join(
        [
            f"<b>{label(row.name, 50, 4)}</b>",
            label(", ".join(filter(None, [STATUS_LABELS[row.status], way])), 60),
            f"{row.overlap} of {row.set_size} genes, {row.fold_enrichment:.1f}-fold",
            equals_p("q", row.q_list),
        ]
    )


def direction_legend(run: Run, direction: str) -> str:
    return label(direction_label(direction, run.study.genes.conditions) or "no direction", 40)


def dot_sizes(genes: ArrayLike, most: int, largest: float) -> NDArray[np.float64]:
    """Diameters that make a dot's area follow its gene count, and keep the smallest visible."""
    return np.maximum(6, largest * np.sqrt(np.asarray(genes) / max(most, 1)))


def guide_line(figure: go.Figure, dark: bool, *, x: float | None = None, y: float | None = None) -> None:
    """A dotted line across the whole plot."""
    across = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    if x is None:
        across = {"y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"}
    figure.add_shape(type="line", line={"color": ink(dark).muted, "width": 1, "dash": "dot"}, **across)


def key(figure: go.Figure, name: str, **look: Any) -> None:
    """An entry of the legend that draws nothing."""
    figure.add_scatter(x=[None], y=[None], name=name, showlegend=True, **look)
    legend = {"itemclick": False, "itemdoubleclick": False, "traceorder": "normal"}
    figure.update_layout(showlegend=True, legend=legend)


def finished(figure: go.Figure, run: Run, dark: bool, height: int) -> go.Figure:
    """Style the figure, and write the run's cautions on it so that a saved copy carries them."""
    top = 34
    if stamp := figure_stamp(run):
        top += 22
        font = {"size": 11, "color": ink(dark).muted}
        figure.update_layout(
            title={"text": stamp, "font": font, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6, "l": 6}}
        )
    return styled(figure.update_layout(height=height + top, margin={"t": top}), dark)
