"""Which pathways a query offers to the oracle."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.loop.record import Chances, Round
from arise_core.loop.tally import Tally
from arise_core.oracles.naming import surprise
from arise_core.oracles.protocol import Pathway

# A family up to this size is offered whole and in one order, so that a provider can cache that part.
OFFERED_WHOLE = 80
# Genes cannot pick out a name that has none, so up to this many such names go into every shortlist.
_BARE_NAMES = 150


class Shortlister:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        family = tally.study.family
        self._all = tuple(map(Pathway, family.ids, family.names))
        self._contending: tuple[bytes, tuple[Pathway, ...]] = (b"", ())

    def choices(
        self, genes: NDArray[np.intp], include: Sequence[int], rng: np.random.Generator
    ) -> tuple[Pathway, ...]:
        """The pathways that best fit the genes, and `include`, shuffled among distractors."""
        tally = self._tally
        if len(self._all) <= OFFERED_WHOLE:
            return self._all
        if tally.study.offline:
            return self._in_contention(include)
        size = tally.study.settings.shortlist_size
        in_query = np.zeros(len(tally.study.family.genes))
        in_query[genes] = 1
        counts = (tally.sets @ in_query).astype(np.intp)
        touched = np.flatnonzero(counts)
        rarity = surprise(counts[touched], len(genes), tally.sizes[touched] / len(in_query))
        fitting = touched[np.argsort(rarity, kind="stable")[: size * 2 // 3]]
        distractors = rng.choice(len(self._all), min(size, len(self._all)), replace=False)
        picked = list(dict.fromkeys([*include, *fitting.tolist(), *distractors.tolist()]))[:size]
        bare = rng.permutation(np.flatnonzero(tally.sizes == 0))[:_BARE_NAMES]
        return tuple(self._all[pathway] for pathway in rng.permutation(np.union1d(picked, bare)))

    def _in_contention(self, include: Sequence[int]) -> tuple[Pathway, ...]:
        """A lookup needs no shortlist, but settled near-copies would take the answers of undecided sets."""
        contending = (self._tally.status == "open") | (self._tally.status == "enriched")
        contending[list(include)] = True
        if self._contending[0] != contending.tobytes():
            self._contending = contending.tobytes(), tuple(compress(self._all, contending.tolist()))
        return self._contending[1]


class Guessing:
    """How often the oracle picks a shortlisted pathway that the genes do not support, from the decoys.

    A query's own pathway is always on its shortlist, so a model that guesses would otherwise confirm it.
    """

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._offered = self._picked = 0

    def learn(self, choices: Sequence[Pathway], played: Round) -> None:
        tally, family = self._tally, self._tally.study.family
        if played.kind != "decoy" or played.failed or len(family) <= OFFERED_WHOLE:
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
