"""Algorithm 3: consult both experts, mix their advice, and pass the losses back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.duets.graph_expert import GraphExpert, greedy_dominating_set, realise
from arise_core.loop.duets.meta_expert import MetaExpert
from arise_core.loop.duets.noise_expert import NoiseExpert


@dataclass(frozen=True, eq=False)
class Consultation:
    """One round's advice. Every array, and `dominating`, is by position in `arms`."""

    arms: NDArray[np.intp]
    edge_chances: NDArray[np.float64]
    edges: NDArray[np.bool_]
    dominating: list[int]
    graph: NDArray[np.float64]
    noise: NDArray[np.float64]
    noise_weight: float

    @property
    def mixed(self) -> NDArray[np.float64]:
        return (1 - self.noise_weight) * self.graph + self.noise_weight * self.noise


@dataclass
class Duets:
    """`fixed_noise_weight` of 0 or 1 follows one expert alone."""

    graph: GraphExpert
    noise: NoiseExpert
    meta: MetaExpert
    fixed_noise_weight: float | None = None

    @property
    def noise_weight(self) -> float:
        return self.meta.noise_weight if self.fixed_noise_weight is None else self.fixed_noise_weight

    def consult(
        self,
        arms: NDArray[np.intp],
        edge_chances: NDArray[np.float64],
        quality: NDArray[np.float64],
        rng: np.random.Generator,
        head_start: NDArray[np.float64] | None = None,
    ) -> Consultation:
        """Advice on the playable `arms`. `head_start` is a log weight that both experts add to their own."""
        head_start = np.zeros(len(arms)) if head_start is None else head_start
        edges = realise(edge_chances, rng)
        dominating = greedy_dominating_set(edges)
        return Consultation(
            arms=arms,
            edge_chances=edge_chances,
            edges=edges,
            dominating=dominating,
            graph=self.graph.advise(arms, dominating, head_start),
            noise=self.noise.advise(arms, quality, head_start),
            noise_weight=self.noise_weight,
        )

    def learn(
        self,
        advice: Consultation,
        played: int,
        losses: NDArray[np.float64],
        chance_seen: NDArray[np.float64] | None = None,
    ) -> None:
        """`chance_seen` replaces the importance weights' usual denominator, the chance under the mix."""
        if chance_seen is None:
            chance_seen = advice.mixed @ advice.edge_chances
        self.graph.learn(advice.arms, losses, advice.edges[played], chance_seen)
        self.noise.learn(advice.arms, losses)
        self.meta.learn(float(advice.graph @ losses), float(advice.noise @ losses))
