"""The gene lists of several contrasts, laid along one row of genes so that they can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from arise_core.inputs.gene_list import GeneList

# A table of hits alone has next to no gene with a p-value this large. A whole table has many.
_LARGE_P, _SHARE_WITH_LARGE_P = 0.25, 0.1
_SMALLEST_P = 1e-300


@dataclass(frozen=True, eq=False)
class AlignedList:
    """Every array has a place for each of the `width` genes that any of the contrasts has."""

    source: GeneList
    # The place of each row of the source's table.
    places: NDArray[np.intp]
    width: int

    @cached_property
    def in_background(self) -> NDArray[np.bool_]:
        return self._spread(True, False)

    @cached_property
    def chosen(self) -> NDArray[np.bool_]:
        return self._spread(self.source.table["chosen"].to_numpy(dtype=bool), False)

    @cached_property
    def signs(self) -> NDArray[np.int8]:
        """1 for up, -1 for down, 0 for no direction."""
        direction = self.source.table["direction"]
        return self._spread(
            (direction == "up").to_numpy(np.int8) - (direction == "down").to_numpy(np.int8), 0
        )

    @cached_property
    def ways(self) -> set[int]:
        """The signs that the table has at all. A table of markers has only 1."""
        return set(np.unique(self.signs).tolist()) - {0}

    @cached_property
    def listed(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The places of the list's genes, strongest first, and their ranks."""
        chosen = self.source.table["chosen"].to_numpy(dtype=bool)
        return self.places[chosen], self.source.table["rank"].to_numpy(dtype=float)[chosen]

    @cached_property
    def effects(self) -> NDArray[np.float64]:
        return self._numbers("log2fc")

    @cached_property
    def z_scores(self) -> NDArray[np.float64]:
        """Each gene's signed evidence, on a scale where noise has a standard deviation of 1."""
        p = self._numbers("p")
        if np.isnan(p).all():
            return self._numbers("statistic")
        return -ndtri(np.maximum(p, _SMALLEST_P) / 2) * self.signs

    @cached_property
    def is_whole(self) -> bool:
        """Whether it gives a signed number for the genes that did not change, too."""
        table = self.source.table
        if self.ways != {1, -1}:
            return False
        for column in ("p", "padj"):
            if table[column].notna().any():
                return bool((table[column].dropna() > _LARGE_P).mean() >= _SHARE_WITH_LARGE_P)
        return bool(table[["log2fc", "statistic"]].notna().any(axis=1).sum() >= 2 * table["chosen"].sum())

    def _numbers(self, column: str) -> NDArray[np.float64]:
        values = self.source.table[column].to_numpy(dtype=float)
        return self._spread(np.where(np.isfinite(values), values, np.nan), np.nan)

    def _spread(self, values: NDArray | bool, missing: float) -> NDArray:
        spread = np.full(self.width, missing, dtype=np.asarray(values).dtype)
        spread[self.places] = values
        return spread


def align(lists: Sequence[GeneList]) -> tuple[pd.Index, list[AlignedList]]:
    """All the lists' genes, and each list laid along them."""
    genes = pd.Index(sorted(set().union(*(each.background for each in lists))), dtype=object)
    return genes, [AlignedList(each, genes.get_indexer(each.background), len(genes)) for each in lists]
