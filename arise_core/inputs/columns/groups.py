"""Tables that stack several clusters or comparisons."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from arise_core.inputs.columns.flags import has_named_hits, is_flag, is_verdict
from arise_core.inputs.columns.markers import CLUSTER, could_list_markers, is_single_cell
from arise_core.inputs.files.headers import STATISTICS
from arise_core.inputs.files.table import SECTION, STACKED, Column, Table
from arise_core.inputs.options import Options, is_none, pick
from arise_core.inputs.problems import WhichContrast

ALL_ROWS = "all rows"
_MOST_GROUPS = 1000
_COMPARISON = r"^(?:contrast|comparison|coef(?:ficient)?|sample [12]|term|label)s?(?: name| id)?$"
_ANNOTATION = (
    r"^(?:gene )?(?:chr(?:om(?:osome)?)?(?: name)?|seqnames?|strand)$|biotype|"
    r"^gene ?type$|^locus (?:type|group)$"
)
_GROUP = (
    r"^(?:seurat |cell |sub ?)?(?:cell|day|stage|genotype|sex|dose|region|lineage|cluster|"
    r"group|ident|cell ?type|celltype|leiden|louvain|condition|treatment|"
    r"tissue|time ?(?:point)?|cell ?line|dataset|assay|population|subset)s?(?: name| id| ?[12])?$"
)


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that a table stacks. `rows` has the row numbers of each, by its name."""

    columns: tuple[Column, ...]
    rows: dict[str, np.ndarray]
    # Whether any gene is in several groups, so that all rows together make no sense.
    repeats: bool
    # Whether the table also has comparisons side by side, which the `contrast` option then chooses from.
    has_wide_contrasts: bool

    @property
    def are_comparisons(self) -> bool:
        return not self.has_wide_contrasts and all(c.header.says(_COMPARISON) for c in self.columns)

    @property
    def option(self) -> str:
        return "contrast" if self.are_comparisons else "group"

    @property
    def choices(self) -> tuple[str, ...]:
        return (*self.rows, *[ALL_ROWS] * (not self.repeats and len(self.rows) > 1))

    def uses_contrast(self, options: Options) -> bool:
        """Whether the `contrast` option names a group, or one half of its name."""
        return not self.has_wide_contrasts and (options.group is None or len(self.columns) == 2)

    def choose(self, source: str, options: Options) -> str:
        what = "comparison" if self.are_comparisons else "group"
        parts = [options.group, options.contrast if self.uses_contrast(options) else None]
        parts = parts[:: -1 if self.columns[0].header.says(_COMPARISON) else 1]
        if any(part is not None for part in parts):
            return pick(" / ".join(str(part) for part in parts if part is not None), self.choices, what)
        if len(self.rows) == 1:
            return self.choices[0]
        names = " and ".join(f'"{column.name}"' for column in self.columns)
        question = (
            f"{source} stacks {len(self.rows)} {what}s, told apart by {names}. Which one should be analysed?"
        )
        raise WhichContrast(question, option=self.option, choices=self.choices)


def with_merged_cells_filled(table: Table) -> Table:
    return replace(table, columns=tuple(map(_filled_down, table.columns)))


def find_groups(table: Table, gene_columns: list[Column], options: Options) -> Groups | None:
    genes = gene_columns[0]
    if options.group_column is None:
        columns = _group_columns(table, gene_columns, asked=options.group is not None)
    else:
        columns = [] if is_none(options.group_column, table.names) else [table.column(options.group_column)]
    if not columns:
        return None
    codes = _codes(columns)
    order = np.argsort(codes, kind="stable")
    is_cuffdiff = [column.header.words for column in columns] == ["sample 1", "sample 2"]
    rows = {}
    for members in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        parts = [column.cells[members[0]].as_py() for column in columns]
        rows[(" vs ".join(parts[::-1]) if is_cuffdiff else " / ".join(parts)) or "(blank)"] = members
    if np.count_nonzero(np.diff(codes)) >= len(rows):
        # Sorted by something else, the groups first appear in no useful order.
        rows = dict(sorted(rows.items(), key=lambda group: (len(group[0]) * group[0].isdecimal(), group[0])))
    effects = [c for c in table.columns if c.header.role == "effect" and not c.header.qualified]
    labels = {column.header.label for column in effects if column.is_numeric}
    return Groups(tuple(columns), rows, _repeats(genes, codes)[0] > 0, len(labels) > 1)


