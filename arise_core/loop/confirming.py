"""Scoring an answer with the atoms, and turning a reverse answer into genes."""

import numpy as np

from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.family import positions, stack_rows
from arise_core.loop import atoms
from arise_core.loop.asking import Answered
from arise_core.loop.chance import naming_rates
from arise_core.loop.graph import Graph
from arise_core.loop.record import Atoms, Extension, Hit, ReversePass
from arise_core.loop.tally import Tally
from arise_core.oracles.protocol import ReverseAnswer
from arise_core.stats.interval import exact_thinned_hits, thinned_hits

# Shortest paths between named pathways may run through this many of the strongest pathways.
_STEPPING_STONES = 30


def read_reverse(tally: Tally, pathway: int, answer: ReverseAnswer) -> ReversePass:
    """The oracle's genes extend a set when they make it testable, or make it fit the list better."""
    study = tally.study
    family, settings = study.family, study.settings
    written = list(answer.genes) if answer.failure is None else []
    if study.oracle.is_language_model and study.genes.species != "other":
        written = [symbol or gene for gene, symbol in zip(written, current_symbols(written), strict=True)]
    genes = positions(written, family.gene_index)
    extended = np.union1d(family.members[pathway], genes)
    extension = None
    if study.extends(study.part_of(pathway)) and len(extended) >= max(
        settings.min_set_size, family.sizes[pathway] + 1
    ):
        sets = stack_rows([extended], len(family.genes))
        # Its p-value is doubled later, and must then still be significant among those that already are.
        level = settings.alpha / 2 * max(tally.significant.sum(), 1)
        [p], [side] = study.list_test.best_sides(
            sets, study.allowed_correlations[pathway], level, study.library_size
        )
        rate = study.base_rates[pathway]
        if settings.null == "decoy":
            size = np.array([len(extended)])
            rate = naming_rates(size, len(family.genes), study.query_size, offline=study.offline)[0]
        if p < study.evidence.p[pathway] or family.sizes[pathway] < settings.min_set_size:
            extension = Extension(p=p, side=study.sides[side].name, base_rate=rate)
    return ReversePass(
        pathway=family.ids[pathway], answer=answer, genes=family.symbols(genes), extension=extension
    )


def score_hits(
    tally: Tally,
    graph: Graph,
    answered: Answered,
    reverse: tuple[ReversePass, ...],
    rng: np.random.Generator,
) -> tuple[Hit, ...]:
    study = tally.study
    family, settings = study.family, study.settings
    named = [family.index[found.pathway] for found in answered.answer.named]
    if answered.plan.kind == "decoy" or not named:
        return ()
    just_in = {family.index[new.pathway]: positions(new.genes, family.gene_index) for new in reverse}
    again = [
        [found.pathway for found in copy.answer.named]
        for copy in answered.counterfactuals
        if copy.answer.failure is None
    ]
    query = set(answered.plan.genes.tolist())

    hits = []
    for pathway, found, cohesion in zip(
        named, answered.answer.named, _cohesion(tally, graph, named), strict=True
    ):
        library = set(family.members[pathway].tolist())
        recalled = set(tally.reverse.get(pathway, just_in.get(pathway, np.zeros(0))).tolist())
        supporting = max(len(found.genes), len(query & library))
        trip = atoms.round_trip(query, recalled, supporting=supporting, set_size=len(library | recalled))
        ground = atoms.grounding(recalled, library)
        scores = (
            atoms.counterfactual_agreement(found.pathway, again),
            cohesion,
            *(None if j is None else j.scaled if settings.scale_atoms else j.raw for j in (trip, ground)),
        )
        confidence = atoms.confidence(scores, settings.atom_weights)
        so_far, level = (
            [*(hit.confidence for _, hit in tally.hits.get(pathway, ())), confidence],
            1 - settings.alpha,
        )
        as_published = settings.method == "paper"
        fewest, most = thinned_hits(so_far, rng, level) if as_published else exact_thinned_hits(so_far, level)
        scored = Atoms(
            counterfactual=scores[0],
            cohesion=scores[1],
            round_trip=scores[2],
            grounding=scores[3],
            raw_round_trip=None if trip is None else trip.raw,
            raw_grounding=None if ground is None else ground.raw,
        )
        hits.append(Hit(pathway=found.pathway, atoms=scored, confidence=confidence, fewest=fewest, most=most))
    return tuple(hits)


def _cohesion(tally: Tally, graph: Graph, named: list[int]) -> list[float | None]:
    if len(named) < 2:
        return [None]
    nodes = list(dict.fromkeys([*named, *tally.by_strength[:_STEPPING_STONES].tolist()]))
    return atoms.cohesion(graph.edge_chances(nodes), range(len(named)))
