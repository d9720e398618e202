"""Figures as SVG, PDF or PNG files. Kaleido draws them in a Chrome or Chromium, and is an optional extra."""

import asyncio
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from arise_core.documents import write_file
from arise_core.errors import AriseError, InputError
from arise_core.plot.layout import TRANSPARENT, ink

FORMATS = ("svg", "pdf", "png")
_PNG_SCALE = 3
_NO_EXTRA = (
    "Saving a figure needs an optional part of ARISE. In ARISE's folder, run: pip install '.[figures]'"
)
_NO_BROWSER = (
    "Saving a figure needs Chrome or Chromium, and none could be started. Install one, "
    "run plotly_get_chrome, or set BROWSER_PATH to where yours is."
)


def save_figure(
    figure: go.Figure, path: str | os.PathLike[str], *, width: int | None = None, height: int | None = None
) -> None:
    """Write a figure as SVG, PDF or PNG. It needs the `figures` extra, and Chrome.

    Parameters
    ----------
    figure
        What a function of `plot` gives.
    path
        The file to write. Its ending picks the format.
    width, height
        In pixels, where a PNG has three for each. The default is the figure's own height, and 900 wide.

    Examples
    --------
    >>> save_figure(plot.dot(run), "pathways.pdf")
    """
    if not isinstance(figure, go.Figure):
        raise InputError("save_figure takes a figure, such as plot.dot(run), and then a path.")
    size = {name: value for name, value in (("width", width), ("height", height)) if value is not None}
    file = Path(path).expanduser()
    write_file(file, draw({file.name: go.Figure(figure).update_layout(size)})[file.name])


def require_kaleido() -> None:
    if find_spec("kaleido") is None:
        raise AriseError(_NO_EXTRA)


def draw(figures: Mapping[str, go.Figure]) -> dict[str, bytes]:
    """The content of each file, by its name, whose ending picks the format. One browser draws them all."""
    for name in figures:
        if _format(name) not in FORMATS:
            raise InputError(f"A figure's file must end in .svg, .pdf or .png, and {name} does not.")
    require_kaleido()
    # In a thread of its own, because a notebook's event loop is already running in this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _draw(figures)).result()


async def _draw(figures: Mapping[str, go.Figure]) -> dict[str, bytes]:
    import kaleido
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    try:
        # MathJax would be fetched from the internet.
        async with kaleido.Kaleido(page_generator=kaleido.PageGenerator(mathjax=False)) as browser:
            return {
                name: await browser.calc_fig(_on_paper(figure), opts=_options(name, figure))
                for name, figure in figures.items()
            }
    except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError, FileNotFoundError):
        raise AriseError(_NO_BROWSER) from None


def _format(name: str) -> str:
    return Path(name).suffix.removeprefix(".").lower()


def _options(name: str, figure: go.Figure) -> dict[str, Any]:
    size = {"width": figure.layout.width or 900, "height": figure.layout.height or 500}
    return size | {"format": _format(name), "scale": _PNG_SCALE if _format(name) == "png" else 1}


def _on_paper(figure: go.Figure) -> dict[str, Any]:
    """A page shows through a figure. A file has no page, so it gets the one that its text was made for."""
    drawn = figure.to_dict()
    if figure.layout.paper_bgcolor == TRANSPARENT:
        drawn["layout"]["paper_bgcolor"] = ink(figure.layout.font.color == ink(True).text).surface
    return drawn
