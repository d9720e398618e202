"""The expert that sees an arm's loss only along the edges of a random feedback graph."""

import numpy as np
from numpy.typing import NDArray


def normalise(log_weights: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def realise(edge_chances: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.bool_]:
    """One draw of the graph: entry [i, j] says that playing i reveals j."""
    return rng.random(edge_chances.shape) < edge_chances


def greedy_dominating_set(edges: NDArray[np.bool_]) -> list[int]:
    """Nodes that together reach every node, in the order picked. Ties go to the earlier node."""
    reach = edges.copy()
    np.fill_diagonal(reach, True)
    # As floats, every node's gain is one matrix product, which is far cheaper than boolean indexing.
    counts, uncovered = reach.astype(np.float32), np.ones(len(edges), dtype=np.float32)
    picked, left = [], len(edges)
    while left:
        gain = counts.dot(uncovered)
        best = int(gain.argmax())
        picked.append(best)
        left -= int(gain[best])
        uncovered[reach[best]] = 0
    return picked


class GraphExpert:
    """Exponential weights, with a share of the advice kept for a dominating set.

    `baseline` is taken off each loss before it is importance-weighted. The estimate stays unbiased up to a
    constant, but an arm no longer loses weight merely for having been seen.
    """

    def __init__(
        self,
        arms: int,
        *,
        rate: float,
        exploration: float,
        smoothing: float = 0.0,
        cap: float = np.inf,
        baseline: float = 0.0,
    ) -> None:
        self.log_weights = np.zeros(arms)
        self._rate = rate
        self._exploration = exploration
        self._smoothing = smoothing
        self._cap = cap
        self._baseline = baseline

    def advise(
        self, arms: NDArray[np.intp], dominating: list[int], head_start: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        advice = (1 - self._exploration) * normalise(self.log_weights[arms] + head_start)
        advice[dominating] += self._exploration / len(dominating)
        return advice

    def learn(
        self,
        arms: NDArray[np.intp],
        losses: NDArray[np.float64],
        seen: NDArray[np.bool_],
        chance_seen: NDArray[np.float64],
    ) -> None:
        estimates = (losses[seen] - self._baseline) / (chance_seen[seen] + self._smoothing)
        self.log_weights[arms[seen]] -= self._rate * estimates.clip(-self._cap, self._cap)
