"""The full names of human genes, from HGNC."""

from collections.abc import Iterable
from functools import cache

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from arise_core.paths import ASSETS

NAMES_FILE = "names.parquet"


def gene_names(symbols: Iterable[str]) -> list[str]:
    """Such as "tumor protein p53" for TP53. A symbol that is not a current human one gives ""."""
    return look_up(symbols, "name")


def look_up(symbols: Iterable[str], column: str) -> list[str]:
    genes, table = _table()
    rows = genes.get_indexer(pd.Index(list(symbols), dtype=object))
    return table[column].take(pa.array(rows, mask=rows < 0)).fill_null("").to_pylist()


@cache
def _table() -> tuple[pd.Index, pa.Table]:
    with pq.ParquetFile(ASSETS / "genes" / NAMES_FILE) as file:
        table = file.read(use_threads=False)
    return pd.Index(table["gene"].to_numpy(), dtype=object), table
