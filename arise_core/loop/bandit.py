"""DUETS applied to pathways: which one the next query is drawn for, and what an answer is worth."""

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.loop.beliefs import Beliefs
from arise_core.loop.duets import Consultation, Duets, GraphExpert, MetaExpert, NoiseExpert
from arise_core.loop.record import Advice, Round
from arise_core.loop.similarity import closed_world, open_world
from arise_core.loop.tally import Tally
from arise_core.loop.warm_start import WarmStart
from arise_core.settings import Settings

# The experts weigh this many pathways in a round: the strongest after a warm start, else a random sample.
_WARM_ARMS = 30
_COLD_ARMS = 300
_RECORDED_ADVICE = 5


def losses(
    named: NDArray[np.bool_],
    confidence: NDArray[np.float64],
    relevance: NDArray[np.float64],
    settings: Settings,
) -> NDArray[np.float64]:
    """Equation 6. As printed it gives a confident hit the highest loss; as a reward, the lowest."""
    absent = ~named * relevance * settings.absence_confidence
    if settings.loss == "printed":
        return named * confidence + absent
    return (1 - (named * confidence - absent)) / 2


class Bandit:
    def __init__(self, tally: Tally, beliefs: Beliefs, noise_weight: float = 0.5) -> None:
        self._study, self._beliefs, self._warm_start = tally.study, beliefs, WarmStart(tally)
        settings, arms = tally.study.settings, len(tally.study.family)
        # The loss of a pathway on which a round has no bearing.
        neutral = 0.5 if settings.loss == "reward" else 0.0
        self.duets = Duets(
            GraphExpert(
                arms,
                rate=settings.graph_rate,
                exploration=settings.graph_exploration,
                smoothing=settings.graph_smoothing,
                baseline=neutral,
            ),
            NoiseExpert(
                arms,
                rate=settings.noise_rate,
                forgetting=settings.noise_forgetting,
                first_estimate=1 - neutral,
                baseline=neutral,
            ),
            MetaExpert(rate=settings.meta_rate, share=settings.meta_share, first_weight=noise_weight),
            fixed_noise_weight={"graph": 0.0, "noise": 1.0}.get(settings.policy),
        )
        self._place_in_pool = np.full(arms, -1)
        self._pool_quality = np.zeros((0, 0))
        self._pool_revision = -1

    def choose(
        self, candidates: NDArray[np.intp], alternatives: dict[int, int], rng: np.random.Generator
    ) -> tuple[int, Consultation]:
        """`candidates` come strongest first. `alternatives` gives the pathway that each would replace."""
        settings = self._study.settings
        if settings.warm_start and settings.policy != "uniform":
            arms = candidates[:_WARM_ARMS]
            head_start = self._warm_start.log_weights(arms, len(candidates), alternatives)
        else:
            arms = rng.permutation(candidates)[:_COLD_ARMS]
            head_start = np.zeros(len(arms))
        edge_chances = self._beliefs.graph.edge_chances(arms.tolist())
        advice = self.duets.consult(arms, edge_chances, self._quality(arms, candidates), rng, head_start)
        if settings.policy in ("uniform", "strongest"):
            return int(arms[0]), advice
        return int(rng.choice(arms, p=advice.mixed)), advice

    def learn(self, advice: Consultation, played: Round) -> tuple[float, float] | None:
        """Returns the mean loss of each expert's advice."""
        family = self._study.family
        is_arm = advice.arms == family.index.get(played.arm or "", -1)
        if played.failed or not is_arm.any():
            return None
        hits = {family.index[hit.pathway]: hit.confidence for hit in played.hits}
        confidence = np.array([hits.get(arm, np.nan) for arm in advice.arms.tolist()])
        posterior = self._beliefs.mapping.posterior(positions(played.genes, family.gene_index), advice.arms)
        # The query was drawn for the arm, so silence counts against it whatever genes came up.
        relevance = np.where(is_arm, 1.0, posterior)
        loss = losses(~np.isnan(confidence), np.nan_to_num(confidence), relevance, self._study.settings)
        self.duets.learn(advice, int(is_arm.argmax()), loss)
        return round(float(advice.graph @ loss), 4), round(float(advice.noise @ loss), 4)

    def summary(self, advice: Consultation, arm: int, candidates: int) -> Advice:
        ids = [self._study.family.ids[pathway] for pathway in advice.arms]

        def leading(chances: NDArray[np.float64]) -> dict[str, float]:
            first = np.argsort(-chances, kind="stable")[:_RECORDED_ADVICE]
            return {ids[place]: round(float(chances[place]), 4) for place in first}

        return Advice(
            candidates=candidates,
            graph=leading(advice.graph),
            noise=leading(advice.noise),
            noise_weight=round(advice.noise_weight, 4),
            dominating=tuple(ids[place] for place in advice.dominating),
            arm_chance=round(float(advice.mixed[advice.arms == arm][0]), 4),
        )

    def _quality(self, arms: NDArray[np.intp], candidates: NDArray[np.intp]) -> NDArray[np.float64]:
        """Worked out for twice the arms, and again when those run out or a pathway gains a gene."""
        mapping = self._beliefs.mapping
        if self._pool_revision != mapping.revision or (self._place_in_pool[arms] < 0).any():
            pool = np.union1d(arms, candidates[: 2 * _WARM_ARMS])
            self._pool_revision, self._pool_quality = mapping.revision, self._similarity(pool)
            self._place_in_pool[:] = -1
            self._place_in_pool[pool] = np.arange(len(pool))
        places = self._place_in_pool[arms]
        return self._pool_quality[places][:, places]

    def _similarity(self, pathways: NDArray[np.intp]) -> NDArray[np.float64]:
        settings, mapping = self._study.settings, self._beliefs.mapping
        if settings.similarity == "closed":
            return closed_world(mapping, pathways, settings.query_size)
        # Equation 5 has no scale of its own. Measure it against a query drawn for the target itself.
        gain = open_world(mapping, pathways, settings.query_size)
        return np.minimum(gain / np.diag(gain), 1.0)
