"""A lesson: from genes to a posterior over pathways, and two ideas of similarity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.inputs.options import counted
from arise_core.lessons import world
from arise_core.lessons.panels import AMBER, BLUE, GOOD, Panel, share_bars
from arise_core.loop.similarity import closed_world
from arise_core.text.findings import listed

FIRST_GENES = ("LDHA", "PGK1")


@dataclass(frozen=True, eq=False)
class Evidence:
    """The similarities are those of every pathway to the likeliest one."""

    genes: tuple[str, ...]
    query_size: int
    posterior: NDArray[np.float64]
    open: NDArray[np.float64]
    closed: NDArray[np.float64]

    @property
    def leader(self) -> str:
        return world.PATHWAYS[self.posterior.argmax()]

    @property
    def nearest(self) -> int:
        return int(np.argsort(-self.open, kind="stable")[1])

    @property
    def reading(self) -> str:
        first, second = np.argsort(-self.posterior, kind="stable")[:2]
        if not self.genes:
            belief = f"With no genes, all twelve pathways are equally likely: {self.posterior[0]:.0%} each."
        else:
            clear = self.posterior[first] > 2 * self.posterior[second]
            genes = listed(self.genes) if len(self.genes) <= 4 else f"these {len(self.genes)} genes"
            belief = (
                f"Given {genes}, **{self.leader}** leads with **{self.posterior[first]:.0%}**"
                f"{', well ahead of' if clear else ', but cannot be told apart from'} "
                f"{world.PATHWAYS[second]} ({self.posterior[second]:.0%})."
            )
        closed = self.closed[self.nearest]
        return (
            f"{belief} For a question of {counted(self.query_size, 'gene')}, its closest relative, "
            f"{world.PATHWAYS[self.nearest]}, is {self.open[self.nearest]:.0%} alike in the open world and "
            f"{f'{closed:.0%}' if closed >= 0.01 else 'under 1%'} in the closed one."
        )

    def panels(self) -> list[Panel]:
        similarities = {
            "Open world": (self.open.tolist(), BLUE),
            "Closed world": (self.closed.tolist(), AMBER),
        }
        return [
            Panel(
                "Which pathway did these genes come from?",
                "The posterior. It takes one of the twelve to be the only source, so the bars sum to 100%.",
                share_bars(world.PATHWAYS, {"Posterior": (self.posterior.tolist(), GOOD)}, "Probability"),
                height=420,
            ),
            Panel(
                f"How alike is each one to {self.leader}?",
                "How much a question drawn for the leading pathway says about each other one. One drawn for "
                "that pathway itself counts as 100%.",
                share_bars(world.PATHWAYS, similarities, "Similarity").update_traces(text=None),
                height=420,
            ),
        ]


def weigh(genes: Sequence[str], query_size: int) -> Evidence:
    mapping, everyone = world.mapping(), np.arange(len(world.PATHWAYS))
    posterior = mapping.posterior(positions(genes, world.family().gene_index), everyone)
    leader = posterior.argmax()
    return Evidence(
        genes=tuple(genes),
        query_size=query_size,
        posterior=posterior,
        open=world.open_similarity(query_size)[leader],
        closed=closed_world(mapping, everyone, query_size)[leader],
    )
