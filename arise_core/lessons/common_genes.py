"""A lesson: lists that favour the genes that often change, under the classical test and the matched one."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.enrichment.list_test import ListTest
from arise_core.enrichment.sides import Side
from arise_core.enrichment.strata import gene_strata
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.family import Family
from arise_core.genesets.library import load_library
from arise_core.genesets.signatures import signature_counts
from arise_core.lessons import world
from arise_core.lessons.panels import AMBER, GOOD, Panel, share_bars
from arise_core.plot.layout import label
from arise_core.stats.correction import benjamini_hochberg

# A gene's chance of being drawn grows as this power of one plus the number of signatures that hold it.
LEANINGS = {"Not at all": 0.0, "A little": 0.4, "Clearly": 0.8, "Strongly": 1.2}
PLANTED, PLANTED_GENES = "HALLMARK_HYPOXIA", 30
LISTS, LIST_LENGTH = 20, 500
_ALPHA = 0.05
_ROWS = 8
_CLASSICAL, _MATCHED = "Classical test", "Matched test"


@dataclass(frozen=True, eq=False)
class Experiments:
    # Whether each test finds each pathway significant, by list and pathway.
    classical: NDArray[np.bool_]
    matched: NDArray[np.bool_]
    # How many signatures hold a gene of these lists, on average.
    signatures: float
    planted: int | None

    @property
    def reading(self) -> str:
        family = _family()
        text = (
            f"A gene of these lists is in {self.signatures:.0f} published signatures on average, and a "
            f"background gene in {_signatures().mean():.0f}. "
        )
        if self.planted is None:
            classical, matched = self.classical.sum(axis=1).mean(), self.matched.sum(axis=1).mean()
            return (
                f"{text}No pathway is behind them. The classical test finds **{classical:.1f} pathways** a "
                f"list, and the matched test **{matched:.1f}**."
            )
        found = [int(calls[:, self.planted].sum()) for calls in (self.classical, self.matched)]
        others = [np.delete(calls, self.planted, 1).sum() / LISTS for calls in (self.classical, self.matched)]
        return (
            f"{text}The classical test finds {family.names[self.planted]} in {found[0]} of {LISTS} lists, "
            f"among **{others[0]:.1f} others** a list. The matched test finds it in {found[1]}, among "
            f"**{others[1]:.1f}**."
        )

    def panels(self) -> list[Panel]:
        names, classical, matched = _family().names, self.classical.mean(axis=0), self.matched.mean(axis=0)
        rows = np.lexsort((-classical, -matched * (self.planted is not None)))[:_ROWS]
        bars = share_bars(
            [label(names[row], 22, 2) for row in rows],
            {_CLASSICAL: (classical[rows].tolist(), AMBER), _MATCHED: (matched[rows].tolist(), GOOD)},
            "Share of lists",
        )
        return [
            Panel(
                "The pathways that come up most",
                f"How often each is significant (q ≤ {_ALPHA}) in {LISTS} lists of {LIST_LENGTH} genes.",
                bars,
                height=400,
            ),
            Panel(
                "By how often their genes change",
                "Each Hallmark pathway is a dot of each colour. To the right are those whose genes are in "
                "many published signatures.",
                self._against_signatures(),
                height=400,
            ),
        ]

    def _against_signatures(self) -> go.Figure:
        family, figure = _family(), go.Figure()
        for name, calls, colour in ((_CLASSICAL, self.classical, AMBER), (_MATCHED, self.matched, GOOD)):
            figure.add_scatter(
                x=family.matrix @ _signatures() / family.sizes,
                y=calls.mean(axis=0),
                name=name,
                mode="markers",
                marker={"color": colour, "size": 8, "opacity": 0.8},
                hovertext=family.names,
                hovertemplate="%{hovertext}: %{y:.0%} of lists<extra></extra>",
            )
        figure.update_xaxes(title="Signatures that hold its average gene")
        return figure.update_yaxes(title="Share of lists", tickformat=".0%", range=[-0.05, 1.05])


@cache
def run_experiments(leaning: str, planted: bool) -> Experiments:
    family, rng = _family(), np.random.default_rng(0)
    chances = (1.0 + _signatures()) ** LEANINGS[leaning]
    classical, matched, signatures = [], [], []
    for _ in range(LISTS):
        genes = rng.choice(len(chances), LIST_LENGTH, replace=False, p=chances / chances.sum())
        if planted:
            own = rng.choice(family.members[family.index[PLANTED]], PLANTED_GENES, replace=False)
            genes = np.concatenate([own, genes[~np.isin(genes, own)]])[:LIST_LENGTH]
        test = ListTest.of((Side("all", genes, np.ones_like(genes), len(chances)),), _strata())
        classical.append(benjamini_hochberg(test.classical(family.matrix)) <= _ALPHA)
        matched.append(benjamini_hochberg(test.overlaps(0, family.matrix).p_values()) <= _ALPHA)
        signatures.append(_signatures()[genes].mean())
    planted_at = family.index[PLANTED] if planted else None
    return Experiments(np.array(classical), np.array(matched), float(np.mean(signatures)), planted_at)


@cache
def _family() -> Family:
    return Family.cut(load_library("hallmark"), protein_coding(), smallest=0, largest=len(protein_coding()))


@cache
def _signatures() -> NDArray[np.int64]:
    return signature_counts(protein_coding())


@cache
def _strata() -> NDArray[np.intp]:
    return gene_strata(world.plain_list([], protein_coding()))
