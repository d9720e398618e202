"""The referee: Hedge over the two experts."""

from scipy.special import expit, logit


class MetaExpert:
    """Keeps the log of the ratio of the two Hedge weights.

    After each round `share` of the weight is dealt out evenly again (fixed share), so that an expert who
    fell behind can come back. For the first `warm_up` rounds the mix is fixed and nothing is learned.
    """

    def __init__(
        self,
        *,
        rate: float,
        share: float = 0.0,
        first_weight: float = 0.5,
        warm_up: int = 0,
        warm_up_weight: float = 0.5,
    ) -> None:
        self._log_ratio = float(logit(min(max(first_weight, 1e-4), 1 - 1e-4)))
        self._rate = rate
        self._share = share
        self._warm_up = warm_up
        self._warm_up_weight = warm_up_weight

    @property
    def noise_weight(self) -> float:
        """The NoiseExpert's part of the mix, the paper's alpha."""
        return self._warm_up_weight if self._warm_up else float(expit(self._log_ratio))

    def learn(self, graph_loss: float, noise_loss: float) -> None:
        if self._warm_up:
            self._warm_up -= 1
            return
        self._log_ratio += self._rate * (graph_loss - noise_loss)
        if self._share:
            self._log_ratio = float(logit((1 - self._share) * self.noise_weight + self._share / 2))
