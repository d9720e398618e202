"""What a corpus of labelled tables has taught, and its file format."""

import gzip
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, NonNegativeFloat
from scipy.sparse import csr_array

from arise_core.documents import parse_document, read_file, write_file
from arise_core.genesets.family import Family, stack_rows
from arise_core.paths import ASSETS

FORMAT = "arise-priors"
FORMAT_VERSION = 1


class Priors(BaseModel):
    """Counts only, so that more tables can be added without reading the earlier ones again."""

    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    title: str = "no corpus"
    tables: list[str] = []
    # For each pathway, the positions in `tables` of those labelled with it.
    occurrences: dict[str, list[int]] = {}
    # For each pathway, each gene's rank weights summed over those tables.
    gene_counts: dict[str, dict[str, NonNegativeFloat]] = {}

    def add_table(self, name: str, labels: Iterable[str], weights: dict[str, int]) -> None:
        for pathway in dict.fromkeys(labels):
            self.occurrences.setdefault(pathway, []).append(len(self.tables))
            if weights:
                counts = Counter(self.gene_counts.get(pathway, {}))
                counts.update(weights)
                self.gene_counts[pathway] = dict(counts)
        self.tables.append(name)


@dataclass(frozen=True, eq=False)
class FamilyPriors:
    """Priors cut to one family, with pathways and genes by position."""

    title: str
    tables: int
    occurrences: tuple[NDArray[np.intp], ...]
    gene_counts: dict[int, dict[int, float]]

    @classmethod
    def cut(cls, priors: Priors, family: Family) -> "FamilyPriors":
        genes = family.gene_index
        rows = (_as_array(tuple(priors.occurrences.get(pathway, ()))) for pathway in family.ids)
        return cls(
            title=priors.title,
            tables=len(priors.tables),
            occurrences=tuple(rows),
            gene_counts={
                family.index[pathway]: {genes[gene]: n for gene, n in counts.items() if gene in genes}
                for pathway, counts in priors.gene_counts.items()
                if pathway in family.index
            },
        )

    @property
    def matrix(self) -> csr_array:
        return stack_rows(self.occurrences, self.tables)

    @property
    def base_rates(self) -> NDArray[np.float64]:
        """The share of tables labelled with each pathway, starting from min(1/K, 0.01) with none."""
        start = min(1 / len(self.occurrences), 0.01)
        return (np.array([len(row) for row in self.occurrences]) + 2 * start) / (self.tables + 2)


@lru_cache(maxsize=2**14)
def _as_array(tables: tuple[int, ...]) -> NDArray[np.intp]:
    """The runs of a comparison share these, where each would hold ten thousand of its own."""
    return np.array(tables, dtype=np.intp)


def parse_priors(data: bytes, name: str) -> Priors:
    return parse_document(data, name, Priors, kind=FORMAT, version=FORMAT_VERSION, check=_check_tables)


def load_priors(path: str | Path) -> Priors:
    return parse_priors(read_file(Path(path)), Path(path).name)


def save_priors(priors: Priors, path: str | Path) -> None:
    """JSON, gzipped when the name ends in .gz."""
    data = priors.model_dump_json().encode()
    write_file(Path(path), gzip.compress(data, mtime=0) if str(path).endswith(".gz") else data)


@lru_cache(maxsize=8)
def default_priors(library_key: str) -> Priors:
    """Which pathways are enriched together in published signatures. The key is a `Library.key`."""
    paths = [ASSETS / "priors" / f"{key}.json.gz" for key in library_key.split("+")]
    parts = [load_priors(path) for path in paths if path.exists()]
    if not parts:
        return Priors()
    # Every library's file lists the same tables.
    occurrences = {pathway: tables for part in parts for pathway, tables in part.occurrences.items()}
    return parts[0].model_copy(update={"occurrences": occurrences})


def _check_tables(priors: Priors) -> None:
    for rows in priors.occurrences.values():
        if rows and not 0 <= min(rows) <= max(rows) < len(priors.tables):
            raise ValueError("a pathway refers to a table that is not listed")
