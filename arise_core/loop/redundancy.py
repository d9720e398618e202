"""Which significant pathways a call covers."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from arise_core.loop.tally import Tally

MOST_GENES = 0.5
# A pathway earns a call of its own when its genes outside a call are enriched at the first level, or those
# inside are denser than the rest of the call at the second.
OUTSIDE_LEVEL = 0.01
INSIDE_LEVEL = 0.001


class Redundancy:
    """`pathways` are those that pass check 3, strongest first. All else goes by place among them.

    A pathway's genes are counted on its own side of the list.
    """

    def __init__(self, tally: Tally) -> None:
        self.pathways = tally.by_strength[tally.passes_list_check[tally.by_strength]]
        self._members = [tally.members[pathway] for pathway in self.pathways]
        self._sets = tally.sets[self.pathways]
        self._side = tally.side[self.pathways]
        self._on_side = np.array([side.gene_weights > 0 for side in tally.study.sides])
        self._listed = self._sets.copy()
        owner_side = np.repeat(self._side, np.diff(self._sets.indptr))
        self._listed.data = self._on_side[owner_side, self._sets.indices].astype(float)
        self._listed.eliminate_zeros()
        self._explained: dict[int, tuple[NDArray[np.float64], NDArray[np.bool_]]] = {}

    def covers(self, confirmed: NDArray[np.bool_], unbacked: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The place of the call that covers each pathway, or -1.

        A call holds most of a covered pathway's list genes. Beyond that, either the oracle did not back the
        pathway, or it is weaker than the call and adds nothing to it.
        """
        places = np.arange(len(self.pathways))
        cover, largest = np.full(len(places), -1), np.full(len(places), MOST_GENES)
        for place in np.flatnonzero(confirmed).tolist():
            if cover[place] < 0:
                share, adds_nothing = self._explained_by(place)
                better = (unbacked | (adds_nothing & (places > place))) & (share > largest)
                cover[better], largest[better] = place, share[better]
        return cover

    def _explained_by(self, place: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        if place not in self._explained:
            in_call = np.zeros(self._on_side.shape[1], dtype=bool)
            in_call[self._members[place]] = True
            listed, inside = self._test(in_call)
            _, outside = self._test(~in_call)
            share = listed / np.maximum(np.diff(self._listed.indptr), 1)
            self._explained[place] = share, (outside > OUTSIDE_LEVEL) & (inside > INSIDE_LEVEL)
        return self._explained[place]

    def _test(self, genes: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Among these genes alone: each pathway's number on the list, and the binomial chance of as many."""
        marked = genes.astype(float)
        listed, held = (self._listed @ marked).astype(np.intp), (self._sets @ marked).astype(np.intp)
        rates = np.count_nonzero(self._on_side & genes, axis=1) / max(np.count_nonzero(genes), 1)
        return listed, bdtrc(listed - 1, held, rates[self._side])
