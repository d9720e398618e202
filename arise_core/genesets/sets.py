"""A gene set, and a library of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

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


class Numbered(NamedTuple):
    """All the sets' genes in one array, as positions in `genes`, and how many of them each set has."""

    genes: list[str]
    numbers: NDArray[np.int32]
    sizes: NDArray[np.int_]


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
    def numbered(self) -> Numbered:
        members = list(chain.from_iterable(gene_set.genes for gene_set in self.sets))
        index = {gene: number for number, gene in enumerate(dict.fromkeys(members))}
        numbers = np.fromiter(map(index.__getitem__, members), dtype=np.int32, count=len(members))
        return Numbered(list(index), numbers, np.array([len(gene_set.genes) for gene_set in self.sets], int))

    def numbered_as(self, known: Numbered) -> "Library":
        """Spares the work of numbering. Unlike a field, it is not carried into a copy with other sets."""
        vars(self)["numbered"] = known
        return self
