"""One pathway's naming test, interval and list test as figures."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.evidence import level_of
from arise_core.text.shares import percent

_HEIGHT = 250
_GREEN, _GREY = STATUS_COLOURS["enriched"], STATUS_COLOURS["not_enriched"]
_NEGLIGIBLE = 1e-4
_NOT_ASKED = "No query counts for this pathway."


def p_history(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """The naming test's p-value, round by round.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.p_history(run)
    """
    explanation = marks.explained(run, pathway)
    if (history := explanation.history).empty:
        return empty_figure(_NOT_ASKED, dark)
    heights = marks.evidence(history["p"])
    figure = go.Figure()
    figure.add_scatter(
        x=history["round"].tolist(),
        y=heights.tolist(),
        mode="lines+markers",
        line={"color": _GREY, "shape": "hv"},
        marker={"color": _GREEN, "size": np.where(history["named"], 9, 0).tolist(), "opacity": 1},
        hovertext=[
            f"Round {row.round}: {'named' if row.named else 'not named'}<br>{equals_p('p', row.p)}"
            for row in history.itertuples()
        ],
        hovertemplate=marks.HOVER,
        showlegend=False,
    )
    marks.key(figure, "Named", mode="markers", marker={"color": _GREEN, "size": 9})
    _evidence_axis(figure, run.study.settings.alpha, heights, "p-value", dark)
    figure.update_xaxes(_whole_numbers("Round", history["round"].to_numpy().max(initial=1)))
    return marks.finished(figure, run, dark, _HEIGHT, explanation.row["name"])


def interval_history(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """The interval on how often a pathway is named, round by round, against its base rate.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.interval_history(run)
    """
    explanation = marks.explained(run, pathway)
    history, base_rate = explanation.history, explanation.row["base_rate"]
    if history.empty:
        return empty_figure(_NOT_ASKED, dark)
    # On a log scale, because base rates are tiny. A bound of zero lies on the floor.
    lowest = int(np.floor(np.log10(base_rate / 3)))
    rounds, figure = history["round"].tolist(), go.Figure()
    notes = [f"Round {r.round}: {percent(r.ci_low)} to {percent(r.ci_high)}" for r in history.itertuples()]
    edge = {"x": rounds, "hovertext": notes, "hovertemplate": marks.HOVER}
    edge["mode"] = "lines" if len(rounds) > 1 else "markers"
    low, high = (
        np.log10(history[bound].clip(lower=10.0**lowest)).tolist() for bound in ("ci_low", "ci_high")
    )
    figure.add_scatter(y=high, line={"color": _GREEN, "width": 1}, showlegend=False, **edge)
    figure.add_scatter(
        y=low,
        line={"color": _GREEN, "width": 2},
        fill="tonexty",
        fillcolor="rgba(0,158,115,0.15)",
        name="Interval",
        **edge,
    )
    marks.guide_line(figure, dark, y=np.log10(base_rate))
    _line_key(figure, f"Base rate, {percent(base_rate)}", dark)
    powers = list(range(lowest, 1))
    figure.update_layout(
        xaxis=_whole_numbers("Round", max(rounds, default=1)),
        yaxis={
            "title": "Share of queries naming it",
            "tickvals": powers,
            "ticktext": [f"≤ {percent(10.0**lowest)}", *(percent(10.0**power) for power in powers[1:])],
            "range": [lowest - 0.1, 0.1],
            "zeroline": False,
        },
    )
    return marks.finished(figure, run, dark, _HEIGHT, explanation.row["name"])


def answer_null(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """How often the oracle would name a pathway for a random list, and how often it did.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.answer_null(run)
    """
    explanation = marks.explained(run, pathway)
    figure = _null(explanation.null, int(explanation.row["times_named"]), "Times named", "This run")
    return marks.finished(figure, run, dark, _HEIGHT, explanation.row["name"])


def list_null(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """How much of a pathway a random list would hold, and how much this one does.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.list_null(run)
    """
    explanation = marks.explained(run, pathway)
    chances, observed, weighted = explanation.list_null
    side = explanation.row["side"]
    title = f"Its {side} genes" if side in ("up", "down") else "Its genes in the list"
    figure = _null(chances, observed, title + ", weighted by rank" * weighted, "Your list")
    return marks.finished(figure, run, dark, _HEIGHT, explanation.row["name"])


def robustness(run: Run, pathway: str | Explanation | None = None, *, dark: bool = False) -> go.Figure:
    """The list test as a pathway's strongest genes are taken out, one after another.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.robustness(run)
    """
    explanation = marks.explained(run, pathway)
    steps, level = explanation.without_strongest, level_of(run, explanation.row["pathway"])
    q = [explanation.row["q_list"], *steps["q_list"]]
    holds = [explanation.checks[2], *steps["holds"]]
    heights, figure = marks.evidence(q), go.Figure()
    figure.add_scatter(
        y=heights.tolist(),
        mode="lines+markers",
        line={"color": _GREY, "width": 1},
        marker={"color": [_GREEN if held else _GREY for held in holds], "size": 10},
        hovertext=[f"{removed} removed<br>{equals_p('q', value, level)}" for removed, value in enumerate(q)],
        hovertemplate=marks.HOVER,
        showlegend=False,
    )
    _evidence_axis(figure, level, heights, "q-value", dark)
    figure.update_xaxes(
        title="Genes removed, one after another",
        tickvals=list(range(len(q))),
        ticktext=["none", *(label(gene, 14) for gene in steps["gene"])],
        showgrid=False,
        zeroline=False,
    )
    return marks.finished(figure, run, dark, _HEIGHT + 70, explanation.row["name"])


def _null(chances: NDArray[np.float64], observed: int, title: str, seen: str) -> go.Figure:
    last = max(observed, int(np.flatnonzero(chances > _NEGLIGIBLE).max(initial=0)))
    shown = chances[: last + 1]
    figure = go.Figure()
    figure.add_bar(
        x=list(range(len(shown))),
        y=shown.tolist(),
        marker={"color": [_GREEN if n >= observed else _GREY for n in range(len(shown))], "line_width": 0},
        hovertemplate="%{x}: a chance of %{y:.2~g}<extra></extra>",
        showlegend=False,
    )
    line = {"color": _GREEN, "width": 2}
    figure.add_shape(type="line", x0=observed, x1=observed, y0=0, y1=1, yref="paper", line=line)
    marks.key(figure, "Random lists", mode="markers", marker={"color": _GREY, "symbol": "square", "size": 10})
    marks.key(figure, f"{seen}: {observed}", mode="lines", line=line)
    return figure.update_layout(
        xaxis=_whole_numbers(title, last) | {"range": [-0.6, 1.04 * last + 0.6]},
        yaxis={"title": "Chance", "tickformat": ".1~%"},
        bargap=0.15 if last < 60 else 0,
    )


def _line_key(figure: go.Figure, name: str, dark: bool) -> None:
    marks.key(figure, name, mode="lines", line={"color": ink(dark).muted, "dash": "dot"})


def _whole_numbers(title: str, last: int) -> dict[str, object]:
    return {"title": title, "showgrid": False, "zeroline": False, "dtick": 1 if last <= 12 else None}


def _evidence_axis(
    figure: go.Figure, alpha: float, heights: NDArray[np.float64], title: str, dark: bool
) -> None:
    """Smaller p-values lie higher, with a line at `alpha`."""
    level = float(marks.evidence(alpha))
    top = max(1.5 * level, heights.max(initial=0))
    powers = list(range(0, int(top) + 1, int(top // 6) + 1))
    marks.guide_line(figure, dark, y=level)
    _line_key(figure, f"Threshold, {alpha:g}", dark)
    figure.update_yaxes(
        title=title,
        range=[-0.05 * top, 1.08 * top],
        tickvals=powers,
        ticktext=[f"{10.0**-power:g}" if power < 4 else f"1e-{power}" for power in powers],
    )
