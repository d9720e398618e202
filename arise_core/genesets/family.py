"""The pathways under test, cut to one background."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise, repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.genesets.sets import Library
from arise_core.inputs.options import listed


def stack_rows(
    columns: Sequence[NDArray[np.intp]], width: int, values: Sequence[NDArray[np.float64]] | None = None
) -> csr_array:
    """A sparse matrix from each row's column numbers, holding `values` or else ones."""
    if not len(columns):
        return csr_array((0, width))
    ends = np.cumsum([0, *map(len, columns)])
    data = np.ones(ends[-1]) if values is None else np.concatenate(values)
    return csr_array((data, np.concatenate(columns), ends), shape=(len(columns), width))


def positions(names: Iterable[str], index: dict[str, int]) -> NDArray[np.intp]:
    """The sorted, distinct numbers of those names that the index has."""
    return np.array(sorted({index[name] for name in names if name in index}), dtype=np.intp)


def library_matrix(library: Library, index: dict[str, int]) -> csr_array:
    """Every set of the library, over the genes of `index`."""
    genes, numbers, sizes = library.numbered
    columns = np.fromiter(map(index.get, genes, repeat(-1)), dtype=np.int32)[numbers]
    ends = np.concatenate([[0], np.cumsum(columns >= 0)])[np.concatenate([[0], np.cumsum(sizes)])]
    matrix = csr_array(
        (np.ones(ends[-1]), columns[columns >= 0], ends), shape=(len(library.sets), len(index))
    )
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def size_limit_note(library: Library, background: Sequence[str], *, smallest: int, largest: int) -> str:
    """Names the user's own sets that the size limits leave out. Empty when there are none."""
    own = {part.key for part in library.parts if part.own}
    sets = [s for s in library.sets if s.genes and library.part_of(s) in own] if own else []
    measured = set(background) if sets else set()
    sizes = [(gene_set.name, len(measured.intersection(gene_set.genes))) for gene_set in sets]
    small = [name[:45] for name, size in sizes if size < smallest]
    large = [name[:45] for name, size in sizes if size > largest]
    return " ".join(
        f"{len(found):,} of your sets {'was' if len(found) == 1 else 'were'} not tested, having {limit} "
        f"genes in the background: {listed(found, 10)}. {fix}"
        for found, limit, fix in (
            (small, f"fewer than {smallest:,}", "To test small sets, lower the smallest set size."),
            (large, f"more than {largest:,}", "To test large sets, raise the largest set size."),
        )
        if found
    )


@dataclass(frozen=True, eq=False)
class Family:
    """Pathways and genes are known by their position in `ids` and `genes`."""

    genes: tuple[str, ...]
    ids: tuple[str, ...]
    names: tuple[str, ...]
    urls: tuple[str, ...]
    members: tuple[NDArray[np.intp], ...]
    # The key of each pathway's `LibraryPart`. Empty where that was not recorded.
    libraries: tuple[str, ...] = ()

    @classmethod
    def cut(cls, library: Library, background: Sequence[str], *, smallest: int, largest: int) -> "Family":
        matrix = library_matrix(library, {gene: number for number, gene in enumerate(background)})
        sizes = np.diff(matrix.indptr)
        fits = (smallest <= sizes) & (sizes <= largest)
        # A comparison holds many families, so these are kept small.
        columns = matrix.indices[np.repeat(fits, sizes)].astype(np.int32)
        ends = [0, *np.cumsum(sizes[fits]).tolist()]
        kept = list(compress(library.sets, fits.tolist()))
        return cls(
            genes=tuple(background),
            ids=tuple(gene_set.id for gene_set in kept),
            names=tuple(gene_set.name for gene_set in kept),
            urls=tuple(gene_set.url for gene_set in kept),
            members=tuple(columns[start:end] for start, end in pairwise(ends)),
            libraries=tuple(library.part_of(gene_set) for gene_set in kept),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return {pathway: number for number, pathway in enumerate(self.ids)}

    @cached_property
    def gene_index(self) -> dict[str, int]:
        return {gene: number for number, gene in enumerate(self.genes)}

    @cached_property
    def matrix(self) -> csr_array:
        return stack_rows(self.members, len(self.genes))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.array([len(genes) for genes in self.members], dtype=np.int64)

    def symbols(self, genes: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.genes[gene] for gene in genes)
