"""DUETS: two experts advise on which arm to play, and a third learns how to mix them."""

from arise_core.duets.graph_expert import GraphExpert, greedy_dominating_set, realise
from arise_core.duets.meta_expert import MetaExpert
from arise_core.duets.noise_expert import NoiseExpert
from arise_core.duets.policy import Consultation, Duets

__all__ = [
    "Consultation",
    "Duets",
    "GraphExpert",
    "MetaExpert",
    "NoiseExpert",
    "greedy_dominating_set",
    "realise",
]
