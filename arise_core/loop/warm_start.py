"""What the list itself says about which pathways are worth asking about first."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import pdtrc

from arise_core.loop.sampling import member_weight
from arise_core.loop.tally import Tally
from arise_core.oracles.naming import MODEL_CURVE

# An alternative starts with this log weight, beside that of the pathway that it would replace.
_ALTERNATIVE = -3.0


class WarmStart:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._known: dict[tuple[int, int], float] = {}

    def log_weights(
        self, arms: NDArray[np.intp], candidates: int, alternatives: dict[int, int]
    ) -> NDArray[np.float64]:
        """`arms` are the strongest of the candidates, in order.

        A pathway that is likely to be named is settled sooner. Strength counts for more when many
        candidates wait, since the budget may not reach them all.
        """
        settings = self._tally.study.settings
        strength = -settings.head_start * candidates / len(arms) * np.log(np.arange(len(arms)) + 1.0)
        chances = np.array([self._hit_chance(arm) for arm in arms.tolist()])
        weights: dict[int, float] = dict(
            zip(arms.tolist(), strength + settings.promise_weight * np.log(chances + 0.01), strict=True)
        )
        return np.array(
            [
                weights.get(alternatives[arm], own) + _ALTERNATIVE if arm in alternatives else own
                for arm, own in weights.items()
            ]
        )

    def _hit_chance(self, pathway: int) -> float:
        """Roughly, the chance that a capable model names the pathway for a query drawn for it."""
        tally, size = self._tally, self._tally.study.settings.query_size
        if (key := (pathway, tally.sizes[pathway])) not in self._known:
            side = tally.study.sides[tally.side[pathway]]
            weights = side.gene_weights[tally.members[pathway]]
            held, listed = weights.sum(), np.count_nonzero(weights)
            boost = member_weight(len(weights), side.background, size)
            draws = size * boost * held / (side.weights.sum() + (boost - 1) * held)
            members = listed * -np.expm1(-draws / max(listed, 1))
            self._known[key] = pdtrc(np.arange(len(MODEL_CURVE) - 1), members) @ np.diff(MODEL_CURVE)
        return self._known[key]
