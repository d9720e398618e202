"""Parts that the figures of results share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from arise_core.plot.layout import ink, label, styled
from arise_core.results.explanation import Explanation
from arise_core.results.lookup import pathway_id
from arise_core.results.run import Run
from arise_core.stats.matched_null import SMALLEST_P
from arise_core.stats.p_text import equals_p
from arise_core.text.calls import count_on_side
from arise_core.text.evidence import level_of
from arise_core.text.findings import all_rows, calls, figure_stamp, nearest_misses
from arise_core.text.labels import STATUS_LABELS, direction_label

HOVER = "%{hovertext}<extra></extra>"


def rows_of(run: Run, pathways: Sequence[str] | None, most: int) -> pd.DataFrame:
    """The rows of these ids or names. Without any, the first calls, or else the nearest misses."""
    if pathways is None:
        return (calls(run) if len(calls(run)) else nearest_misses(run)).head(most).reset_index(drop=True)
    ids = [pathway_id(run, pathway) for pathway in ([pathways] if isinstance(pathways, str) else pathways)]
    return all_rows(run).set_index("pathway").loc[ids].reset_index()


def explained(run: Run, pathway: str | Explanation | None) -> Explanation:
    """A page that draws several figures of one pathway works out its explanation once."""
    return pathway if isinstance(pathway, Explanation) else run.explain(pathway_id(run, pathway))


def row_labels(names: Iterable[str], narrow: bool) -> tuple[list[str], int]:
    """Names for an axis, and the lines that the tallest takes. They wrap, so that each keeps its start."""
    width, lines = (22, 4) if narrow else (52, 2)
    labels = [label(name, width, lines) for name in names]
    return labels, max((text.count("<br>") + 1 for text in labels), default=1)


def evidence(p: ArrayLike) -> NDArray[np.float64]:
    """-log10, finite even for a p-value of zero."""
    return -np.log10(np.clip(np.asarray(p, dtype=float), SMALLEST_P, 1.0))


def pathway_hover(run: Run, row: Any) -> str:
    way = direction_label(row.direction, run.study.genes.conditions)
    return "<br>".join(
        [
            f"<b>{label(row.name, 50, 4)}</b>",
            label(", ".join(filter(None, [STATUS_LABELS[row.status], way])), 60),
            f"{count_on_side(row)} genes, {row.fold_enrichment:.1f}-fold",
            equals_p("q", row.q_list, level_of(run, row.pathway)),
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


def finished(figure: go.Figure, run: Run, dark: bool, height: int, subject: str = "") -> go.Figure:
    """Style the figure, and write its subject and the run's cautions on it, for a saved copy to carry."""
    lines = [f"<b>{line}</b>" for line in label(subject, 56, 2).split("<br>") if line]
    lines += filter(None, [label(figure_stamp(run), 64, 3)])
    top = 34
    if text := "<br>".join(lines):
        top += 8 + 15 * (text.count("<br>") + 1)
        # Plotly hangs a title of several lines from its first baseline, and one line from its top.
        pad = {"t": 17 if "<br>" in text else 8, "l": 6}
        font = {"size": 11.5, "color": ink(dark).muted}
        figure.update_layout(title={"text": text, "font": font, "x": 0, "y": 1, "yanchor": "top", "pad": pad})
    return styled(figure.update_layout(height=height + top, margin={"t": top}), dark)
