"""From any kind of source to its tables."""

import os
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from arise_core.errors import InputError
from arise_core.genes.detection import apparent_species
from arise_core.genes.identifiers import gene_index
from arise_core.inputs.files.delimited import read_text
from arise_core.inputs.files.directions import paired_by_direction
from arise_core.inputs.files.kinds import Kind, is_saved_comparison, kind_of_text
from arise_core.inputs.files.memory import from_memory
from arise_core.inputs.files.sources import XLS_MAGIC, ZIP_MAGIC, Upload, load, to_utf8, unpack
from arise_core.inputs.files.table import Column, Table, up_and_down
from arise_core.inputs.files.workbook import Workbook
from arise_core.inputs.options import Source, pick
from arise_core.inputs.problems import Unusable, WhichContrast

Content = Table | Workbook


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, with its name if it is from a workbook."""

    table: Table
    name: str | None = None


def open_source(source: Source) -> Content:
    if isinstance(source, Upload):
        return _parse_upload(load(source))
    return _parse(load(source)) if isinstance(source, str | os.PathLike) else from_memory(source)


def open_table(source: Source, sheet: str | None = None) -> Table:
    return choose_sheet(open_source(source), sheet).table


def _parse(upload: Upload) -> Content:
    if is_saved_comparison(upload.data):
        raise _belongs_elsewhere(upload.name, Kind.SAVED_COMPARISON)
    data = unpack(upload)
    if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
        return Workbook(upload.name, data)
    text = to_utf8(upload.name, data)
    if (kind := kind_of_text(upload.name, text)) is not Kind.GENES:
        raise _belongs_elsewhere(upload.name, kind)
    return read_text(upload.name, text)


def _belongs_elsewhere(name: str, kind: Kind) -> InputError:
    mistake = f"{name} is {kind.value}, not {Kind.GENES.value}."
    if kind is Kind.GENE_SETS:
        return Unusable(f"{mistake} Give it as the library.", "library")
    place = "Give it as the priors." if kind is Kind.PRIORS else "Open it on the dashboard's Data page."
    return InputError(f"{mistake} {place}")


# The dashboard reads the same table and background again whenever a threshold moves.
_parse_upload = lru_cache(maxsize=2)(_parse)


def sheet_choices(content: Content) -> tuple[str, ...]:
    """The sheets of a workbook, after each pair of an up and a down sheet."""
    if not isinstance(content, Workbook):
        return ()
    return tuple(dict.fromkeys([*paired_by_direction(content.sheets), *content.sheets]))


def choose_sheet(content: Content, wanted: str | None, option: str = "sheet") -> Sheet:
    if not isinstance(content, Workbook):
        if wanted is not None:
            raise InputError(
                f"{content.source} is not a workbook, so it has no sheets. Leave that option out."
            )
        return Sheet(content)
    if wanted is not None:
        numbers = {str(number): name for number, name in enumerate(content.sheets, start=1)}
        name = numbers.get(str(wanted)) if str(wanted) not in content.sheets else None
        return _sheet(content, name or pick(wanted, sheet_choices(content), "sheet"))
    usable = usable_sheets(content, enough=2)
    if len(usable) > 1:
        question = f"{content.source} has {len(content.visible)} sheets. Which one should be read?"
        choices = dict.fromkeys([*paired_by_direction(content.visible), *content.visible])
        raise WhichContrast(question, option=option, choices=list(choices))
    table, name = usable[0].table, usable[0].name
    if len(paired_by_direction(content.visible)) == 1:
        return usable[0]
    note = f'Read the sheet "{name}", because the others hold no genes.'
    return Sheet(replace(table, notes=(note, *table.notes)), name)


def usable_sheets(book: Workbook, enough: int | None = None) -> list[Sheet]:
    """The visible sheets that hold genes, or else those that hold anything."""
    choices = paired_by_direction(book.visible)
    if len(choices) == 1 and len(book.visible) == 1:
        return [_sheet(book, book.visible[0])]
    if enough is None:
        book.load(book.visible)
    filled: list[Sheet] = []
    with_genes: list[Sheet] = []
    for choice, parts in choices.items():
        joined = _sheet_or_none(book, choice)
        apart = [] if joined or len(parts) == 1 else [_sheet_or_none(book, part) for part in parts]
        for sheet in filter(None, [joined, *apart]):
            filled.append(sheet)
            with_genes += [sheet] * any(map(_holds_genes, sheet.table.columns[:50]))
        if enough and len(with_genes) >= enough:
            break
    return with_genes or filled or [_sheet(book, book.visible[0])]


def _sheet(book: Workbook, name: str) -> Sheet:
    if name in book.sheets:
        own = book.table(name)
        return Sheet(replace(own, title=f"{name} {own.title}"), name)
    up, down = paired_by_direction(book.sheets)[name]
    book.load([up, down])
    table = up_and_down(book.table(up), book.table(down))
    if table is None:
        raise InputError(
            f'The sheets "{up}" and "{down}" have different columns, so they cannot be combined.'
        )
    note = f'The sheets "{up}" and "{down}" were combined, as the genes that go up and down.'
    return Sheet(replace(table, notes=(note, *table.notes)), name)


def _sheet_or_none(book: Workbook, name: str) -> Sheet | None:
    try:
        return _sheet(book, name)
    except InputError:
        return None


def _holds_genes(column: Column) -> bool:
    ids = column.distinct
    if len(ids) < (5 if column.is_numeric else 2):
        return False
    if column.is_numeric:
        numbers_rows = np.nanmax(column.numbers) < 3 * len(column.cells)
        if numbers_rows or not column.is_whole or column.header.role not in ("gene", "unknown"):
            return False
    mapped = gene_index(apparent_species(ids)).map(ids)
    return bool(mapped.is_direct.mean() >= (0.75 if column.is_numeric else 0.15))
