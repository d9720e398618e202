"""Every figure of the dashboard. Each function takes a run or a comparison, and returns a plotly Figure.

>>> from arise_core import plot
>>> plot.dot(run).show()
"""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, get_type_hints

from arise_core.errors import InputError

if TYPE_CHECKING:
    from arise_core.plot.call_network import network as network
    from arise_core.plot.classical_plot import classical as classical
    from arise_core.plot.comparison_plots import comparison_dot as comparison_dot
    from arise_core.plot.comparison_plots import comparison_heatmap as comparison_heatmap
    from arise_core.plot.comparison_plots import list_overlap as list_overlap
    from arise_core.plot.dot_plot import dot as dot
    from arise_core.plot.evidence import answer_null as answer_null
    from arise_core.plot.evidence import interval_history as interval_history
    from arise_core.plot.evidence import list_null as list_null
    from arise_core.plot.evidence import p_history as p_history
    from arise_core.plot.evidence import robustness as robustness
    from arise_core.plot.explanation_plot import explanation as explanation
    from arise_core.plot.explanation_plot import shared_genes as shared_genes
    from arise_core.plot.gene_map_plot import gene_map as gene_map
    from arise_core.plot.live import explained as explained
    from arise_core.plot.live import graph as graph
    from arise_core.plot.live import intervals as intervals
    from arise_core.plot.live import weights as weights
    from arise_core.plot.pathway_genes import fold_changes as fold_changes
    from arise_core.plot.pathway_genes import running_sum as running_sum
    from arise_core.plot.regulator_grid import regulator_heatmap as regulator_heatmap
    from arise_core.plot.regulator_plots import regulator_targets as regulator_targets
    from arise_core.plot.regulator_plots import regulators as regulators
    from arise_core.plot.volcano_plot import volcano as volcano

# Each figure's module, loaded on first use. A module with a figure's name would hide that figure.
_HOMES = {
    "graph": "live",
    "intervals": "live",
    "weights": "live",
    "explained": "live",
    "comparison_dot": "comparison_plots",
    "comparison_heatmap": "comparison_plots",
    "list_overlap": "comparison_plots",
    "explanation": "explanation_plot",
    "volcano": "volcano_plot",
    "dot": "dot_plot",
    "network": "call_network",
    "gene_map": "gene_map_plot",
    "classical": "classical_plot",
    "running_sum": "pathway_genes",
    "fold_changes": "pathway_genes",
    "shared_genes": "explanation_plot",
    "list_null": "evidence",
    "answer_null": "evidence",
    "p_history": "evidence",
    "interval_history": "evidence",
    "robustness": "evidence",
    "regulators": "regulator_plots",
    "regulator_targets": "regulator_plots",
    "regulator_heatmap": "regulator_grid",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Callable[..., Any]:
    if name in _HOMES:
        return _checked(getattr(import_module(f"{__name__}.{_HOMES[name]}"), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


@cache
def _checked(draw: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, with a message for whoever gives it a comparison for a run, or the reverse."""
    subject = next(iter(signature(draw).parameters))
    kind = get_type_hints(draw)[subject]

    @wraps(draw)
    def checked(*given: Any, **options: Any) -> Any:
        first = signature(draw).bind(*given, **options).arguments[subject]
        if not isinstance(first, kind):
            raise InputError(
                f"plot.{draw.__name__} takes a {subject}, not a {type(first).__name__}. analyze() gives a "
                "run, compare() gives a comparison, and a comparison's `runs` has the run of each contrast."
            )
        return draw(*given, **options)

    return checked
