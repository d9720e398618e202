"""The list's sides (up, down, both), and the weight of each gene on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arise_core.inputs.gene_list import GeneList
from arise_core.stats.ranking import halving_weights, rank_weights

# "all" is the one side of a list with no directions.
SideName = Literal["up", "down", "both", "all"]


@dataclass(frozen=True, eq=False)
class Side:
    """Genes by their position in the background, strongest first."""

    name: SideName
    genes: NDArray[np.intp]
    weights: NDArray[np.int64]
    background: int

    @cached_property
    def gene_weights(self) -> NDArray[np.int64]:
        """A weight for every background gene, 0 for those not on this side."""
        weights = np.zeros(self.background, dtype=np.int64)
        weights[self.genes] = self.weights
        return weights

    def without(self, genes: NDArray[np.bool_]) -> "Side":
        kept = ~genes[self.genes]
        return Side(self.name, self.genes[kept], self.weights[kept], self.background)


def make_sides(genes: GeneList, gene_weights: str = "halvings") -> tuple[Side, ...]:
    """Up, down and both, leaving out any that is empty or repeats another. The last holds the whole list."""
    weigh = halving_weights if gene_weights == "halvings" else rank_weights
    chosen = genes.table["chosen"].to_numpy(dtype=bool)
    ranks = genes.table["rank"].to_numpy()
    up, down = (chosen & (genes.table["direction"] == way).to_numpy(dtype=bool) for way in ("up", "down"))
    masks: dict[SideName, NDArray[np.bool_]] = {"up": up, "down": down}
    if chosen.sum() > max(up.sum(), down.sum()):
        masks["both" if up.any() or down.any() else "all"] = chosen
    return tuple(
        Side(name, np.flatnonzero(mask), weigh(ranks[mask]), len(chosen))
        for name, mask in masks.items()
        if mask.any()
    )
