"""A lesson: DUETS in worlds where the NoiseExpert's map is right, wrong, or repaired."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.lessons import world
from arise_core.lessons.panels import MUTED, Panel, share_bars, translucent
from arise_core.loop.bandit import losses
from arise_core.loop.duets import Duets, GraphExpert, MetaExpert, NoiseExpert
from arise_core.oracles.simulated import Simulation
from arise_core.plot.style import EXPERT_COLOURS
from arise_core.settings import make_settings

ROUNDS = 80
REPEATS = 6
PLANTED = "Hypoxia"
# Glycolysis shares half of its genes, so the model names it too.
_REWARDED = (PLANTED, "Glycolysis")
# For each world, the rounds in which the NoiseExpert's map has its labels mixed up.
WORLDS = {
    "The gene sets are right": range(0),
    "The gene sets are mislabelled": range(ROUNDS),
    "Mislabelled, then repaired halfway": range(ROUNDS // 2),
}
FIXED_SHARE = 0.03
_ARMS = np.arange(len(world.PATHWAYS))


@dataclass(frozen=True, eq=False)
class Trust:
    # The NoiseExpert's part of the mix, by repeat and round, from round 0.
    noise_weights: NDArray[np.float64]
    # Each expert's advice in the last round, averaged over the repeats.
    graph_advice: NDArray[np.float64]
    noise_advice: NDArray[np.float64]
    repaired_at: int | None

    @property
    def final(self) -> float:
        return float(self.noise_weights[:, -1].mean())

    @property
    def reading(self) -> str:
        planted = np.isin(world.PATHWAYS, _REWARDED)
        trusted = "noise expert" if self.final > 0.5 else "graph expert"
        return (
            f"After {ROUNDS} rounds the referee gives **{max(self.final, 1 - self.final):.0%} of the say to "
            f"the {trusted}**. By then the noise expert puts {self.noise_advice[planted].sum():.0%} of its "
            "advice on the two pathways that hold the planted genes, and the graph expert "
            f"{self.graph_advice[planted].sum():.0%}."
        )

    def panels(self) -> list[Panel]:
        advice = {
            "Graph expert": (self.graph_advice.tolist(), EXPERT_COLOURS["graph"]),
            "Noise expert": (self.noise_advice.tolist(), EXPERT_COLOURS["noise"]),
        }
        rows = [f"<b>{name}</b>" if name in _REWARDED else name for name in world.PATHWAYS]
        return [
            Panel(
                "Whom the referee trusts",
                f"The two shares always sum to 100%. The figure is the mean of {REPEATS} runs.",
                self._shares(),
                height=400,
            ),
            Panel(
                "What each expert advises at the end",
                "How each would choose the next question's pathway. The two in bold hold planted genes.",
                share_bars(rows, advice, "Share of its advice").update_traces(text=None),
                height=400,
            ),
        ]

    def _shares(self) -> go.Figure:
        noise = self.noise_weights.mean(axis=0)
        figure = go.Figure()
        for name, expert, share in (("Graph expert", "graph", 1 - noise), ("Noise expert", "noise", noise)):
            figure.add_scatter(
                y=share,
                name=name,
                stackgroup="trust",
                line={"color": EXPERT_COLOURS[expert], "width": 1},
                fillcolor=translucent(EXPERT_COLOURS[expert], 0.6),
                hovertemplate="Round %{x}: %{y:.0%}<extra>%{fullData.name}</extra>",
            )
        if self.repaired_at is not None:
            figure.add_vline(
                self.repaired_at, line={"color": MUTED, "dash": "dot"}, annotation_text=" repaired"
            )
        figure.update_xaxes(title="Round").update_yaxes(
            title="Share of the say", tickformat=".0%", range=[0, 1]
        )
        return figure.update_layout(legend_traceorder="normal")


@lru_cache(maxsize=2 * len(WORLDS))
def contest(world_name: str, *, forgiving: bool) -> Trust:
    mislabelled = WORLDS[world_name]
    edge_chances, right = world.graph().edge_chances(_ARMS.tolist()), world.open_similarity()
    # Every pathway takes the label of one from another theme.
    wrong = np.roll(right, len(_ARMS) // 2, axis=0)
    weights = np.full((REPEATS, ROUNDS + 1), 0.5)
    last = []
    for seed in range(REPEATS):
        rng = np.random.default_rng(seed)
        duets = Duets(
            GraphExpert(len(_ARMS), rate=0.5, exploration=0.35, smoothing=0.1, baseline=0.5),
            NoiseExpert(len(_ARMS), rate=12.0, first_estimate=0.5, baseline=0.5),
            MetaExpert(rate=1.5, share=FIXED_SHARE if forgiving else 0.0),
        )
        for number, loss in enumerate(_losses(seed)):
            advice = duets.consult(_ARMS, edge_chances, wrong if number in mislabelled else right, rng)
            duets.learn(advice, int(rng.choice(_ARMS, p=advice.mixed)), loss)
            weights[seed, number + 1] = duets.noise_weight
        last.append((advice.graph, advice.noise))
    graph_advice, noise_advice = np.mean(last, axis=0)
    repaired_at = mislabelled.stop if 0 < mislabelled.stop < ROUNDS else None
    return Trust(weights, graph_advice, noise_advice, repaired_at)


@cache
def _losses(seed: int) -> NDArray[np.float64]:
    """Every world hears the same answers, so a change in trust can only come from the experts' maps."""
    genes = world.planted_list({PLANTED: 16}, 60, seed)
    loop = world.start_loop(genes, Simulation(), seed=seed)
    rng, listed = np.random.default_rng(seed), genes.genes
    queries = [rng.permutation(listed)[: world.QUERY_SIZE].tolist() for _ in range(ROUNDS)]
    mapping, settings = world.mapping(), make_settings(absence_confidence=0.5)
    rounds = []
    for query, answer in zip(queries, world.ask(loop, queries), strict=True):
        named = np.isin(world.PATHWAYS, [found.pathway for found in answer.named])
        relevance = mapping.posterior(positions(query, world.family().gene_index), _ARMS)
        rounds.append(losses(named, np.ones(len(_ARMS)), relevance, settings))
    return np.array(rounds)
