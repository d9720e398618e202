"""DUETS: two experts advise on which arm to play, and a third learns how to mix them."""

from arise_core.loop.duets.graph_expert import GraphExpert, greedy_dominating_set, realise
from arise_core.loop.duets.meta_expert import MetaExpert
from arise_core.loop.duets.noise_expert import NoiseExpert
from arise_core.loop.duets.policy import Consultation, Duets

__all__ = [
    "Consultation",
    "Duets",
    "GraphExpert",
    "MetaExpert",
    "NoiseExpert",
    "greedy_dominating_set",
    "realise",
]
