"""Which pathways a query offers to the oracle."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arise_core.engine.ledger import Ledger
from arise_core.oracles.naming import surprise
from arise_core.oracles.protocol import Pathway

# A family up to this size is offered whole and in one order, so that a provider can cache that part.
OFFERED_WHOLE = 80
# Genes cannot pick out a name that has none, so up to this many such names go into every shortlist.
_BARE_NAMES = 150


class Shortlister:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        family = ledger.study.family
        self._all = tuple(map(Pathway, family.ids, family.names))

    def choices(
        self, genes: NDArray[np.intp], include: Sequence[int], rng: np.random.Generator
    ) -> tuple[Pathway, ...]:
        """The pathways that best fit the genes, and `include`, shuffled among distractors."""
        ledger = self._ledger
        if ledger.study.offline or len(self._all) <= OFFERED_WHOLE:
            return self._all
        size = ledger.study.settings.shortlist_size
        in_query = np.zeros(len(ledger.study.family.genes))
        in_query[genes] = 1
        counts = (ledger.sets @ in_query).astype(np.intp)
        touched = np.flatnonzero(counts)
        rarity = surprise(counts[touched], len(genes), ledger.sizes[touched] / len(in_query))
        fitting = touched[np.argsort(rarity, kind="stable")[: size * 2 // 3]]
        distractors = rng.choice(len(self._all), min(size, len(self._all)), replace=False)
        picked = list(dict.fromkeys([*include, *fitting.tolist(), *distractors.tolist()]))[:size]
        bare = rng.permutation(np.flatnonzero(ledger.sizes == 0))[:_BARE_NAMES]
        return tuple(self._all[pathway] for pathway in rng.permutation(np.union1d(picked, bare)))
