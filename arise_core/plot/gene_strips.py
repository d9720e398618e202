"""Rows of marks under a line of genes. The strongest genes are named, and the rest follow as a barcode."""

from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.plot import marks
from arise_core.plot.layout import ink, label, tint
from arise_core.results.run import Run
from arise_core.text.findings import has_ranking
from arise_core.text.shares import percent

_NAMED, _NAMED_ON_A_PHONE = 20, 10
# Across, in shares of the width: where the named genes end, and the gap before the rest.
_NAMED_END, _GAP, _WIDEST, _THINNEST = 0.52, 0.02, 0.07, 0.003
# Down, in pixels.
_MARK, _LINE, _LETTER, _LEGEND = 17, 14, 6.6, 22
_PALE = 0.38


class Strip(NamedTuple):
    name: str
    # For each gene of the block.
    holds: NDArray[np.bool_]
    # None for the row of what is left.
    colour: str | None = None
    pathway: str | None = None
    q: str = ""


class Block(NamedTuple):
    title: str
    # Positions in the background, strongest first.
    genes: NDArray[np.intp]
    strips: list[Strip]


def draw_blocks(run: Run, blocks: list[Block], *, narrow: bool, dark: bool, subject: str = "") -> go.Figure:
    sheet = _Sheet(run, blocks, narrow, dark)
    for block in blocks:
        sheet.add(block)
    axis = {"visible": False, "fixedrange": True}
    figure = go.Figure(sheet.traces)
    for name, opacity in (("In this row only", 1), ("In several rows", _PALE))[: 2 * sheet.has_shared]:
        marker = {"color": tint(ink(dark).text, 0.8 * opacity), "symbol": "square", "size": 10}
        marks.key(figure, name, mode="markers", marker=marker)
    figure.update_layout(
        xaxis=axis | {"range": [0, 1]},
        yaxis=axis | {"range": [sheet.y, 0]},
        barmode="overlay",
        margin={"l": sheet.left, "r": sheet.right, "b": 0, "autoexpand": False},
        legend={"font": {"size": 11.5}},
    )
    marks.finished(figure, run, dark, int(sheet.y), subject)
    if not sheet.has_shared:
        figure.layout.height -= _LEGEND
        figure.layout.margin.t -= _LEGEND
    # Last, because Plotly copies every annotation at each change of the layout.
    figure.layout.annotations = sheet.texts
    return figure


