"""A gene set, and a library of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class GeneSet:
    id: str
    name: str
    genes: tuple[str, ...]
    url: str = ""
    # The key of the `LibraryPart` that it came from. Empty means the library's own key.
    library: str = ""


@dataclass(frozen=True)
class LibraryPart:
    """One of the sources that a library was made of."""

    # The key of an embedded library, a file's name, "custom" or "hypotheses".
    key: str
    title: str
    version: str
    own: bool


@dataclass(frozen=True, eq=False)
class Library:
    # An embedded library's key, otherwise "custom". Several are joined by "+".
    key: str
    title: str
    version: str
    sets: tuple[GeneSet, ...]
    notes: tuple[str, ...] = ()
    parts: tuple[LibraryPart, ...] = ()

    def __post_init__(self) -> None:
        if not self.parts:
            object.__setattr__(self, "parts", (LibraryPart(self.key, self.title, self.version, own=True),))

    def part_of(self, gene_set: GeneSet) -> str:
        """The key of the part that holds this set."""
        return gene_set.library or self.parts[0].key

    @cached_property
    def numbered(self) -> tuple[list[str], NDArray[np.int32], NDArray[np.intp]]:
        """The distinct genes, each set's genes as numbers among them, and where each set's numbers end."""
        members = list(chain.from_iterable(gene_set.genes for gene_set in self.sets))
        index = {gene: number for number, gene in enumerate(dict.fromkeys(members))}
        numbers = np.fromiter(map(index.__getitem__, members), dtype=np.int32, count=len(members))
        return list(index), numbers, np.cumsum([0, *(len(gene_set.genes) for gene_set in self.sets)])
