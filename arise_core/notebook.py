"""The short summary that an object shows in Jupyter."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS, _MOST_ITEMS = 10, 5


def summary_html(title: str, lines: Iterable[str], rows: "pd.DataFrame", warnings: Iterable[str] = ()) -> str:
    """A title, lines, warnings and the first rows of a table. It has no colours, to fit any theme."""
    parts = [f"<p><b>{escape(title)}</b>", *(f"<br>{escape(line)}" for line in lines if line), "</p>"]
    parts += [f"<p>⚠ {escape(warning)}</p>" for warning in warnings]
    if len(rows):
        parts.append(rows.head(_MOST_ROWS).map(_cell).to_html(index=False, border=0))
    if len(rows) > _MOST_ROWS:
        parts.append(f"<p>and {len(rows) - _MOST_ROWS:,} more</p>")
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value[:_MOST_ITEMS]) + ", …" * (len(value) > _MOST_ITEMS)
    if isinstance(value, float):
        return f"{value:.3g}" if value == value else ""
    return str(value)
