"""ARISE: pathway enrichment from many small, checked questions.

The names listed here are the supported interface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arise_core.errors import AriseError, ChoiceNeeded

if TYPE_CHECKING:
    from arise_core.engine.analysis import analyze, start
    from arise_core.engine.saving import load_run, save_run
    from arise_core.inputs import read_genes

__version__ = "1.0.0"
__all__ = ["AriseError", "ChoiceNeeded", "analyze", "load_run", "read_genes", "save_run", "start"]

# Loaded on first use, so that `arise --help` does not wait for pandas.
_HOMES = {
    "analyze": "engine.analysis",
    "start": "engine.analysis",
    "load_run": "engine.saving",
    "save_run": "engine.saving",
    "read_genes": "inputs",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"arise_core.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'arise_core' has no attribute {name!r}")
