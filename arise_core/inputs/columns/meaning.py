"""What a table's columns mean: first where its genes and groups are, then the rest for one group's rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.columns.assigning import find_roles
from arise_core.inputs.columns.dialects import with_names_spelled_out
from arise_core.inputs.columns.expression import find_expression, mean_expression
from arise_core.inputs.columns.gene_sources import GeneSource, find_gene_sources
from arise_core.inputs.columns.groups import ALL_ROWS, Groups, find_groups, with_merged_cells_filled
from arise_core.inputs.columns.names import measures
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.columns.values import Values, ranking_by_order, read_values
from arise_core.inputs.files.directions import paired_by_direction
from arise_core.inputs.files.table import Column, Table, up_and_down
from arise_core.inputs.options import Options, pick
from arise_core.inputs.problems import WhichContrast


@dataclass(frozen=True, eq=False)
class Rows:
    """A table with its gene columns and its groups. Once `group` is chosen, it has that group's rows."""

    table: Table
    sources: tuple[GeneSource, ...]
    groups: Groups | None
    group: str | None = None

    @cached_property
    def measures(self) -> list[Column]:
        explained = {name for source in self.sources for name in (source.column, *source.spares)}
        explained |= {column.name for column in self.groups.columns} if self.groups else set()
        return measures(self.table, explained)

    def of_group(self, name: str) -> "Rows":
        assert self.groups is not None
        table = self.table if name == ALL_ROWS else self.table.take(self.groups.rows[name])
        return Rows(table, self.sources, self.groups, name)


@dataclass(frozen=True, eq=False)
class Meaning:
    """One contrast of a table: its genes, the roles of its columns, and their values row by row."""

    rows: Rows
    source: GeneSource
    roles: Roles
    values: Values
    expression: np.ndarray | None


def survey(table: Table, options: Options) -> Rows:
    table = with_merged_cells_filled(with_names_spelled_out(table))
    sources = find_gene_sources(table, options.gene_column, options.species, options.library)
    if options.contrast is None and (joined := _up_and_down_halves(table, sources)):
        table = joined
        sources = find_gene_sources(table, None, options.species, options.library)
    groups = find_groups(table, [table.column(source.column) for source in sources], options)
    return Rows(table, tuple(sources), groups)


def choose_rows(rows: Rows, options: Options) -> Rows:
    if rows.groups is None:
        if options.group is not None:
            pick(options.group, [], "group")
        return rows
    return rows.of_group(rows.groups.choose(rows.table.source, options))


def find_meaning(rows: Rows, options: Options) -> Meaning:
    table = rows.table
    if rows.groups and rows.groups.uses_contrast(options) and options.contrast not in table.names:
        options = replace(options, contrast=None)
    roles = find_roles(table, rows.measures, options)
    source = _choose_gene_source(table, rows.sources, roles, options.gene_column)
    genes = table.column(source.column)
    if not roles.columns and _is_whole_ranking(table, genes):
        return Meaning(rows, source, roles, ranking_by_order(genes), None)
    levels = find_expression(table, roles, rows.measures)
    expression = mean_expression(levels, len(table)) if levels else None
    return Meaning(rows, source, roles, read_values(table, roles, options), expression)


def _up_and_down_halves(table: Table, sources: list[GeneSource]) -> Table | None:
    """Two lists or tables side by side, of the genes that go up and down, are one with directions."""
    if len(sources) != 2:
        return None
    left, right = sorted(table.names.index(source.column) for source in sources)
    is_lists = all(column.is_whole or not column.is_numeric for column in table.columns)
    if not is_lists and 2 * (right - left) != len(table.columns):
        return None
    halves = {}
    for place in (left, right):
        genes, start = table.columns[place], place - left
        columns = (Column("gene", genes.cells),) if is_lists else table.columns[start : start + right - left]
        halves[genes.name] = replace(table, columns=columns).where(~genes.missing)
    pair, *others = paired_by_direction(list(halves)).values()
    if others:
        by_way = {_way_of(half): name for name, half in halves.items()}
        if by_way.keys() != {1, -1}:
            return None
        pair = by_way[1], by_way[-1]
    note = f'The columns "{pair[0]}" and "{pair[1]}" were combined, as the genes that go up and down.'
    return up_and_down(replace(halves[pair[0]], notes=(*table.notes, note)), halves[pair[1]])


def _way_of(table: Table) -> int:
    """1 if all its fold changes are positive, -1 if all are negative, and otherwise 0."""
    changes = [c.numbers for c in table.columns if c.header.role == "effect" and c.is_numeric]
    return int((changes[0] > 0).all()) - int((changes[0] < 0).all()) if len(changes) == 1 else 0


def _choose_gene_source(
    table: Table, found: tuple[GeneSource, ...], roles: Roles, wanted: str | None
) -> GeneSource:
    if len(found) == 1 or wanted is not None:
        return next((source for source in found if source.column == wanted), found[0])
    place = {name: number for number, name in enumerate(table.names)}
    sources = sorted(found, key=lambda source: place[source.column])
    choices = [source.column for source in sources]
    leader = roles.leader or next(iter(roles.columns), None)
    if leader is None:
        question = (
            f"{table.source} holds {len(sources)} lists of genes side by side. Which one should be analysed?"
        )
        raise WhichContrast(question, option="gene_column", choices=choices)
    if len(roles.leaders) == len(sources):
        # Tables set side by side: each comparison has a gene column of its own.
        labelled = [s for s in sources if table.column(s.column).header.label == leader.header.label]
        if len(labelled) == 1 or leader in roles.leaders:
            return labelled[0] if len(labelled) == 1 else sources[roles.leaders.index(leader)]
    # Beside statistics, a column named for genes beats one that merely holds some, such as a neighbour's.
    named = [source for source in sources if not table.column(source.column).header.label]
    if len(named) == 1:
        return named[0]
    question = f"Several columns of {table.source} hold different genes. Which one should be analysed?"
    raise ChoiceNeeded(question, option="gene_column", choices=choices)


def _is_whole_ranking(table: Table, genes: Column) -> bool:
    """Whether another column has the same genes in another order, as when scanpy ranks every gene."""
    ids = set(genes.text) - {""}
    others = [
        column for column in table.columns if column is not genes and column.is_numeric == genes.is_numeric
    ]
    return len(ids) >= 50 and any(
        len(ids.symmetric_difference(filter(None, other.text))) <= 0.02 * len(ids)
        and sum(map(str.__eq__, other.sample, genes.sample)) < 0.3 * len(genes.sample)
        for other in others[:3]
    )
