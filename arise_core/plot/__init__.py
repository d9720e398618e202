"""Every figure of the dashboard. Each function takes a run or a comparison, and returns a plotly Figure.

>>> from arise_core import plot
>>> plot.dot(run).show()
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arise_core.plot.regulator_plots import regulator_targets as regulator_targets
    from arise_core.plot.regulator_plots import regulators as regulators

# Each figure's module, loaded on first use. A module with a figure's name would hide that figure.
_HOMES = {
    "regulators": "regulator_plots",
    "regulator_targets": "regulator_plots",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Callable[..., Any]:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
