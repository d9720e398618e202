"""A lesson: learning one edge of the graph, and covering the graph with few questions."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy.special import betainc, betaincinv

from arise_core.inputs.options import counted
from arise_core.lessons import world
from arise_core.lessons.panels import AMBER, MUTED, Panel, translucent
from arise_core.loop.duets import greedy_dominating_set, realise
from arise_core.plot.style import EXPERT_COLOURS
from arise_core.text.findings import listed

SOURCE, TARGET = "Hypoxia", "p53 pathway"
MOST_COUNTS = 30
# In this draw the reader's link starts absent, and a few counts bring it in.
FIRST_DRAW = 2
_EDGE = world.PATHWAYS.index(SOURCE), world.PATHWAYS.index(TARGET)


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    # The Beta parameters of the one edge that the reader feeds.
    prior: tuple[float, float]
    posterior: tuple[float, float]
    edge_chances: NDArray[np.float64]
    edges: NDArray[np.bool_]
    dominating: list[int]
    steps: int

    @property
    def chance(self) -> float:
        return float(self.edge_chances[_EDGE])

    @property
    def interval(self) -> tuple[float, float]:
        low, high = betaincinv(*self.posterior, [0.025, 0.975])
        return float(low), float(high)

    @property
    def picked(self) -> list[int]:
        return self.dominating[: self.steps]

    @property
    def reached(self) -> NDArray[np.bool_]:
        return np.asarray(self.edges[self.picked].any(axis=0))

    @property
    def reading(self) -> str:
        low, high = self.interval
        edge = (
            f"When {SOURCE} is present, the chance of the {TARGET} is put at **{self.chance:.0%}** "
            f"(plausibly {low:.0%} to {high:.0%})."
        )
        if not self.picked:
            return f"{edge} No pathway has been picked yet."
        names = listed([world.PATHWAYS[node] for node in self.picked])
        if self.reached.all():
            return f"{edge} **{counted(len(self.picked), 'pick')} reach all 12** pathways: {names}."
        return f"{edge} Asking about {names} reaches **{self.reached.sum()} of 12** pathways."

    def panels(self) -> list[Panel]:
        return [
            Panel(
                f"Belief about the link {SOURCE} → {TARGET}",
                "The Beta distribution, in steps of 2%. The narrower it is, the surer the engine is.",
                self._belief(),
                height=400,
            ),
            Panel(
                "One draw of the graph",
                "Each arrow was drawn at random with its own chance, as in a round of the loop. Numbered "
                "pathways are the picks, pale blue ones are reached by a pick, and grey ones are not yet. "
                "The link that you count is amber when it is on.",
                self._network(),
                height=400,
            ),
        ]

    def _belief(self) -> go.Figure:
        # Steps, because the prior's density is infinite at zero.
        cuts = np.linspace(0, 1, 51)
        figure = go.Figure()
        curves = (("From shared genes", self.prior, MUTED), ("With your counts", self.posterior, AMBER))
        for name, shape, colour in curves:
            figure.add_scatter(
                x=(cuts[1:] + cuts[:-1]) / 2,
                y=np.diff(betainc(*shape, cuts)),
                name=name,
                line={"color": colour, "shape": "hvh"},
                fill="tozeroy",
                fillcolor=translucent(colour, 0.2),
                hovertemplate="About %{x:.0%}: %{y:.1%} of the belief<extra></extra>",
            )
        figure.add_vline(self.chance, line={"color": AMBER, "dash": "dot"})
        figure.update_xaxes(title=f"Chance of the {TARGET}, given {SOURCE}", tickformat=".0%", range=[0, 1])
        return figure.update_yaxes(title="Share of belief", tickformat=".0%", rangemode="tozero")

    def _network(self) -> go.Figure:
        angles = np.pi / 2 - 2 * np.pi * (np.arange(len(world.PATHWAYS)) + 0.5) / len(world.PATHWAYS)
        x, y = np.cos(angles), np.sin(angles)
        figure = go.Figure()
        for source, target in np.argwhere(self.edges & ~np.eye(len(x), dtype=bool)):
            lit = source in self.picked
            yours = (source, target) == _EDGE
            colour = AMBER if yours else EXPERT_COLOURS["graph"] if lit else MUTED
            figure.add_scatter(
                x=x[[source, target]],
                y=y[[source, target]],
                line={"color": colour, "width": 2.5 if lit or yours else 1},
                marker={
                    "symbol": "arrow",
                    "angleref": "previous",
                    "size": [0, 12],
                    "standoff": 13,
                    "opacity": 1,
                    "line_width": 0,
                },
                hoverinfo="skip",
            )
        order = {node: str(number) for number, node in enumerate(self.picked, start=1)}
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers+text",
            text=[order.get(node, "") for node in range(len(x))],
            textfont={"color": "white", "weight": "bold"},
            marker={
                "size": 26,
                "color": [
                    EXPERT_COLOURS["graph"] if node in order else "#A9D3F0" if reached else MUTED
                    for node, reached in enumerate(self.reached)
                ],
            },
            hovertext=world.PATHWAYS,
            hoverinfo="text",
        )
        for name, across, up in zip(world.PATHWAYS, x, y, strict=True):
            # Shifted by pixels, so that a label clears its node at any width.
            figure.add_annotation(
                x=across,
                y=up,
                text=name.replace(" ", "<br>"),
                showarrow=False,
                font_size=11,
                xanchor="center" if abs(up) > 0.9 else "left" if across > 0 else "right",
                xshift=0 if abs(up) > 0.9 else 15 * np.sign(across),
                yshift=30 * np.sign(up) if abs(up) > 0.9 else 0,
            )
        figure.update_xaxes(visible=False, range=[-1.85, 1.85]).update_yaxes(visible=False, range=[-1.4, 1.4])
        return figure.update_layout(showlegend=False)


def observe(together: int, apart: int, steps: int, draw: int = FIRST_DRAW) -> Cooccurrence:
    """`together` and `apart` count experiments that show the source with and without the target."""
    graph, everyone = world.graph(), range(len(world.PATHWAYS))

    def edge() -> tuple[float, float]:
        alphas, betas = graph.parameters(everyone)
        return float(alphas[_EDGE]), float(betas[_EDGE])

    prior = edge()
    # These experiments say nothing of the source's other edges, so only the one edge is read from them.
    chances = graph.edge_chances(everyone)
    graph.observe([_EDGE[0]], [_EDGE[1]], together)
    graph.observe([_EDGE[0]], [], apart)
    chances[_EDGE] = graph.edge_chances(everyone)[_EDGE]
    edges = realise(chances, np.random.default_rng(draw))
    return Cooccurrence(prior, edge(), chances, edges, greedy_dominating_set(edges), steps)
