"""The meta-weights: each expert's say in the choice of pathway, round by round."""

from arise_core.plot.layout import ink
from arise_core.plot.live_figure import Spec, legend, live_figure
from arise_core.plot.style import EXPERT_COLOURS
from arise_core.results.run import Run

EXPERT_NAMES = {"graph": "Graph expert", "noise": "Noise expert"}
# The axis grows in steps of this many rounds, so that it does not creep.
_AXIS_STEP = 25


def weights_chart(run: Run, dark: bool = False, *, span: int = 0) -> Spec:
    """`span` is the last round that the axis must hold, for looking back in a longer run."""
    first = {"graph": 0.0, "noise": 1.0}.get(run.study.settings.policy, 0.5)
    noise = [first, *(played.noise_weight for played in run.rounds)]
    shares = {"graph": [round(1 - weight, 4) for weight in noise], "noise": noise}
    lines = [
        {
            "y": share,
            "mode": "lines",
            "name": EXPERT_NAMES[expert],
            "line": {"color": EXPERT_COLOURS[expert], "width": 2},
            "hovertemplate": f"{EXPERT_NAMES[expert]}: %{{y:.0%}} after round %{{x}}<extra></extra>",
        }
        for expert, share in shares.items()
    ]
    now = {
        "x": [len(run.rounds)] * 2,
        "y": [share[-1] for share in shares.values()],
        "mode": "markers",
        "marker": {"color": [EXPERT_COLOURS[expert] for expert in shares], "size": 8},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    end = (max(span, len(run.rounds)) // _AXIS_STEP + 1) * _AXIS_STEP
    # Not a `range`: a new one would undo the user's zoom.
    extent = {"minallowed": 0, "maxallowed": end}
    axis = {"automargin": False, "zeroline": False, "tickfont": {"size": 12, "color": ink(dark).muted}}
    return live_figure(
        [*lines, now],
        dark,
        xaxis=axis | {"autorangeoptions": extent, "showgrid": False, "nticks": 7, "title": {"text": "Round"}},
        yaxis=axis
        | {
            "range": [-0.04, 1.04],
            "tickvals": [0, 0.5, 1],
            "tickformat": ".0%",
            "fixedrange": True,
            "ticklabelstandoff": 6,
        },
        annotations=[legend([("━", EXPERT_COLOURS[expert], name) for expert, name in EXPERT_NAMES.items()])],
        margin={"l": 44, "r": 14, "t": 20, "b": 38},
    )
