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
    from arise_core.plot.comparison_plots import comparison_dot as comparison_dot
    from arise_core.plot.comparison_plots import comparison_heatmap as comparison_heatmap
    from arise_core.plot.comparison_plots import list_overlap as list_overlap
    from arise_core.plot.live import explained as explained
    from arise_core.plot.live import graph as graph
    from arise_core.plot.live import intervals as intervals
    from arise_core.plot.live import weights as weights
    from arise_core.plot.regulator_grid import regulator_heatmap as regulator_heatmap
    from arise_core.plot.regulator_plots import regulator_targets as regulator_targets
    from arise_core.plot.regulator_plots import regulators as regulators

# Each figure's module, loaded on first use. A module with a figure's name would hide that figure.
_HOMES = {
    "graph": "live",
    "intervals": "live",
    "weights": "live",
    "explained": "live",
    "comparison_dot": "comparison_plots",
    "comparison_heatmap": "comparison_plots",
    "list_overlap": "comparison_plots",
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
        if given and not isinstance(given[0], kind):
            raise InputError(
                f"plot.{draw.__name__} takes a {subject}, not a {type(given[0]).__name__}. analyze() gives a "
                "run, compare() gives a comparison, and a comparison's `runs` has the run of each contrast."
            )
        return draw(*given, **options)

    return checked
