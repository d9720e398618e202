"""The share explained, the three live charts, and the round in words."""

from arise_core.dashboard.components import chart_input, is_narrow, live_board
from arise_core.dashboard.run.panels import FRAME, story_panel, tally_panel
from arise_core.dashboard.text import is_dark
from arise_core.plot.graph_scene import NARROW, WIDE
from arise_core.plot.live_graph import LEGEND_HEIGHT, graph_chart
from arise_core.plot.live_intervals import intervals_chart
from arise_core.plot.live_weights import weights_chart
from arise_core.results.run import Run


def board(view: Run, last_round: int) -> str | None:
    """Draw the run as it stood at `view`. Gives the id of a pathway just clicked."""
    dark, narrow = is_dark(), is_narrow()
    canvas = NARROW if narrow else WIDE
    figures = {
        "graph": (graph_chart(view, dark, canvas), canvas.height + LEGEND_HEIGHT),
        "intervals": (intervals_chart(view, dark, narrow=narrow), 400 if narrow else 330),
        "weights": (weights_chart(view, dark, span=last_round), 206),
    }
    charts = {
        name: chart_input(figure, height=height, filename=f"{name}-round-{len(view.rounds)}", tight=True)
        for name, (figure, height) in figures.items()
    }
    return live_board(
        FRAME, {"tally": tally_panel(view), "story": story_panel(view)}, charts, key="run-board"
    )
