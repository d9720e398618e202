"""A lesson: a theme tested on the genes that suggested it, and on genes that its proposer never saw."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.enrichment.list_test import ListTest
from arise_core.enrichment.sides import Side
from arise_core.genesets.family import stack_rows
from arise_core.lessons.panels import AMBER, GOOD, MUTED, Panel, share_bars
from arise_core.loop.study import THEME_SHARE
from arise_core.settings import Settings
from arise_core.stats.p_text import equals_p

BACKGROUND, LIST_LENGTH, STORY_SIZE, PLANTED_GENES, LISTS = 10_000, 160, 100, 20, 100
STORIES = (1, 10, 100, 1000, 5000)
LEVEL = Settings().alpha * THEME_SHARE
_SHOWN = LIST_LENGTH // 2
_ONE_KIND = np.zeros(BACKGROUND, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Trials:
    """One theme for each of many lists."""

    is_split: bool
    planted: bool
    # The theme's genes among those that the proposer saw, and among those that it did not.
    seen: NDArray[np.int64]
    unseen: NDArray[np.int64]
    p: NDArray[np.float64]

    @property
    def passed(self) -> int:
        return int((self.p <= LEVEL).sum())

    @property
    def reading(self) -> str:
        passed = f"**{self.passed} of {LISTS}** themes pass at {LEVEL:g}"
        middle = equals_p("p", float(np.median(self.p)), LEVEL)
        truth = "Each list has a real theme in it." if self.planted else "Every list is pure noise."
        if not self.is_split:
            return f"{truth} Tested on the genes that suggested them, {passed}, typically with {middle}."
        return (
            f"{truth} A theme holds {self.seen.mean():.1f} of the {_SHOWN} shown genes on average, and "
            f"{self.unseen.mean():.1f} of the {_SHOWN} unseen ones. Tested on those alone, {passed}."
        )

    def panels(self) -> list[Panel]:
        way = "On the unseen genes" if self.is_split else "On the same genes"
        colour = GOOD if self.is_split else AMBER
        passing = {"Themes": ([self.passed / LISTS, LEVEL], colour)}
        return [
            Panel(
                "The theme’s genes in the list",
                f"On average over {LISTS} lists. The proposer picks the story that fits what it sees best.",
                self._counts(),
            ),
            Panel(
                "Themes that pass",
                f"The share of lists whose theme has p ≤ {LEVEL:g}. On noise, an honest test keeps to that "
                "share.",
                share_bars([way, "Allowed on noise"], passing, "Share of lists"),
            ),
        ]

    def _counts(self) -> go.Figure:
        rows = {"Genes that it saw": (float(self.seen.mean()), AMBER)}
        if self.is_split:
            rows["Genes that it never saw"] = (float(self.unseen.mean()), GOOD)
        rows["By chance"] = ((_SHOWN if self.is_split else LIST_LENGTH) * STORY_SIZE / BACKGROUND, MUTED)
        counts, colours = zip(*rows.values(), strict=True)
        bars = go.Bar(
            y=list(rows),
            x=counts,
            orientation="h",
            marker_color=colours,
            texttemplate="%{x:.1f}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        figure = go.Figure(bars).update_yaxes(autorange="reversed", showgrid=False, ticklabelstandoff=6)
        return figure.update_xaxes(title="Genes", range=[0, max(10, 1.15 * max(counts))])


@cache
def try_themes(stories: int, is_split: bool, planted: bool) -> Trials:
    """The proposer knows so many `stories`, each a random gene set. A planted theme is the first of them."""
    rng, known = np.random.default_rng(1), _stories()[:stories]
    seen, unseen, p = np.zeros(LISTS, dtype=np.int64), np.zeros(LISTS, dtype=np.int64), np.ones(LISTS)
    for number in range(LISTS):
        genes = rng.choice(BACKGROUND, LIST_LENGTH, replace=False)
        if planted:
            own = rng.choice(known[0], PLANTED_GENES, replace=False)
            genes = rng.permutation(np.concatenate([own, genes[~np.isin(genes, own)]])[:LIST_LENGTH])
        shown = genes[:_SHOWN] if is_split else genes
        fits = np.isin(np.arange(BACKGROUND), shown)[known].sum(axis=1)
        theme = known[fits.argmax()]
        test = ListTest.of((Side("all", genes, np.ones_like(genes), BACKGROUND),), _ONE_KIND)
        test = test.without(shown) if is_split else test
        [p[number]] = test.overlaps(0, stack_rows([theme], BACKGROUND)).p_values()
        seen[number], unseen[number] = fits.max(), np.isin(theme, genes).sum() - fits.max()
    return Trials(is_split, planted, seen, unseen, p)


@cache
def _stories() -> NDArray[np.intp]:
    rng = np.random.default_rng(0)
    return np.array([np.sort(rng.choice(BACKGROUND, STORY_SIZE, replace=False)) for _ in range(max(STORIES))])