class _Sheet:
    """The drawing so far. `y` is how many pixels down it has come."""

    def __init__(self, run: Run, blocks: list[Block], narrow: bool, dark: bool) -> None:
        self._run, self._narrow, self._ink = run, narrow, ink(dark)
        self.traces: list[dict[str, Any]] = []
        self.texts: list[dict[str, Any]] = []
        self.y, self.has_shared = 0.0, False
        strips = [strip for block in blocks for strip in block.strips]
        self._has_q = any(strip.q for strip in strips)
        longest = max(len(line) for strip in strips for line in self._name(strip).split("<br>"))
        self.left = 4 if narrow else int(max(6.4 * longest + 14, 170))
        self.right = 4 if narrow else 144 if self._has_q else 88

    def add(self, block: Block) -> None:
        if not has_ranking(self._run):
            block = _grouped_by_row(block)
        symbols = self._run.study.family.symbols(block.genes)
        middles, widths, named = self._columns(len(symbols))
        self._heading(block, symbols[:named], middles)
        rows_holding = np.sum([strip.holds for strip in block.strips], axis=0)
        self.has_shared |= bool((rows_holding > 1).any())
        for strip in block.strips:
            self._labels(strip)
            self._track(middles[:named], widths[:named], len(symbols) > named)
            for is_shared in (True, False):
                held = np.flatnonzero(strip.holds & ((rows_holding > 1) == is_shared))
                for genes in filter(len, (held[held < named], held[held >= named])):
                    self._marks(strip, is_shared, middles[genes], widths[genes], [symbols[g] for g in genes])
            self.y += _MARK + 3 + (0 if self._narrow else self._overhang(strip))
        self.y += 14

    def _columns(self, genes: int) -> tuple[NDArray[np.float64], NDArray[np.float64], int]:
        """Each gene's middle and width, and how many are named."""
        most = _NAMED_ON_A_PHONE if self._narrow else _NAMED
        named = genes if genes <= most / _NAMED_END else most if has_ranking(self._run) else 0
        cell = _NAMED_END / most if genes > named else min(1 / genes, _WIDEST)
        start = named and _NAMED_END + _GAP
        step = (1 - start) / max(genes - named, 1)
        middles = np.append((np.arange(named) + 0.5) * cell, start + (np.arange(genes - named) + 0.5) * step)
        return middles, np.where(np.arange(genes) < named, 0.86 * cell, step), named

    def _heading(self, block: Block, named: tuple[str, ...], middles: NDArray[np.float64]) -> None:
        names = [label(gene, 14) for gene in named]
        title = label(block.title, 50 if self._narrow else int(self.left / 6.8), 3)
        title_height = 17 * (title.count("<br>") + 1)
        names_height = _LETTER * max((min(len(gene), 14) for gene in named), default=2) + 6
        if self._narrow:
            self._text(f"<b>{title}</b>", 0, self.y + 2, size=13, xanchor="left", yanchor="top", align="left")
        self.y += title_height + names_height + 4 if self._narrow else max(title_height, names_height) + 4
        foot: dict[str, Any] = {"y": self.y - 2, "yanchor": "bottom"}
        muted: dict[str, Any] = {"size": 11, "colour": self._ink.muted, **foot}
        if not self._narrow:
            self._text(f"<b>{title}</b>", 0, size=13, xanchor="right", xshift=-8, align="right", **foot)
            self._numbers(["Genes", "Share", "q-value" * self._has_q], **muted)
        for name, middle, is_left in zip(names, middles, block.strips[-1].holds, strict=False):
            colour = self._ink.muted if is_left else self._ink.text
            self._text(f"<i>{name}</i>", middle, size=10.5, colour=colour, textangle=-90, **foot)
        if (genes := len(block.genes)) > len(named) > 0:
            self._text(f"{len(named) + 1}", _NAMED_END + _GAP, xanchor="left", **muted)
            self._text("rank", (1 + _NAMED_END + _GAP) / 2, **muted)
            self._text(f"{genes:,}", 1, xanchor="right", **muted)
        elif not named:
            self._text("Genes, grouped by call", 0, xanchor="left", **muted)

    def _labels(self, strip: Strip) -> None:
        name, count = self._name(strip), f"{int(strip.holds.sum()):,}"
        look: dict[str, Any] = {"colour": self._ink.text if strip.pathway else self._ink.muted}
        link: dict[str, Any] = {"name": strip.pathway, "captureevents": True} if strip.pathway else {}
        if self._narrow:
            self.y += _LINE * (name.count("<br>") + 1) + 4
            look |= {"y": self.y, "yanchor": "bottom", "size": 11.5}
            self._text(name, 0, xanchor="left", align="left", **look, **link)
            self._text(" · q ".join(filter(None, [count, strip.q])), 1, xanchor="right", **look)
            return
        self.y += self._overhang(strip)
        look["y"] = self.y + _MARK / 2
        self._text(name, 0, xanchor="right", xshift=-8, align="right", **look, **link)
        self._numbers([count, percent(strip.holds.mean()), strip.q], **look)

    def _track(self, middles: NDArray[np.float64], widths: NDArray[np.float64], has_rest: bool) -> None:
        start = len(middles) and _NAMED_END + _GAP
        if has_rest:
            middles, widths = np.append(middles, (1 + start) / 2), np.append(widths, 1 - start)
        self._bars(middles, widths, tint(self._ink.grid, 0.55), hoverinfo="skip")

    def _marks(
        self,
        strip: Strip,
        is_shared: bool,
        middles: NDArray[np.float64],
        widths: NDArray[np.float64],
        genes: list[str],
    ) -> None:
        colour = (
            tint(strip.colour, _PALE if is_shared else 1) if strip.colour else tint(self._ink.muted, 0.55)
        )
        hover = {
            "name": label(strip.name, 60),
            "hovertext": [label(gene) for gene in genes],
            "hovertemplate": "<b>%{hovertext}</b><br>%{fullData.name}<extra></extra>",
            "customdata": [strip.pathway] * len(genes) if strip.pathway else None,
        }
        if widths[0] > _THINNEST or not strip.colour:
            self._bars(middles, widths, colour, **hover)
            return
        # Plotly widens a thin bar to whole pixels, which would make a call look larger than it is.
        marker = {"symbol": "line-ns", "size": _MARK / 1.4, "line": {"color": colour, "width": 0.9}}
        places = {"x": middles.round(5).tolist(), "y": [self.y + _MARK / 2] * len(genes)}
        self.traces.append({"mode": "markers", "marker": marker, "showlegend": False} | places | hover)

    def _bars(
        self, middles: NDArray[np.float64], widths: NDArray[np.float64], colour: str, **more: Any
    ) -> None:
        bars = {
            "x": middles.round(5).tolist(),
            "width": widths.round(5).tolist(),
            "y": [_MARK] * len(middles),
        }
        marker = {"color": colour, "line": {"width": 0}}
        self.traces.append(
            {"type": "bar", "base": self.y, "marker": marker, "showlegend": False} | bars | more
        )

    def _numbers(self, cells: list[str], **look: Any) -> None:
        for cell, shift in zip(cells, (42, 82, 138), strict=True):
            if cell:
                self._text(cell, 1, xanchor="right", xshift=shift, **look)

    def _text(self, text: str, x: float, y: float, size: float = 12, colour: str = "", **more: Any) -> None:
        font = {"size": size, "color": colour or self._ink.text}
        place = {"x": float(x), "xref": "paper", "y": y, "xanchor": "center", "showarrow": False}
        self.texts.append({"text": text, "font": font, "borderpad": 0} | place | more)

    def _name(self, strip: Strip) -> str:
        return label(strip.name, 40 if self._narrow else 42, 3)

    def _overhang(self, strip: Strip) -> float:
        """How far a name of several lines reaches above its marks, and below."""
        return _LINE / 2 * self._name(strip).count("<br>")


def _grouped_by_row(block: Block) -> Block:
    """For genes that have no order of their own."""
    order = np.lexsort([~strip.holds for strip in reversed(block.strips)])
    return Block(block.title, block.genes[order], [s._replace(holds=s.holds[order]) for s in block.strips])
