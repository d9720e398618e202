"""From any kind of source to one table."""

import os
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache

import pandas as pd
import pyarrow as pa

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.delimited import read_text
from arise_core.inputs.gene_column import holds_genes
from arise_core.inputs.layout import no_rows
from arise_core.inputs.options import Findings, Source, pick
from arise_core.inputs.sources import XLS_MAGIC, ZIP_MAGIC, Upload, check_shape, load, to_utf8, unpack
from arise_core.inputs.table import Table, make_columns, text_array
from arise_core.inputs.workbook import Workbook


def open_table(source: Source, sheet: str | None, findings: Findings, sheet_option: str = "sheet") -> Table:
    if isinstance(source, Upload):
        content = _parse_upload(load(source))
    elif isinstance(source, str | os.PathLike):
        content = _parse(load(source))
    else:
        content = _from_memory(source)
    if isinstance(content, Workbook):
        findings.offers[sheet_option] = content.sheets
        sheet = _choose_sheet(content, sheet, findings, sheet_option)
        findings.settle(sheet_option, "Sheet", sheet)
        content = content.table(sheet)
    elif sheet is not None:
        raise InputError(f"{content.source} is not a workbook, so it has no sheets. Leave that option out.")
    findings.preview = content.preview()
    findings.reading["Format"] = content.format + ("" if content.has_header else ", no header")
    findings.notes += content.notes
    return content


def _parse(upload: Upload) -> Table | Workbook:
    data = unpack(upload)
    if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
        return Workbook(upload.name, data)
    return read_text(upload.name, to_utf8(upload.name, data))


# The dashboard reads the same table and background again whenever a threshold moves.
_parse_upload = lru_cache(maxsize=2)(_parse)


def _choose_sheet(book: Workbook, wanted: str | None, findings: Findings, option: str) -> str:
    if wanted is not None:
        numbers = {str(number): name for number, name in enumerate(book.sheets, start=1)}
        if str(wanted) in numbers and str(wanted) not in book.sheets:
            return numbers[str(wanted)]
        return pick(wanted, book.sheets, "sheet")
    sheets = book.visible or book.sheets
    if len(sheets) == 1:
        return sheets[0]
    filled, with_genes = [], []
    for name in sheets:
        try:
            table = book.table(name)
        except InputError:
            continue
        filled.append(name)
        with_genes += [name] * holds_genes(table)
        if len(with_genes) > 1:
            break
    usable = with_genes or filled or sheets[:1]
    if len(usable) > 1:
        question = f"{book.source} has {len(sheets)} sheets. Which one should be read?"
        raise ChoiceNeeded(question, option=option, choices=sheets)
    findings.notes.append(f'Read the sheet "{usable[0]}", because the others hold no genes.')
    return usable[0]


def _from_memory(source: object) -> Table:
    name = "gene list"
    if isinstance(source, Mapping):
        is_columns = any(pd.api.types.is_list_like(value) for value in source.values())
        source = pd.DataFrame(source) if is_columns else pd.Series(source)
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name or "")
    if isinstance(source, pd.DataFrame):
        frame, name = source, "table"
    elif (
        isinstance(source, Iterable)
        and not isinstance(source, bytes | bytearray)
        and not hasattr(source, "read")
    ):
        ids = sorted(source, key=str) if isinstance(source, Set) else list(source)
        frame = pd.DataFrame({"gene": pd.Series(ids, dtype=object)})
    else:
        raise InputError(
            f"Cannot read genes from {type(source).__name__}. Give a path, a DataFrame or a list."
        )
    check_shape(name, *frame.shape)

    names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    names = ["" if c.isdigit() or c.startswith("Unnamed: ") else c for c in names]
    series = [frame.iloc[:, j] for j in range(frame.shape[1])]
    if not isinstance(frame.index, pd.RangeIndex):
        levels = range(frame.index.nlevels)
        names = [str(frame.index.names[level] or "") for level in levels] + names
        series = [frame.index.get_level_values(level).to_series() for level in levels] + series
    columns = make_columns(names, [_as_text(column) for column in series])
    columns = tuple(column for column in columns if not column.missing.all())
    if not columns:
        raise InputError(f"The {name} is empty.") if name == "gene list" else no_rows("The table")
    return Table(name, columns, "DataFrame" if name == "table" else "list")


def _as_text(column: pd.Series) -> pa.Array:
    try:
        cells = pa.array(column, from_pandas=True).cast(pa.string())
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        texts = [str(cell).encode(errors="replace").decode() for cell in column.astype(object).fillna("")]
        return text_array(texts)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
