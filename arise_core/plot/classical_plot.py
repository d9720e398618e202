"""ARISE beside a classical over-representation test."""

import numpy as np
import plotly.graph_objects as go

from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.classical import compared
from arise_core.text.findings import results
from arise_core.text.labels import STATUS_LABELS

# Thousands of pathways that neither test comes near would only pile up in the corner.
_MOST_UNREMARKABLE = 300


def classical(run: Run, *, dark: bool = False) -> go.Figure:
    """Each pathway's q-value beside that of a classical over-representation test.

    Parameters
    ----------
    run
        What `analyze` gives.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.classical(run)
    """
    if (rows := results(run)).empty:
        return empty_figure("This run tested no library.", dark)
    found = compared(run).index
    rows = rows.loc[found.append(rows.index.drop(found)[:_MOST_UNREMARKABLE])]
    rows = rows.assign(x=marks.evidence(rows["q_classical"].fillna(1)), y=marks.evidence(rows["q_list"]))
    alpha = run.study.settings.alpha
    level = float(marks.evidence(alpha))
    top = max(2 * level, rows["x"].max(), rows["y"].max())
    figure = go.Figure()
    # A square-root scale keeps the threshold readable beside a q-value of 1e-300.
    for rank, status in reversed(list(enumerate(STATUS_COLOURS))):
        if (part := rows[rows["status"] == status]).empty:
            continue
        figure.add_scatter(
            x=np.sqrt(part["x"]).tolist(),
            y=np.sqrt(part["y"]).tolist(),
            mode="markers",
            name=STATUS_LABELS[status],
            legendrank=rank,
            marker={
                "color": STATUS_COLOURS[status],
                "size": 10 if status == "enriched" else 7,
                "opacity": 0.85,
            },
            customdata=part["pathway"].tolist(),
            hovertext=[
                f"{marks.pathway_hover(run, row)}<br>Classical {equals_p('q', row.q_classical, alpha)}"
                f"<br>{label(row.versus_classical, 50, 2)}"
                for row in part.itertuples()
            ],
            hovertemplate=marks.HOVER,
        )
    end = 1.05 * np.sqrt(top)
    figure.add_shape(type="line", x0=0, y0=0, x1=end, y1=end, line={"color": ink(dark).grid}, layer="below")
    marks.guide_line(figure, dark, x=np.sqrt(level))
    marks.guide_line(figure, dark, y=np.sqrt(level))
    powers = [power for power in (5, 10, 20, 50, 100, 200, 300) if power > max(2 * level, top / 25)]
    axis = {
        "range": [-0.03 * end, end],
        "tickvals": np.sqrt([0, level, *powers]).tolist(),
        "ticktext": ["1", f"{alpha:g}", *(f"1e-{power}" for power in powers)],
        "zeroline": False,
    }
    figure.update_layout(
        xaxis={**axis, "title": "q-value of the classical test"}, yaxis={**axis, "title": "q-value of ARISE"}
    )
    return marks.finished(figure, run, dark, 420)
