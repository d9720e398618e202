"""Tables from Python objects: lists, DataFrames, and the results of scanpy and PyDESeq2."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from arise_core.errors import InputError
from arise_core.inputs.files.layout import no_rows
from arise_core.inputs.files.sources import check_shape
from arise_core.inputs.files.table import Table, make_columns, text_array
from arise_core.inputs.options import listed

_SCANPY_KEY = "rank_genes_groups"
_SCANPY_COLUMNS = ("names", "scores", "logfoldchanges", "pvals", "pvals_adj")


def from_memory(source: Any) -> Table:
    """AnnData and DeseqStats are known by their attributes, so that neither package is needed."""
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name or "")
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, "table", "DataFrame")
    if hasattr(source, "dds") and hasattr(source, "summary"):
        return _from_deseq_stats(source)
    if hasattr(source, "uns") and hasattr(source, "var_names"):
        return _from_scanpy(_scanpy_result(source))
    if _is_scanpy_result(source):
        return _from_scanpy(source)
    if isinstance(source, Mapping):
        if any(map(pd.api.types.is_list_like, source.values())):
            return from_memory(pd.DataFrame({str(name): _series(cells) for name, cells in source.items()}))
        return from_memory(pd.Series(source))
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray) or hasattr(source, "read"):
        raise InputError(
            f"Cannot read genes from {type(source).__name__}. Give a path, a DataFrame or a list."
        )
    ids = sorted(source, key=str) if isinstance(source, Set) else list(source)
    if all(pd.api.types.is_scalar(name) and (pd.isna(name) or not str(name).strip()) for name in ids):
        raise InputError("The gene list is empty.")
    return _from_frame(pd.DataFrame({"gene": pd.Series(ids, dtype=object)}), "gene list", "list")


def _series(cells: Any) -> Any:
    """As a Series, so that lists of unequal length can stand side by side."""
    if isinstance(cells, Mapping | pd.Series) or not pd.api.types.is_list_like(cells):
        return cells
    return pd.Series(sorted(cells, key=str) if isinstance(cells, Set) else list(cells), dtype=object)


def _from_frame(frame: pd.DataFrame, name: str, form: str) -> Table:
    check_shape(name, *frame.shape)
    names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    has_header = list(frame.columns) != list(range(frame.shape[1]))
    names = [c if has_header and not c.startswith("Unnamed: ") else "" for c in names]
    series = [frame.iloc[:, j] for j in range(frame.shape[1])]
    if not isinstance(frame.index, pd.RangeIndex):
        levels = range(frame.index.nlevels)
        names = [str(frame.index.names[level] or "") for level in levels] + names
        series = [frame.index.get_level_values(level).to_series() for level in levels] + series
    columns = make_columns(names, [_as_text(column) for column in series])
    columns = tuple(column for column in columns if not column.missing.all())
    if not columns:
        raise no_rows(f"The {name}")
    return Table(name, columns, form)


def _as_text(column: pd.Series) -> pa.Array:
    try:
        cells = pa.array(column, from_pandas=True).cast(pa.string())
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        texts = ["" if gap else str(cell) for cell, gap in zip(column.tolist(), column.isna(), strict=True)]
        return text_array([text.encode(errors="replace").decode() for text in texts])
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _from_deseq_stats(stats: Any) -> Table:
    if not isinstance(getattr(stats, "results_df", None), pd.DataFrame):
        raise InputError("The DeseqStats has no results yet. Call its summary() first.")
    table = _from_frame(stats.results_df, "PyDESeq2 result", "DeseqStats")
    contrast = list(getattr(stats, "contrast", ()))
    is_named = len(contrast) == 3 and all(isinstance(part, str) and part for part in contrast)
    return replace(table, conditions=(contrast[1], contrast[2])) if is_named else table


def _is_scanpy_result(entry: Any) -> bool:
    return isinstance(entry, Mapping) and "params" in entry and hasattr(entry.get("names"), "dtype")


def _scanpy_result(data: Any) -> Mapping[str, Any]:
    keys = [key for key, entry in data.uns.items() if _is_scanpy_result(entry)]
    if not keys:
        raise InputError("The AnnData has no marker genes yet. Run scanpy.tl.rank_genes_groups on it first.")
    if _SCANPY_KEY not in keys and len(keys) > 1:
        raise InputError(
            f"The AnnData holds several marker tests: {listed(keys)}. Give one, as adata.uns[{keys[0]!r}]."
        )
    return data.uns[_SCANPY_KEY if _SCANPY_KEY in keys else keys[0]]


def _from_scanpy(result: Mapping[str, Any]) -> Table:
    """The groups stacked, as `scanpy.get.rank_genes_groups_df` gives them."""
    parts = []
    for group in result["names"].dtype.names:
        part = pd.DataFrame({key: result[key][group] for key in _SCANPY_COLUMNS if key in result})
        part = part[part["names"].notna()].assign(group=group)
        for key in ("pts", "pts_rest"):
            if key in result and result[key].index.is_unique:
                part = part.assign(**{key: result[key][group].reindex(part["names"]).to_numpy()})
        parts.append(part)
    filled = [part for part in parts if len(part)] or parts[:1]
    return _from_frame(pd.concat(filled, ignore_index=True), "scanpy markers", "AnnData")
