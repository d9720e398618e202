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
from arise_core.inputs.files.headers import Header, read_header
from arise_core.inputs.files.numbers import MISSING, is_missing, is_number, parse_numbers
from arise_core.inputs.options import pick

SAMPLE_ROWS = 400
# The names of the columns that hold what a file says by its layout.
STACKED = "stacked table"
SECTION = "section heading"
DIRECTION = "up or down heading"


@lru_cache(maxsize=8)
def _sample_rows(rows: int) -> np.ndarray:
    # Random, because a fixed stride meets the same genes again in stacked tables.
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_ROWS), replace=False))


@dataclass(eq=False)
class Column:
    name: str
    cells: pa.Array
    # What the name stands for, where it does not say so itself.
    alias: str = ""
    _mapped: dict[str, Mapped] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def header(self) -> Header:
        return read_header(self.alias or self.name)

    @cached_property
    def text(self) -> list[str]:
        return self.cells.to_numpy(zero_copy_only=False).tolist()

    @cached_property
    def numbers(self) -> np.ndarray:
        return parse_numbers(self.cells, self.missing)

    @cached_property
    def missing(self) -> np.ndarray:
        return is_missing(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        """Cells from the same rows in every column of the table, "" where missing."""
        cells = self.cells.take(_sample_rows(len(self.cells))).to_numpy(zero_copy_only=False)
        return ["" if cell in MISSING else cell for cell in cells]

    @cached_property
    def distinct(self) -> list[str]:
        """The sample without blanks and repeats."""
        return list(dict.fromkeys(filter(None, self.sample)))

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
        values = Column(self.name, text_array(self.sample)).numbers
        values = values[~np.isnan(values)]
        return bool(values.size and ((values >= 0) & (values == np.floor(values))).all())

    def mapped(self, species: str) -> Mapped:
        if species not in self._mapped:
            self._mapped[species] = gene_index(species).map_cells(self.cells)
        return self._mapped[species]


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    columns: tuple[Column, ...]
    format: str
    has_header: bool = True
    notes: tuple[str, ...] = ()
    # What was compared, where the source says so: "up" is higher in the first.
    conditions: tuple[str, str] | None = None
    # The sheet's name and the line above the header.
    title: str = ""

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
        return replace(self, columns=tuple(replace(c, cells=c.cells.filter(keep)) for c in self.columns))

    def take(self, rows: np.ndarray) -> "Table":
        return replace(self, columns=tuple(replace(c, cells=c.cells.take(rows)) for c in self.columns))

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


def up_and_down(up: Table, down: Table) -> Table | None:
    """One table with a column of directions, or None when the columns of the two do not match."""
    shared = [name for name in up.names if name in down.names]
    if len(shared) < len(up.columns) == len(down.columns):
        pairs = list(zip(up.columns, down.columns, strict=True))
    else:
        pairs = [(up.column(name), down.column(name)) for name in shared]
    if not pairs or any((a.is_numeric, a.header.role) != (b.is_numeric, b.header.role) for a, b in pairs):
        return None
    columns = [Column(a.name, pa.concat_arrays([a.cells, b.cells])) for a, b in pairs if a.name != DIRECTION]
    columns.append(Column(DIRECTION, text_array(["up"] * len(up) + ["down"] * len(down))))
    return replace(up, columns=tuple(columns))


def text_array(cells: Sequence[str]) -> pa.Array:
    return pa.array(cells, type=pa.string())
