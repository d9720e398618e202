"""ARISE: pathway enrichment from many small, checked questions.

The names listed here are the supported interface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arise_core.errors import AriseError, ChoiceNeeded
from arise_core.version import __version__ as __version__

if TYPE_CHECKING:
    from arise_core.api import analyze, regulators, shown_genes, start
    from arise_core.inputs import read_genes
    from arise_core.storage.runs import load_run, save_run

__all__ = [
    "AriseError",
    "ChoiceNeeded",
    "analyze",
    "load_run",
    "read_genes",
    "regulators",
    "save_run",
    "shown_genes",
    "start",
]

# Loaded on first use, so that `arise --help` does not wait for pandas.
_HOMES = {
    "analyze": "api",
    "start": "api",
    "regulators": "api",
    "shown_genes": "api",
    "load_run": "storage.runs",
    "save_run": "storage.runs",
    "read_genes": "inputs",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"arise_core.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'arise_core' has no attribute {name!r}")
