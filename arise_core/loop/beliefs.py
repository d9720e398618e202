"""The mapping and the graph as a run changes them (the paper's Table 1). They steer sampling only."""

import numpy as np

from arise_core.genesets.family import positions
from arise_core.loop.atoms import grounding
from arise_core.loop.graph import Graph
from arise_core.loop.mapping import MEMBER_COUNT, Mapping
from arise_core.loop.record import Round
from arise_core.loop.study import Study

# A counterfactual is a near copy of its query, and so a fraction of a new observation.
_COUNTERFACTUAL_WEIGHT = 0.25
# A reverse pass that cannot extend a set counts like one table of a corpus.
_REVERSE_COUNT = 5.0


class Beliefs:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.graph = Graph(study.graph_prior)
        self.mapping = Mapping(study.family.members, len(study.family.genes))
        for pathway, counts in study.priors.gene_counts.items():
            self.mapping.add(pathway, np.fromiter(counts, dtype=np.intp), list(counts.values()))
        self._reverse: dict[str, set[str]] = {}

    def learn(self, played: Round) -> None:
        self._learn_from_reverse_passes(played)
        if self._study.settings.online_updates:
            self._learn_from_round_trips(played)
        learn_graph(self.graph, self._study, played)

    def _learn_from_reverse_passes(self, played: Round) -> None:
        family = self._study.family
        for reverse in played.reverse:
            if not reverse.genes:
                continue
            self._reverse[reverse.pathway] = set(reverse.genes)
            pathway, genes = family.index[reverse.pathway], positions(reverse.genes, family.gene_index)
            grounded = grounding(set(genes), set(family.members[pathway]))
            trust = 1.0 if grounded is None else grounded.scaled
            if reverse.extension is not None:
                self.mapping.add(pathway, genes, MEMBER_COUNT * (1 + trust) / 2)
            elif self._study.settings.online_updates:
                self.mapping.add(pathway, genes, _REVERSE_COUNT * trust)

    def _learn_from_round_trips(self, played: Round) -> None:
        family = self._study.family
        for hit in played.hits:
            if hit.atoms.round_trip:
                returned = self._reverse.get(hit.pathway, set()).intersection(played.genes)
                genes = positions(returned, family.gene_index)
                self.mapping.add(family.index[hit.pathway], genes, hit.atoms.round_trip)


def learn_graph(graph: Graph, study: Study, played: Round) -> None:
    """Pathways named together were seen together, as were those named for a perturbed query."""
    if not study.settings.online_updates:
        return
    index = study.family.index
    named = [index[hit.pathway] for hit in played.hits]
    for pathway, hit in zip(named, played.hits, strict=True):
        graph.observe([pathway], named, hit.confidence)
    for counterfactual in played.counterfactuals:
        again = [index[found.pathway] for found in counterfactual.answer.named]
        graph.observe(again, again, _COUNTERFACTUAL_WEIGHT)
