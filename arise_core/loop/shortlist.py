"""Which pathways a query offers to the oracle."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.loop.agenda import Agenda
from arise_core.loop.record import Chances, Round
from arise_core.loop.tally import Tally
from arise_core.oracles.naming import surprise
from arise_core.oracles.protocol import Pathway

# A family up to this size is offered whole and in one order, so that a provider can cache that part.
OFFERED_WHOLE = 80
# Genes cannot pick out a name that has none, so up to this many such names go into every shortlist.
_BARE_NAMES = 150


def shortlist(
    tally: Tally, agenda: Agenda, genes: NDArray[np.intp], include: Sequence[int], rng: np.random.Generator
) -> NDArray[np.intp]:
    """The pathways that best fit the genes, and `include`, shuffled among distractors."""
    study, pathways = tally.study, tally.study.pathways(agenda.part)
    if study.offline:
        # A lookup names the best fit alone, so a twin would take the answers of an undecided pathway.
        return np.union1d(agenda.undecided(), np.array(include, dtype=np.intp))
    if len(pathways) <= OFFERED_WHOLE:
        return pathways
    size = study.settings.shortlist_size
    in_query = np.zeros(len(study.family.genes))
    in_query[genes] = 1
    counts = (tally.sets @ in_query).astype(np.intp)
    # A selected pathway's many relatives would crowd it out of an answer.
    counts[list(agenda.selection.covered_by)] = 0
    touched = pathways[counts[pathways] > 0]
    rarity = surprise(counts[touched], len(genes), tally.sizes[touched] / len(in_query))
    fitting = touched[np.argsort(rarity, kind="stable")[: size * 2 // 3]]
    distractors = rng.choice(pathways, min(size, len(pathways)), replace=False)
    picked = list(dict.fromkeys([*include, *fitting.tolist(), *distractors.tolist()]))[:size]
    bare = rng.permutation(pathways[tally.sizes[pathways] == 0])[:_BARE_NAMES]
    return rng.permutation(np.union1d(picked, bare))


class Guessing:
    """How often the oracle picks a shortlisted pathway that the genes do not support, from the decoys.

    A query's own pathway is always on its shortlist, so a model that guesses would otherwise confirm it.
    """

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._offered = self._picked = 0

    def learn(self, choices: Sequence[Pathway], played: Round) -> None:
        tally, family = self._tally, self._tally.study.family
        if played.kind != "decoy" or played.failed or len(choices) == len(tally.study.pathways(played.part)):
            return
        genes = positions(played.genes, family.gene_index)
        named = {found.pathway for found in played.answer.named}
        for choice in choices:
            if np.isin(genes, tally.members[family.index[choice.id]]).sum() <= 1:
                self._offered += 1
                self._picked += choice.id in named

    def raise_chances(self, chances: Chances, choices: Sequence[Pathway]) -> Chances:
        if self._picked < 2:
            return chances
        rates = dict(zip(chances.pathways, chances.rates, strict=True))
        for choice in choices:
            pathway = self._tally.study.family.index[choice.id]
            rates[pathway] = max(rates.get(pathway, 0.0), round(self._picked / self._offered, 4))
        return Chances(pathways=tuple(rates), rates=tuple(rates.values()))
