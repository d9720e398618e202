"""The three live charts, and the round in words."""

import streamlit as st

from arise_core.dashboard.components import live_panel, live_plot
from arise_core.dashboard.run.panels import story_panel
from arise_core.dashboard.text import is_dark
from arise_core.plot.intervals import intervals_chart
from arise_core.plot.live_graph import graph_chart
from arise_core.plot.weights import weights_chart
from arise_core.results.run import Run

_GRAPH_HELP = """The co-occurrence graph, around the pathways in play. A link joins pathways that tend to be
present together. Grey links come from shared genes and published signatures. Blue links grew in this run, and
the thickest were borne out by this round’s answer.

A ring marks the pathway asked about. Squares mark the lookouts (the paper’s dominating set): a few pathways
whose answers bear on all the others that the experts weighed.

Click a pathway for its explanation. Drag to zoom."""
_INTERVALS_HELP = """The strongest pathways, and those asked about last. Each bar is an interval for how often
the oracle names the pathway. The tick is its base rate: how often it is named for random genes. To be called,
the whole bar must lie to the right of the tick. A pale bar means that it has not been named yet.

The scale is logarithmic. The interval shows consistency, and is not an effect size."""
_WEIGHTS_HELP = """The meta-weights. Two experts advise on which pathway to ask about. The graph expert learns
along the links of the graph. The noise expert looks for the question that would tell most about all promising
pathways. Whichever gives the better advice gains a larger say."""


def board(view: Run, last_round: int) -> str | None:
    """Draw the run as it stood at `view`. Gives the id of a pathway just clicked."""
    dark, number = is_dark(), len(view.rounds)

    def chart(name: str, title: str, explanation: str, figure: dict, height: int) -> str | None:
        st.markdown(f"**{title}**", help=explanation)
        return live_plot(
            figure, key=f"run-{name}", height=height, filename=f"{name}-round-{number}", tight=True
        )

    left, middle, right = st.container(key="run-board").columns([36, 34, 30], border=True, gap="xsmall")
    with left, st.container(gap=None):
        clicks = [chart("graph", "Pathways that go together", _GRAPH_HELP, graph_chart(view, dark), 530)]
    with middle, st.container(gap=None):
        intervals = intervals_chart(view, dark)
        clicks.append(chart("intervals", "Named more often than chance?", _INTERVALS_HELP, intervals, 356))
        chart("weights", "Each expert’s say", _WEIGHTS_HELP, weights_chart(view, dark, span=last_round), 150)
    with right, st.container(gap=None):
        st.markdown(f"**Round {number}**" if number else "**Before the first round**")
        clicks.append(live_panel(story_panel(view), key="run-story"))
    return next(filter(None, clicks), None)
