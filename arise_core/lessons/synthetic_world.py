"""The paper's synthetic study (appendix A.0.1), played by the engine's own DUETS.

The paper leaves four things open. Here the quality jitter has a standard deviation of 0.02, an arm reveals
itself as it does any arm of its cluster, hubs are drawn independently of the relevant arms, and the
NoiseExpert's moving average starts at zero.
"""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.duets import Duets, GraphExpert, MetaExpert, NoiseExpert, realise

ARMS, CLUSTERS, ROUNDS, SEEDS = 60, 3, 500, 40
RELEVANT = 6
POLICIES = ("DUETS", "NoiseOnly", "GraphOnly", "Uniform")
RANKINGS = ("Inverse propensity", "Posterior mean")
_HUBS_PER_CLUSTER = 5
_FIXED_NOISE_WEIGHT = {"DUETS": None, "NoiseOnly": 1.0, "GraphOnly": 0.0}
_EPSILON = 1e-12
_PLAYING = Lock()


@dataclass(frozen=True, eq=False)
class Environment:
    relevant: NDArray[np.bool_]
    # The paper's P and S: row i is the chance that playing i reveals each arm, and how well.
    reveals: NDArray[np.float64]
    quality: NDArray[np.float64]

    @property
    def success_rates(self) -> NDArray[np.float64]:
        return np.where(self.relevant, 0.75, 0.10)


@dataclass(frozen=True, eq=False)
class History:
    """By round, and then by arm. A success counts only where it was revealed."""

    played: NDArray[np.intp]
    revealed: NDArray[np.bool_]
    successes: NDArray[np.bool_]


def make_environment(rng: np.random.Generator) -> Environment:
    size = ARMS // CLUSTERS

    def in_each_cluster(count: int) -> NDArray[np.bool_]:
        return np.concatenate([rng.permutation(size) < count for _ in range(CLUSTERS)])

    relevant, hubs = in_each_cluster(RELEVANT // CLUSTERS), in_each_cluster(_HUBS_PER_CLUSTER)
    cluster = np.arange(ARMS) // size
    together = cluster[:, None] == cluster
    return Environment(
        relevant=relevant,
        reveals=np.where(together, np.where(hubs, 0.95, 0.12)[:, None], 0.01),
        quality=np.clip(np.where(together, 0.90, 0.12) + rng.normal(0, 0.02, together.shape), 0, 1),
    )


def play(environment: Environment, policy: str, rng: np.random.Generator, rounds: int = ROUNDS) -> History:
    reveals, quality = environment.reveals, environment.quality
    outcomes = rng.random((rounds, ARMS)) < environment.success_rates
    if policy == "Uniform":
        played = rng.integers(ARMS, size=rounds)
        revealed = realise(reveals[played], rng)
        return History(played, revealed, revealed & outcomes)

    duets = Duets(
        GraphExpert(ARMS, rate=0.25, exploration=0.35, smoothing=_EPSILON, cap=50),
        NoiseExpert(ARMS, rate=1.0, forgetting=0.05, first_estimate=0.0),
        MetaExpert(rate=1.5, warm_up=40, warm_up_weight=0.2),
        fixed_noise_weight=_FIXED_NOISE_WEIGHT[policy],
    )
    arms, lookahead = np.arange(ARMS), quality * reveals
    played, revealed = np.zeros(rounds, dtype=np.intp), np.zeros((rounds, ARMS), dtype=bool)
    for number, luck in enumerate(rng.random(rounds)):
        advice = duets.consult(arms, reveals, lookahead, rng)
        # The same draw as `rng.choice`, without its costly checks.
        cumulative = advice.mixed.cumsum()
        played[number] = arm = int(cumulative.searchsorted(luck * cumulative[-1]))
        revealed[number] = seen = advice.edges[arm]
        duets.learn(advice, arm, 1 - (seen & outcomes[number]) * quality[arm], chance_seen=reveals[arm])
    return History(played, revealed, revealed & outcomes)


def inverse_propensity(environment: Environment, history: History) -> NDArray[np.float64]:
    """The paper's running score of each arm."""
    reveals, quality = environment.reveals[history.played], environment.quality[history.played]
    return np.cumsum(history.successes * quality / (reveals * quality + _EPSILON), axis=0)


def posterior_mean(history: History) -> NDArray[np.float64]:
    """Each arm's success rate among the times it was seen, from a flat prior. It is not in the paper."""
    return (1 + history.successes.cumsum(axis=0)) / (2 + history.revealed.cumsum(axis=0))


def recall(scores: NDArray[np.float64], relevant: NDArray[np.bool_]) -> NDArray[np.float64]:
    """In each round, the share of the relevant arms that are among as many top scorers."""
    top = np.argsort(-scores, axis=1, kind="stable")[:, : relevant.sum()]
    return relevant[top].mean(axis=1)


def recalls(seed: int) -> NDArray[np.float64]:
    """By ranking, policy and round. Every policy meets the same environment."""
    # A whole class may ask at once, and a cache alone would let each of them play the same seed.
    with _PLAYING:
        return _recalls(seed)


def seeds_played() -> int:
    return _recalls.cache_info().currsize


def forget() -> None:
    _recalls.cache_clear()


@lru_cache(maxsize=SEEDS)
def _recalls(seed: int) -> NDArray[np.float64]:
    environment = make_environment(np.random.default_rng([seed, 0]))
    curves = np.zeros((len(RANKINGS), len(POLICIES), ROUNDS))
    for number, policy in enumerate(POLICIES):
        history = play(environment, policy, np.random.default_rng([seed, number + 1]))
        curves[0, number] = recall(inverse_propensity(environment, history), environment.relevant)
        curves[1, number] = recall(posterior_mean(history), environment.relevant)
    curves.setflags(write=False)
    return curves
