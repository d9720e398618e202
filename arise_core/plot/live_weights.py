"""How each expert's advice paid, and the say that it earned (the meta-weights), round by round."""

from arise_core.plot.layout import ink
from arise_core.plot.live_figure import Spec, label, legend, live_figure, round_axis
from arise_core.plot.style import EXPERT_COLOURS
from arise_core.results.run import Run
from arise_core.text.experts import EXPERT_NAMES, payoffs, say_history

# Half the height of the axis of the say: the least of these that holds the run so far.
_REACHES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
# More marks would run together, so a longer run gets lines.
_MOST_MARKS = 80
# Where the experts agree, the ring and the dot share a place.
_MARKERS: dict[str, Spec] = {
    "graph": {"symbol": "circle-open", "size": 8, "line": {"width": 1.4}},
    "noise": {"size": 4.5},
}


def weights_chart(run: Run, dark: bool = False, *, span: int = 0) -> Spec:
    """`span` is the last round that the axis must hold, for looking back in a longer run."""
    says, muted = say_history(run), ink(dark).muted
    lines = [
        {
            "y": say,
            "mode": "lines",
            "name": EXPERT_NAMES[expert],
            "line": {"color": EXPERT_COLOURS[expert], "width": 2},
            "hovertemplate": "%{fullData.name}: %{y:.1%} of the say after round %{x}<extra></extra>",
        }
        for expert, say in says.items()
    ]
    furthest = max(abs(say - 0.5) for say in says["noise"])
    reach = next(reach for reach in _REACHES if reach >= furthest)
    axis = {
        "automargin": False,
        "fixedrange": True,
        "zeroline": False,
        "ticklabelstandoff": 4,
        "tickfont": {"size": 12, "color": muted},
    }
    return live_figure(
        [*lines, *_advice_marks(run)],
        dark,
        xaxis=round_axis(run, span, dark),
        yaxis=axis
        | {
            "domain": [0, 0.5],
            "range": [0.5 - 1.1 * reach, 0.5 + 1.1 * reach],
            "tickvals": [0.5 - reach, 0.5, 0.5 + reach],
            "tickformat": ".0%",
            "title": {"text": "Say"},
        },
        yaxis2=axis | {"domain": [0.58, 1], "range": [-0.1, 1.1], "dtick": 0.5, "title": {"text": "Payoff"}},
        annotations=[
            legend([(mark, EXPERT_COLOURS[e], EXPERT_NAMES[e]) for e, mark in zip(says, "○●", strict=True)])
        ],
        margin={"l": 58, "r": 14, "t": 20, "b": 36},
    )


def _advice_marks(run: Run) -> list[Spec]:
    family = run.study.family
    judged = [(played, paid) for played in run.rounds if (paid := payoffs(played))]
    marks = []
    for expert, name in EXPERT_NAMES.items():
        favourites = [next(iter(getattr(played.advice, expert))) for played, _ in judged]
        names = {pathway: label(family.names[family.index[pathway]], 40, 2) for pathway in set(favourites)}
        marks.append(
            {
                "name": f"{name}’s advice",
                "x": [played.number for played, _ in judged],
                "y": [paid[expert] for _, paid in judged],
                "yaxis": "y2",
                "mode": "markers" if len(judged) <= _MOST_MARKS else "lines",
                "line": {"color": EXPERT_COLOURS[expert], "width": 1},
                "marker": _MARKERS[expert] | {"color": EXPERT_COLOURS[expert]},
                "customdata": favourites,
                "hovertext": [names[pathway] for pathway in favourites],
                "hovertemplate": f"Round %{{x}}: the {name.lower()} favoured<br><b>%{{hovertext}}</b><br>"
                "Its advice paid %{y:.2f}<extra></extra>",
            }
        )
    return marks
