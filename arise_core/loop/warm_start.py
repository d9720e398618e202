"""What the list itself says about which pathways are worth asking about first."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import pdtrc

from arise_core.loop.sampling import member_weight
from arise_core.loop.tally import Tally
from arise_core.oracles.naming import MODEL_CURVE


class WarmStart:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._extensions = -1
        self._promise = np.zeros(0)

    def log_weights(self, arms: NDArray[np.intp], candidates: int) -> NDArray[np.float64]:
        """`arms` are the strongest of the candidates, in order.

        Promise settles calls sooner. Strength counts for more when many candidates wait, since the budget
        may not reach them all.
        """
        tally, settings = self._tally, self._tally.study.settings
        if self._extensions != tally.extensions:
            self._extensions, self._promise = tally.extensions, promise(tally)
        strength = -settings.head_start * candidates / len(arms) * np.log(np.arange(len(arms)) + 1.0)
        return strength + settings.promise_weight * np.log(self._promise[arms] + 0.01)


def promise(tally: Tally) -> NDArray[np.float64]:
    """Roughly, the chance that a capable model names each pathway for a query drawn for it."""
    study = tally.study
    size, everyone = study.settings.query_size, np.arange(len(tally.sizes))
    weights = np.array([side.gene_weights for side in study.sides]).T
    held = (tally.sets @ weights)[everyone, tally.side]
    listed = (tally.sets @ (weights > 0))[everyone, tally.side]
    boost = member_weight(tally.sizes, len(weights), size)
    draws = size * boost * held / (weights.sum(axis=0)[tally.side] + (boost - 1) * held)
    members = listed * -np.expm1(-draws / np.maximum(listed, 1))
    return pdtrc(np.arange(len(MODEL_CURVE) - 1), members[:, None]) @ np.diff(MODEL_CURVE)
