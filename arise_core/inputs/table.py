"""A table of text cells, whatever it was read from. Columns become numbers or genes on demand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arise_core.genes.identifiers import Mapped, gene_index
from arise_core.inputs.headers import Header, read_header
from arise_core.inputs.numbers import MISSING, is_missing, is_number, parse_numbers
from arise_core.inputs.options import pick

SAMPLE_ROWS = 400


@lru_cache(maxsize=8)
def _sample_rows(rows: int) -> np.ndarray:
    # Random, because a fixed stride meets the same genes again in stacked tables.
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_ROWS), replace=False))


@dataclass(eq=False)
class Column:
    name: str
    cells: pa.Array
    _mapped: dict[str, Mapped] = field(default_factory=dict, repr=False)

    @cached_property
    def header(self) -> Header:
        return read_header(self.name)

    @cached_property
    def text(self) -> list[str]:
        return self.cells.to_numpy(zero_copy_only=False).tolist()

    @cached_property
    def numbers(self) -> np.ndarray:
        return parse_numbers(self.cells)

    @cached_property
    def missing(self) -> np.ndarray:
        return is_missing(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        """Cells from the same rows in every column of the table, "" where missing."""
        cells = self.cells.take(_sample_rows(len(self.cells))).to_pylist()
        return ["" if cell in MISSING else cell for cell in cells]

    @cached_property
    def is_numeric(self) -> bool:
        cells = list(filter(None, self.sample)) or self.cells.filter(~self.missing)[:100].to_pylist()
        # Journals print "NS" in place of most p-values.
        cells = [cell for cell in cells[:: max(1, len(cells) // 100)] if cell.lower() not in ("ns", "n.s.")]
        return sum(map(is_number, cells)) > 0.7 * len(cells)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds counts, positions or Entrez ids rather than measurements."""
        if not self.is_numeric:
            return False
        values = parse_numbers(text_array(self.sample))
        values = values[~np.isnan(values)]
        return bool(values.size and ((values >= 0) & (values == np.floor(values))).all())

    def mapped(self, species: str) -> Mapped:
        if species not in self._mapped:
            self._mapped[species] = gene_index(species).map(self.text)
        return self._mapped[species]


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    columns: tuple[Column, ...]
    format: str
    has_header: bool = True
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, wanted: object) -> Column:
        """A column by its name, or by its number from 1."""
        names, text = self.names, str(wanted)
        if text not in names and text.isdecimal() and 1 <= int(text) <= len(names):
            return self.columns[int(text) - 1]
        return self.columns[names.index(pick(wanted, names, "column"))]

    def named(self, *words: str) -> Column | None:
        """The first column whose name, in lower-case words, is one of these."""
        return next((column for column in self.columns if column.header.words in words), None)

    def where(self, keep: np.ndarray) -> "Table":
        if keep.all():
            return self
        return replace(self, columns=tuple(Column(c.name, c.cells.filter(keep)) for c in self.columns))

    def preview(self, rows: int = 50) -> pd.DataFrame:
        return pd.DataFrame({column.name: column.cells[:rows].to_pylist() for column in self.columns})


def make_columns(names: Sequence[str], arrays: Sequence[pa.Array]) -> tuple[Column, ...]:
    """Columns with trimmed cells and distinct names."""
    taken: set[str] = set()
    copies: Counter[str] = Counter()
    columns = []
    for number, (written, cells) in enumerate(zip(names, arrays, strict=True), start=1):
        name = stem = " ".join(written.split())[:200] or f"column {number}"
        while name in taken:
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1})"
        taken.add(name)
        columns.append(Column(name, pc.utf8_trim_whitespace(cells.fill_null(""))))
    return tuple(columns)


def text_array(cells: Sequence[str]) -> pa.Array:
    return pa.array(cells, type=pa.string())
