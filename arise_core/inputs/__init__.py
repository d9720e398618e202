"""From a file or pasted text to gene lists, in three stages: files/, columns/ and lists/."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arise_core.inputs.contrasts import Contrasts, inspect_contrasts, read_contrasts
    from arise_core.inputs.files.sources import Upload
    from arise_core.inputs.gene_list import GeneList
    from arise_core.inputs.inspection import Inspection, inspect_source
    from arise_core.inputs.reader import read_genes

__all__ = [
    "Contrasts",
    "GeneList",
    "Inspection",
    "Upload",
    "inspect_contrasts",
    "inspect_source",
    "read_contrasts",
    "read_genes",
]

# Loaded on first use, so that the command line can list the options without waiting for pandas.
_HOMES = {
    **dict.fromkeys(["Contrasts", "inspect_contrasts", "read_contrasts"], "contrasts"),
    **dict.fromkeys(["Inspection", "inspect_source"], "inspection"),
    "GeneList": "gene_list",
    "Upload": "files.sources",
    "read_genes": "reader",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
