"""A lesson: one cause lights up many pathways, and setting its genes aside puts them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.api import start
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library
from arise_core.inputs.options import counted
from arise_core.lessons import world
from arise_core.lessons.panels import AMBER, GOOD, MUTED, Panel, translucent
from arise_core.plot.layout import label
from arise_core.results.run import Run
from arise_core.text.findings import listed

CAUSES = {
    "Chromosome segregation": "GOBP_CHROMOSOME_SEGREGATION",
    "Defense against viruses": "GOBP_DEFENSE_RESPONSE_TO_VIRUS",
    "Fatty acid breakdown": "GOBP_FATTY_ACID_CATABOLIC_PROCESS",
}
_PLANTED_SHARE = 0.3
_RANDOM_GENES = 150
_ROWS = 8
_EVIDENCE = "Evidence, −log₁₀ p"


@dataclass(frozen=True, eq=False)
class SetAside:
    run: Run
    causes: int
    aside: tuple[int, ...]
    # The pathways that pass the list test, strongest first, with their p-values before and after.
    significant: NDArray[np.intp]
    before: NDArray[np.float64]
    after: NDArray[np.float64]

    @property
    def standing(self) -> NDArray[np.bool_]:
        """Held to the weakest p-value that passed on the whole list."""
        return self.after <= self.before.max()

    @property
    def reading(self) -> str:
        lit = (
            f"{counted(self.causes, 'cause')} {'lights' if self.causes == 1 else 'light'} up "
            f"**{counted(len(self.significant), 'pathway')}** of {len(self.run.study.family):,}."
        )
        if not self.aside:
            return f"{lit} Nothing is set aside yet."
        family, planted = self.run.study.family, self._planted
        text = (
            f"{lit} With the genes of {listed([family.names[pathway] for pathway in self.aside])} set aside, "
            f"**{self.standing.sum()} still {'stands' if self.standing.sum() == 1 else 'stand'} out**."
        )
        needed = self.run.study.settings.alpha * (len(self.aside) + 1) / len(family)
        if self.standing.any() and self.after.min() > needed:
            text += " What is left is too weak for ARISE to select."
        return f"{text} You have set aside exactly what was planted." if set(self.aside) == planted else text

    def panels(self) -> list[Panel]:
        return [
            Panel(
                "Every significant pathway",
                "Each column is a pathway, strongest first. Grey is its evidence on the whole list, and "
                "amber is what is left of it. Above the dotted line, it still stands out.",
                self._skyline(),
                height=380,
            ),
            Panel(
                "The strongest that are left",
                "The list test again, on the genes that remain. A planted pathway is green.",
                self._leaders(),
                height=380,
            ),
        ]

    @property
    def _planted(self) -> set[int]:
        return {self.run.study.family.index[pathway] for pathway in list(CAUSES.values())[: self.causes]}

    def _skyline(self) -> go.Figure:
        names = [label(self.run.study.family.names[pathway], 40, 3) for pathway in self.significant]
        figure = go.Figure()
        for name, p, colour in (("Whole list", self.before, MUTED), ("What is left", self.after, AMBER)):
            figure.add_scatter(
                y=np.maximum(-np.log10(p), 0.01),
                x0=1,
                name=name,
                line={"shape": "hvh", "width": 0},
                fill="tozeroy",
                fillcolor=translucent(colour, 0.35 if colour == MUTED else 0.9),
                hovertext=names,
                hovertemplate="%{hovertext}: %{y:.1f}<extra></extra>",
                mode="lines",
            )
        figure.add_hline(-np.log10(self.before.max()), line={"color": MUTED, "dash": "dot"})
        figure.update_xaxes(title="Pathways, strongest first", showgrid=False)
        return figure.update_yaxes(
            title=_EVIDENCE, type="log", range=[-0.3, 2.3], tickvals=[1, 3, 10, 30, 100]
        )

    def _leaders(self) -> go.Figure:
        rows = np.argsort(self.after, kind="stable")[: min(_ROWS, self.standing.sum())]
        pathways = self.significant[rows].tolist()
        figure = go.Figure(
            go.Bar(
                x=-np.log10(self.after[rows]),
                orientation="h",
                marker_color=[GOOD if pathway in self._planted else AMBER for pathway in pathways],
                hovertemplate="%{x:.1f}<extra></extra>",
            )
        )
        if not pathways:
            figure.add_annotation(
                text="Nothing is left to explain.", xref="paper", yref="paper", showarrow=False
            )
        figure.update_xaxes(title=_EVIDENCE, range=[0, -1.03 * np.log10(self.before.min())])
        return figure.update_yaxes(
            tickvals=list(range(len(pathways))),
            ticktext=[label(self.run.study.family.names[pathway], 28, 2) for pathway in pathways],
            range=[_ROWS - 0.5, -0.5],
            showgrid=False,
            zeroline=False,
            ticklabelstandoff=6,
        )


def set_aside(causes: int, pathways: Sequence[int]) -> SetAside:
    """`pathways` are positions in the family of `planted_run(causes)`."""
    run = planted_run(causes)
    tally = run.tally
    significant = tally.having("open")
    left = tally.without(pathways, "library").overlaps(0, tally.sets[significant]).p_values()
    return SetAside(run, causes, tuple(pathways), significant, tally.p_list[significant], left)


@cache
def planted_run(causes: int) -> Run:
    """Before its first round: some genes of each cause among random ones, against GO Biological Process."""
    library, rng = load_library("gobp"), np.random.default_rng(0)
    members, background = {gene_set.id: gene_set.genes for gene_set in library.sets}, protein_coding()
    genes = rng.choice(background, _RANDOM_GENES, replace=False).tolist()
    for cause in list(CAUSES.values())[:causes]:
        known = sorted(set(members[cause]).intersection(background))
        genes += rng.choice(known, round(_PLANTED_SHARE * len(known)), replace=False).tolist()
    return start(world.plain_list(list(dict.fromkeys(genes)), background), library, priors=None).run
