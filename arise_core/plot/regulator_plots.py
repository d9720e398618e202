"""A run's regulators: their scores, and the targets of one."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arise_core.enrichment.regulator_result import Regulator, Regulators
from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.layout import ink, label
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p, format_p
from arise_core.text.regulators import STATUSES

NO_NETWORK = 'No network was given. Add one with regulators="collectri", or the path of your own.'
_COLOURS = {
    "activated": DIRECTION_COLOURS["up"],
    "inhibited": DIRECTION_COLOURS["down"],
    "no direction": DIRECTION_COLOURS["mixed"],
    "not significant": STATUS_COLOURS["not_enriched"],
    "adds little to the calls": STATUS_COLOURS["not_enriched"],
}
_UNCALLED = {"unconfirmed": "adds little to the calls", "not_enriched": "not significant"}
_FOLDED_EACH, _NEAREST = 3, 5
_ROW_HEIGHT = 27
# The heights in a row of targets at which genes are named, the first in the middle.
_NAME_LANES = (0.04, -0.26, 0.34, -0.11, 0.19, -0.41)


def regulators(run: Run, *, dark: bool = False) -> go.Figure:
    """The called regulators by score, each above the first few that share its targets.

    Parameters
    ----------
    run
        A run that was given `regulators=`. With no call, the nearest misses are drawn.
    dark
        Colours for a dark page.

    Examples
    --------
    >>> plot.regulators(run)
    """
    if (found := run.study.regulators) is None:
        return empty_figure(NO_NETWORK, dark)
    rows = [row for call in found.calls for row in [call, *found.folded_under(call)[:_FOLDED_EACH]]]
    rows += [row for row in found.tested if row.status == "unconfirmed"][:_FOLDED_EACH]
    rows = rows or list(found.tested[:_NEAREST])
    kinds = [_UNCALLED.get(row.status) or found.activity(row) or "no direction" for row in rows]
    figure = go.Figure().add_bar(
        x=[row.score for row in rows],
        y=list(range(len(rows))),
        orientation="h",
        width=[0.72 if row.status == "enriched" else 0.45 for row in rows],
        marker={
            "color": [_COLOURS[kind] for kind in kinds],
            "opacity": [1 if row.status == "enriched" else 0.45 for row in rows],
        },
        customdata=[row.name for row in rows],
        hovertext=[hover(found, row) for row in rows],
        hovertemplate=marks.HOVER,
        showlegend=False,
    )
    keys: dict[str, dict[str, Any]] = {kind.capitalize(): {"color": _COLOURS[kind]} for kind in kinds}
    if any(row.covered_by for row in rows):
        keys["Pale: shares targets"] = {"color": _COLOURS[kinds[0]], "opacity": 0.45}
    for name, look in keys.items():
        marks.key(figure, name, mode="markers", marker=look | {"size": 11, "symbol": "square"}, yaxis="y2")
    lines = {"tickvals": list(range(len(rows))), "range": [len(rows) - 0.4, -0.6], "tickmode": "array"}
    lines |= {"showgrid": False, "zeroline": False, "fixedrange": True}
    names = [
        f"<b>{label(r.name, 24)}</b> " if r.status == "enriched" else f"{label(r.name, 24)} " for r in rows
    ]
    figure.update_layout(
        xaxis={"title": "Score", "zerolinecolor": ink(dark).muted},
        yaxis=lines | {"ticktext": names},
        yaxis2=lines
        | {
            "ticktext": [f" {format_p(row.q, found.alpha)}" for row in rows],
            "overlaying": "y",
            "side": "right",
            "title": "q-value",
            "tickfont": {"color": ink(dark).muted},
        },
    )
    return marks.finished(figure, run, dark, 70 + _ROW_HEIGHT * max(len(rows), 2))


def hover(found: Regulators, regulator: Regulator) -> str:
    q = equals_p("q", regulator.q, found.alpha)
    return "<br>".join(
        [
            f"<b>{label(regulator.name)}</b> {found.activity(regulator) or ''}",
            STATUSES[regulator.status]
            + f" ({label(regulator.covered_by or '')})" * bool(regulator.covered_by),
            f"score {regulator.score:.1f}, {q}, {regulator.size:,} targets",
        ]
    )


def regulator_targets(run: Run, regulator: str | None = None, *, dark: bool = False) -> go.Figure:
    """One regulator's targets: what it does to each against how each changed, and its own gene's change.

    Parameters
    ----------
    run
        A run that was given `regulators=`.
    regulator
        A significant regulator, or one of the first ten. The default is the first.
    dark
        Colours for a dark page.

    Examples
    --------
    >>> plot.regulator_targets(run, "NR3C1")
    """
    if (found := run.study.regulators) is None:
        return empty_figure(NO_NETWORK, dark)
    chosen = found.tested[0] if regulator is None else found.named(regulator)
    if not chosen.targets:
        return empty_figure(f"{chosen.name} is far from significant, so its targets were not kept.", dark)
    table = run.study.genes.table.set_index("gene")
    targets = table.loc[list(chosen.targets)].assign(weight=chosen.weights)
    measure = next((name for name in ("log2fc", "statistic") if targets[name].notna().any()), None)
    if measure and found.signed:
        figure, height = _changes(chosen, targets, table, measure, dark)
    else:
        figure, height = _shares(run, chosen, targets, found.signed)
    figure.update_yaxes(showgrid=False, zeroline=False, fixedrange=True, ticklabelstandoff=6)
    return marks.finished(figure, run, dark, height)


def _by_sign(regulator: Regulator, targets: pd.DataFrame) -> dict[str, pd.DataFrame]:
    parts = {"on": targets[targets["weight"] > 0], "off": targets[targets["weight"] < 0]}
    name = label(regulator.name, 18)
    return {f"{name}<br>turns {way}<br>({len(part):,})": part for way, part in parts.items() if len(part)}


def _changes(
    regulator: Regulator, targets: pd.DataFrame, table: pd.DataFrame, measure: str, dark: bool
) -> tuple[go.Figure, int]:
    figure, colours = go.Figure(), ink(dark)
    title = "log₂ fold change" if measure == "log2fc" else "Statistic"
    own = table[measure].get(regulator.gene, np.nan)
    values = np.abs(np.append(targets[measure], own))
    edge = 1.04 * (values[np.isfinite(values)].max(initial=0) or 1)
    way = 1 if regulator.score >= 0 else -1
    rows = _by_sign(regulator, targets.assign(x=targets[measure].clip(-edge, edge)))
    placed = []
    for number, part in enumerate(rows.values()):
        expected = way * np.sign(part["weight"].iloc[0])
        shade = {"fillcolor": STATUS_COLOURS["enriched"], "opacity": 0.09, "line_width": 0, "layer": "below"}
        figure.add_shape(
            type="rect", x0=0, x1=1.3 * edge * expected, y0=number - 0.48, y1=number + 0.48, **shade
        )
        # Evenly spread heights that need no random numbers.
        heights = (np.arange(len(part)) * 0.618034 % 1 - 0.5) * 0.84
        agrees = (part["chosen"] & (part["direction"] == ("up" if expected > 0 else "down"))).to_numpy()
        # The outermost are named, so that no dot lies under a name.
        outwards = np.argsort(-expected * part["x"].to_numpy(), kind="stable")
        named = outwards[(agrees & part["x"].notna().to_numpy())[outwards]][: len(_NAME_LANES)]
        heights[named] = _NAME_LANES[: len(named)]
        placed.append(part.assign(y=number + heights, agrees=agrees))
        for gene, dot in placed[-1].iloc[named].iterrows():
            side = {"xanchor": "left" if expected > 0 else "right", "xshift": 4 * expected, "borderpad": 0}
            figure.add_annotation(
                x=dot["x"], y=dot["y"], text=label(gene, 14), showarrow=False, font_size=11, **side
            )
    dots = pd.concat(placed)
    moved = dots["chosen"] & (dots["direction"] != "none")
    activity = "activation" if way > 0 else "inhibition"
    for name, part, look in [
        ("Not in your list", dots[~moved], {"color": colours.muted, "size": 5, "opacity": 0.4}),
        ("The other way", dots[moved & ~dots["agrees"]], {"color": STATUS_COLOURS["unconfirmed"], "size": 7}),
        (f"As {activity} predicts", dots[dots["agrees"]], {"color": STATUS_COLOURS["enriched"], "size": 7}),
    ]:
        notes = [
            f"<b>{label(g)}</b><br>{title} {r[measure]:.3g}<br>weight {r['weight']:.3g}"
            for g, r in part.iterrows()
        ]
        _scatter(figure, part["x"], part["y"], notes, name=f"{name} ({len(part):,})", marker=look)

    ticks: dict[float, str] = dict(enumerate(rows))
    bottom = len(rows) - 0.5
    if not np.isnan(own):
        ticks[bottom + 0.15], bottom = "Its own gene", bottom + 0.3
        look = {"color": colours.text, "size": 11, "symbol": "diamond"}
        note = f"<b>{label(str(regulator.gene))}</b><br>{title} {own:.3g}"
        _scatter(figure, [np.clip(own, -edge, edge)], [bottom - 0.15], [note], marker=look, showlegend=False)
    figure.update_layout(
        xaxis={"title": title, "range": [-1.3 * edge, 1.3 * edge], "zerolinecolor": colours.muted},
        yaxis={"tickvals": list(ticks), "ticktext": list(ticks.values()), "range": [bottom, -0.5]},
        legend={"traceorder": "reversed", "itemsizing": "constant"},
    )
    return figure, int(70 + 130 * (bottom + 0.5))


def _scatter(figure: go.Figure, x: Any, y: Any, notes: list[str], **look: Any) -> None:
    figure.add_scatter(
        x=list(x), y=list(y), mode="markers", hovertext=notes, hovertemplate=marks.HOVER, **look
    )


def _shares(run: Run, regulator: Regulator, targets: pd.DataFrame, signed: bool) -> tuple[go.Figure, int]:
    """For genes with no measured change: the share of the targets that is in the list, beside that of all."""
    genes, figure = run.study.genes.table, go.Figure()
    rows = {f"Targets of {label(regulator.name, 18)}<br>({len(targets):,})": targets}
    rows = (_by_sign(regulator, targets) if signed else rows) | {f"All genes<br>({len(genes):,})": genes}
    for direction in dict.fromkeys(run.study.genes.chosen["direction"]):
        counts = [int((part["chosen"] & (part["direction"] == direction)).sum()) for part in rows.values()]
        figure.add_bar(
            x=[count / len(part) for count, part in zip(counts, rows.values(), strict=True)],
            y=list(rows),
            orientation="h",
            text=[f"{count:,}" if count else "" for count in counts],
            hoverinfo="skip",
            name=marks.direction_legend(run, direction),
            marker_color=DIRECTION_COLOURS[direction if signed else "mixed"],
            showlegend=signed,
        )
    axis = {"title": "Share that is in your list", "tickformat": "~%"}
    figure.update_layout(barmode="stack", xaxis=axis, yaxis_autorange="reversed")
    return figure, 70 + 62 * len(rows)
