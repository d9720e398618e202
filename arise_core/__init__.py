"""ARISE: the few pathways that explain a gene list.

The names listed here are the supported interface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arise_core import plot
from arise_core.errors import AriseError, ChoiceNeeded
from arise_core.version import __version__ as __version__

if TYPE_CHECKING:
    from arise_core.api import analyze, regulators, resume, shown_genes, start
    from arise_core.comparing import compare
    from arise_core.exports.figures import save_figure
    from arise_core.inputs import read_contrasts, read_genes
    from arise_core.sharing import explain, methods_paragraph, results_paragraph, save_report, save_workbook
    from arise_core.storage.comparisons import load_comparison, save_comparison
    from arise_core.storage.runs import load_run, save_run

__all__ = [
    "AriseError",
    "ChoiceNeeded",
    "analyze",
    "compare",
    "explain",
    "load_comparison",
    "load_run",
    "methods_paragraph",
    "plot",
    "read_contrasts",
    "read_genes",
    "regulators",
    "results_paragraph",
    "resume",
    "save_comparison",
    "save_figure",
    "save_report",
    "save_run",
    "save_workbook",
    "shown_genes",
    "start",
]

# Loaded on first use, so that `arise --help` does not wait for pandas.
_HOMES = {
    "inputs": ("read_genes", "read_contrasts"),
    "api": ("analyze", "start", "resume", "regulators", "shown_genes"),
    "storage.runs": ("load_run", "save_run"),
    "comparing": ("compare",),
    "storage.comparisons": ("load_comparison", "save_comparison"),
    "sharing": ("explain", "results_paragraph", "methods_paragraph", "save_report", "save_workbook"),
    "exports.figures": ("save_figure",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"arise_core.{home}"), name)
    raise AttributeError(f"module 'arise_core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
