"""The full names of human genes, from HGNC."""

from collections.abc import Iterable
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arise_core.paths import ASSETS

NAMES_FILE = "names.parquet"


def gene_names(symbols: Iterable[str]) -> list[str]:
    """Such as "tumor protein p53" for TP53. A symbol that is not a current human one gives ""."""
    return look_up(symbols, "name")


def look_up(symbols: Iterable[str], column: str) -> list[str]:
    table = _table()
    rows = pc.index_in(pa.array(list(symbols), pa.string()), value_set=table["gene"].cast(pa.string()))
    return table[column].take(rows).fill_null("").to_pylist()


@cache
def _table() -> pa.Table:
    with pq.ParquetFile(ASSETS / "genes" / NAMES_FILE) as file:
        return file.read(use_threads=False)
