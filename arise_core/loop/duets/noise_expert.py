"""The expert that sees every arm's loss through noise, and looks one step ahead."""

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.duets.graph_expert import normalise


class NoiseExpert:
    """Prefers the arm whose query should say most about the arms that pay.

        utility(i) = sum over j of quality(i, j) * (estimated reward(j) - baseline)

    The estimate is the mean of 1 - loss, or a moving average when `forgetting` is set.
    """

    def __init__(
        self,
        arms: int,
        *,
        rate: float,
        forgetting: float | None = None,
        first_estimate: float = 1.0,
        baseline: float = 0.0,
    ) -> None:
        self.rewards = np.full(arms, first_estimate)
        self._observations = np.zeros(arms)
        self._rate = rate
        self._forgetting = forgetting
        self._baseline = baseline

    def advise(
        self, arms: NDArray[np.intp], quality: NDArray[np.float64], head_start: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        utility = quality @ (self.rewards[arms] - self._baseline)
        return normalise(self._rate * utility + head_start)

    def learn(self, arms: NDArray[np.intp], losses: NDArray[np.float64]) -> None:
        self._observations[arms] += 1
        step = 1 / self._observations[arms] if self._forgetting is None else self._forgetting
        self.rewards[arms] += step * (1 - losses - self.rewards[arms])
