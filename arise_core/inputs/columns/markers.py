"""Whether a table lists the markers of clusters, rather than the changes between conditions."""

from arise_core.inputs.files.headers import STATISTICS
from arise_core.inputs.files.table import Table

CLUSTER = (
    r"cluster|cell ?(?:type|class|state|label)|\bident(?:ity)?\b|leiden|louvain|annotations?\b|\bsnn res\b"
)
_SINGLE_CELL = (
    r"\b(?:pct (?:[12]|in|out|nz \w+)|pts(?: rest)?|myauc|logfoldchanges|pvals adj|avg log ?2?fc)\b"
)


def is_single_cell(table: Table) -> bool:
    """Whether it has columns that only Seurat, scanpy and their like write."""
    return any(column.header.says(_SINGLE_CELL) for column in table.columns)


def could_list_markers(table: Table) -> bool:
    """Markers come from a single-cell tool, or all go up, or come with no numbers at all."""
    measures = [c for c in table.columns[:200] if c.header.role in STATISTICS and c.is_numeric]
    effects = [column for column in measures if column.header.role == "effect"]
    all_up = all((column.numbers >= (0 if column.header.is_log else 1)).mean() > 0.98 for column in effects)
    return is_single_cell(table) or not measures or (bool(effects) and all_up)