def _filled_down(column: Column) -> Column:
    """Merged cells name a group in its first row only."""
    if not column.header.says(f"{_COMPARISON}|{_GROUP}") or column.missing[0] or column.missing.mean() < 0.8:
        return column
    names = column.cells.filter(~column.missing)
    # A volcano plot's labels are as sparse, but repeat or follow one another.
    gaps = np.diff(np.flatnonzero(~column.missing), append=len(column.cells))
    if len(names.unique()) < len(names) or np.median(gaps) < 3 or column.header.words == "label":
        return column
    return Column(column.name, names.take(np.cumsum(~column.missing) - 1))


def _repeats(genes: Column, codes: np.ndarray) -> tuple[int, int]:
    """How many rows repeat a gene of another group, and how many one of their own."""
    rows = ~genes.missing
    ids, codes = _codes([genes])[rows], codes[rows]
    within = len(ids) - len(pd.unique(ids * (codes.max(initial=0) + 1) + codes))
    return len(ids) - len(pd.unique(ids)) - within, within


def _group_columns(table: Table, gene_columns: list[Column], asked: bool) -> list[Column]:
    """The columns that tell the groups apart."""
    genes = gene_columns[0]
    is_plain = not any(column.header.role in STATISTICS for column in table.columns)
    possible = [
        column
        for column in table.columns[:200]
        if column not in gene_columns
        and (column.header.role not in STATISTICS or not column.is_numeric)
        and (
            not column.is_numeric
            or column.is_whole
            or len(column.distinct) <= 12
            or column.header.says(_GROUP)
        )
        and len(column.distinct) <= max(2, 0.6 * sum(map(bool, column.sample)))
        and not column.header.says(_ANNOTATION)
        and column.missing.mean() < 0.8
        and not is_verdict(column)
        and not (is_plain and is_flag(column))
    ]
    if not possible:
        return []
    filled = ~genes.missing
    size = int(filled.sum())
    # In a table of changes, a cluster may be a heat map's. Among markers, it says whose they are.
    lists_markers = could_list_markers(table)

    # So many genes with a label each are all that were measured, sorted into modules.
    is_partition = is_plain and size > 1000 and not has_named_hits(table)

    def separates(columns: list[Column], named: bool) -> bool:
        codes = _codes(columns)
        count = len(np.unique(codes[filled]))
        if not 1 < count <= _MOST_GROUPS:
            return False
        across, within = _repeats(genes, codes)
        in_blocks = bool(np.count_nonzero(np.diff(codes[filled])) < count)
        if named:
            return across > 0.02 * size or in_blocks or asked or lists_markers
        explains_repeats = across > max(10, 0.02 * size, 10 * within)
        if explains_repeats and (in_blocks or (within <= 0.002 * across and count <= 100)):
            return True
        if in_blocks and columns[0].header.says(CLUSTER):
            return True
        if size >= 3 * count and columns[0].name not in (SECTION, STACKED):
            # A list, or a single-cell tool's table, has no other use for a column of a few labels.
            is_label = is_single_cell(table) and not columns[0].is_numeric
            is_label = is_label or (is_partition and count <= 100)
            if is_label or (in_blocks and (is_plain or is_single_cell(table))):
                return True
            if lists_markers and across > 0 and not within:
                return True
        everywhere = size >= 0.6 * count * (size - across - within)
        return across > 0.1 * size and (in_blocks or (everywhere and within < 0.1 * across))

    def with_second_factor(columns: list[Column]) -> list[Column]:
        """Genes that still repeat within a group may be there once for each drug, say."""
        within = _repeats(genes, _codes(columns))[1]
        for other in possible if within > max(10, 0.02 * size) else ():
            if len(other.distinct) <= 20 and _repeats(genes, _codes([*columns, other]))[1] < 0.02 * within:
                return [*columns, other]
        return columns

    named = [column for column in possible if column.header.says(f"{_COMPARISON}|{_GROUP}")]
    if not any(column.header.words == "sample 1" for column in named):
        varied = [column for column in named if len(column.cells.unique()) > 1]
        named = varied or (named[:1] if asked else [])
    if named and (asked or separates(named, named=True)):
        return with_second_factor(named)
    for column in sorted(
        possible, key=lambda column: (not column.header.says(CLUSTER), column.name == STACKED)
    ):
        is_named = column.header.says(CLUSTER) or (
            is_plain and column.header.says(f"^module|colou?r|^{SECTION}$")
        )
        if separates([column], named=is_named and (lists_markers or asked)):
            return with_second_factor([column])
    return []


def _codes(columns: list[Column]) -> np.ndarray:
    codes = np.zeros(len(columns[0].cells), dtype=np.int64)
    for column in columns:
        own = column.cells.dictionary_encode().indices.to_numpy().astype(np.int64)
        codes = pd.factorize(codes * (own.max() + 1) + own)[0]
    return codes
