"""A lesson: one long question against many small ones."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.lessons import world
from arise_core.lessons.panels import AMBER, GOOD, MUTED, Panel, share_bars
from arise_core.oracles.protocol import Answer
from arise_core.oracles.simulated import Simulation

LENGTHS = (60, 100, 150, 200, 300, 400, 500)
ATTENTION = 60
LISTS = 5
# One question is cheap, so it is repeated to steady the estimate.
_TRIES = 10
_ONCE, _MANY = "One long question", "Many small questions"


@dataclass(frozen=True, eq=False)
class Comparison:
    # For each planted pathway, the share of tries that found it.
    once: NDArray[np.float64]
    many: NDArray[np.float64]
    questions: float
    # The first list in the order sent, and the genes cited for planted pathways: by a median try, and
    # by the loop.
    genes: tuple[str, ...]
    cited_once: frozenset[str]
    cited_many: frozenset[str]

    @property
    def reading(self) -> str:
        verdict = (
            "While the list is this short, asking once is cheap and does well."
            if len(self.genes) <= ATTENTION
            else f"In the long question, {len(self.genes) - ATTENTION} genes went unread."
        )
        return (
            f"With {len(self.genes)} genes, one long question finds **{self.once.mean():.0%}** of the "
            f"planted pathways. About {self.questions:.0f} small ones find **{self.many.mean():.0%}**. "
            f"{verdict}"
        )

    def panels(self) -> list[Panel]:
        bars = share_bars(
            list(world.SIGNAL),
            {_ONCE: (self.once.tolist(), AMBER), _MANY: (self.many.tolist(), GOOD)},
            "Share of tries that found it",
        )
        return [
            Panel(
                "How often each planted pathway is found",
                f"Over {LISTS} lists. Asking once counts any mention. The loop counts only a call.",
                bars,
            ),
            Panel(
                "Which planted genes were cited",
                "One of the lists, in the order sent. Each mark is a gene of a planted pathway. It is "
                "coloured if an answer cited it as evidence, and grey if none did.",
                self._strip(),
            ),
        ]

    def _strip(self) -> go.Figure:
        planted = {gene for pathway in world.SIGNAL for gene in world.members(pathway)}
        places = {gene: place for place, gene in enumerate(self.genes, start=1) if gene in planted}
        figure = go.Figure()
        for way, cited, colour in ((_ONCE, self.cited_once, AMBER), (_MANY, self.cited_many, GOOD)):
            figure.add_scatter(
                x=list(places.values()),
                y=[f"{way.replace(' question', '<br>question')}<br><b>{len(cited)} of {len(places)}</b>"]
                * len(places),
                text=list(places),
                mode="markers",
                marker={
                    "symbol": "line-ns-open",
                    "size": [34 if gene in cited else 12 for gene in places],
                    "color": [colour if gene in cited else MUTED for gene in places],
                    "line_width": 2,
                    "opacity": 1,
                },
                hovertemplate="%{text}<extra></extra>",
            )
        figure.update_xaxes(title="Place in the list", range=[0, len(self.genes) + 1], showgrid=False)
        return figure.update_yaxes(range=[1.6, -0.6]).update_layout(showlegend=False)


@lru_cache(maxsize=len(LENGTHS))
def compare(length: int) -> Comparison:
    once, runs = [], []
    for seed in range(LISTS):
        genes = world.planted_list(world.SIGNAL, length, seed)
        loop = world.start_loop(genes, Simulation(attention=ATTENTION), seed=seed, rounds=60)
        once += world.ask(loop, [genes.genes] * _TRIES)
        runs.append(loop.finish())
    named = [[found.pathway for found in answer.named] for answer in once]
    return Comparison(
        once=np.mean([[name in names for name in world.SIGNAL] for names in named], axis=0),
        many=np.mean([[name in world.calls(run) for name in world.SIGNAL] for run in runs], axis=0),
        questions=float(np.mean([sum(played.questions for played in run.rounds) for run in runs])),
        genes=tuple(runs[0].study.genes.genes),
        cited_once=sorted((_cited([answer]) for answer in once[:_TRIES]), key=len)[_TRIES // 2],
        cited_many=_cited([played.answer for played in runs[0].rounds if played.is_trial]),
    )


def _cited(answers: list[Answer]) -> frozenset[str]:
    found = (named for answer in answers for named in answer.named if named.pathway in world.SIGNAL)
    return frozenset(gene for named in found for gene in named.genes)
