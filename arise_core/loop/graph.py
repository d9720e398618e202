"""The co-occurrence graph: a Beta posterior for P(j is present | i is present)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

PRIOR_STRENGTH = 2.0
UNRELATED = 0.01


class GraphPrior:
    """The Beta parameters before a run: centred on gene overlap, then updated by a corpus.

    `members` is pathways by genes, and `corpus` pathways by tables. A pathway's corpus counts are scaled
    down to `corpus_limit` tables, or a run's own answers could never move an edge. A row is computed when
    first needed, since a run visits few of a large library's pathways.
    """

    def __init__(self, members: csr_array, corpus: csr_array, corpus_limit: float = 20.0) -> None:
        self._members, self._corpus = members, corpus
        occurrences = np.diff(corpus.indptr)
        self._scale = corpus_limit / np.maximum(occurrences, corpus_limit)
        self.totals = PRIOR_STRENGTH + occurrences * self._scale
        self._rows: dict[int, NDArray[np.float32]] = {}

    def rows(self, pathways: Sequence[int]) -> list[NDArray[np.float32]]:
        """For each pathway, the alphas of all its edges."""
        for pathway in pathways:
            if pathway not in self._rows:
                shared = _in_common(self._members, pathway)
                overlap = np.clip(shared / max(shared[pathway], 1), UNRELATED, 1 - UNRELATED)
                together = _in_common(self._corpus, pathway) * self._scale[pathway]
                self._rows[pathway] = (PRIOR_STRENGTH * overlap + together).astype(np.float32)
        return [self._rows[pathway] for pathway in pathways]


def _in_common(matrix: csr_array, row: int) -> NDArray[np.float64]:
    """How many columns each row shares with this one."""
    marked = np.zeros(matrix.shape[1])
    marked[matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]] = 1
    return matrix @ marked


class Graph:
    """A prior plus what one run has seen."""

    def __init__(self, prior: GraphPrior) -> None:
        self.prior = prior
        self._seen: defaultdict[int, float] = defaultdict(float)
        self._together: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))

    def observe(self, given: Iterable[int], present: Sequence[int], weight: float = 1.0) -> None:
        """One Bernoulli trial for each edge out of `given`: a success where it ends in `present`."""
        for pathway in given:
            self._seen[pathway] += weight
            for target in present:
                self._together[pathway][target] += weight

    def parameters(self, pathways: Sequence[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The posterior's alpha and beta for every ordered pair of `pathways`."""
        columns = np.array(pathways, dtype=np.intp)
        rows = [row[columns] for row in self.prior.rows(pathways)]
        alphas = np.array(rows, dtype=float).reshape(len(columns), len(columns))
        totals = self.prior.totals[columns]
        place = {pathway: number for number, pathway in enumerate(pathways)}
        for source in place.keys() & self._seen.keys():
            totals[place[source]] += self._seen[source]
            for target, count in self._together[source].items():
                if target in place:
                    alphas[place[source], place[target]] += count
        return alphas, totals[:, None] - alphas

    def edge_chances(self, pathways: Sequence[int]) -> NDArray[np.float64]:
        """The posterior means. A pathway always reveals itself."""
        alphas, betas = self.parameters(pathways)
        chances = alphas / (alphas + betas)
        np.fill_diagonal(chances, 1.0)
        return chances

    def neighbours(self, pathway: int, count: int) -> list[int]:
        """The pathways likeliest to be present with this one, likeliest first."""
        alphas = self.prior.rows([pathway])[0].astype(float)
        for target, together in self._together[pathway].items():
            alphas[target] += together
        contenders = np.flatnonzero(alphas >= np.sort(alphas)[-count - 1 :][0])
        nearest = contenders[np.argsort(-alphas[contenders], kind="stable")[: count + 1]]
        return nearest[nearest != pathway][:count].tolist()
