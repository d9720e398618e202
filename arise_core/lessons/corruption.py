"""A lesson: corrupt the simulated model, and see which atom notices."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go

from arise_core.inputs.gene_list import GeneList
from arise_core.lessons import world
from arise_core.lessons.panels import BAD, BLUE, MUTED, Panel, share_bars
from arise_core.loop.record import Hit
from arise_core.oracles.simulated import Simulation
from arise_core.text.findings import listed

ATOMS = {
    "counterfactual": "Counterfactual",
    "cohesion": "Cohesion",
    "round_trip": "Round trip",
    "grounding": "Grounding",
}
FAULTS = {
    "Healthy": "It behaves like a capable model.",
    "Erratic": "It leaves out right answers at random.",
    "Fanciful": "It adds a pathway out of the blue.",
    "Forgetful": "It cannot list a pathway's genes.",
    "Misinformed": "It has learned the wrong genes.",
}
LISTS = 8
# A fall this large is well beyond what differs between healthy runs.
NOTICED = 0.15
_PLANTED = {"E2F targets": 16, "G2/M checkpoint": 16}


@dataclass(frozen=True, eq=False)
class Scores:
    """Means over every pathway named. An atom that never applied is NaN."""

    atoms: dict[str, float]
    confidence: float
    hits: int


@dataclass(frozen=True, eq=False)
class Diagnosis:
    fault: str
    healthy: Scores
    scores: Scores

    @property
    def falls(self) -> dict[str, float]:
        return {atom: self.healthy.atoms[atom] - score for atom, score in self.scores.atoms.items()}

    @property
    def noticed(self) -> list[str]:
        """The atoms whose score fell clearly, the largest fall first."""
        falls = self.falls
        return sorted((atom for atom in falls if falls[atom] >= NOTICED), key=lambda atom: -falls[atom])

    @property
    def reading(self) -> str:
        if self.fault == "Healthy":
            return (
                f"A healthy model's answers earn a confidence of **{self.scores.confidence:.0%}**. "
                "Pick a fault, and guess which bar will fall before you look."
            )
        fell = [
            f"**{ATOMS[atom].lower()}** ({self.healthy.atoms[atom]:.0%} to {self.scores.atoms[atom]:.0%})"
            for atom in self.noticed
        ]
        return (
            f"The {self.fault.lower()} model is caught by {listed(fell) or 'no atom clearly'}. "
            f"Confidence in its answers goes from {self.healthy.confidence:.0%} to "
            f"**{self.scores.confidence:.0%}**."
        )

    def panels(self) -> list[Panel]:
        explained = (
            f"Means over the {self.scores.hits} pathways named in runs on {LISTS} lists that are rich "
            f"in cell-division genes. A bar turns orange when it is {NOTICED * 100:.0f} points or more below "
            "a healthy model's."
        )
        return [Panel("What the four atoms make of the answers", explained, self._bars(), height=360)]

    def _bars(self) -> go.Figure:
        rows = [*ATOMS.values(), "<b>Confidence</b>"]
        healthy = [*self.healthy.atoms.values(), self.healthy.confidence]
        if self.fault == "Healthy":
            return share_bars(rows, {"Healthy": (healthy, BLUE)}, "Mean score")
        faulty = [*self.scores.atoms.values(), self.scores.confidence]
        figure = share_bars(rows, {"Healthy": (healthy, MUTED), self.fault: (faulty, BLUE)}, "Mean score")
        colours = [BAD if was - now >= NOTICED else BLUE for was, now in zip(healthy, faulty, strict=True)]
        figure.update_traces(marker_color=colours, showlegend=False, selector={"name": self.fault})
        for name, colour in ((f"{self.fault}: little change", BLUE), (f"{self.fault}: clearly lower", BAD)):
            marker = {"color": colour, "symbol": "square", "size": 13}
            figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=name)
        return figure


def diagnose(fault: str) -> Diagnosis:
    return Diagnosis(fault, _score("Healthy"), _score(fault))


@lru_cache(maxsize=len(FAULTS))
def _score(fault: str) -> Scores:
    hits: list[Hit] = []
    for seed in range(LISTS):
        genes = world.planted_list(_PLANTED, 100, seed)
        settings = {
            "rounds": 12,
            "atom_weights": (0.3, 0.1, 0.3, 0.3),
            "counterfactuals": 2,
            "reverse_size": 60,
        }
        run = world.start_loop(genes, _simulation(fault, genes), seed=seed, **settings).finish()
        hits += [hit for played in run.rounds for hit in played.hits]
    scores = np.array([[getattr(hit.atoms, atom) for atom in ATOMS] for hit in hits], dtype=float)
    return Scores(
        atoms=dict(zip(ATOMS, np.nanmean(scores, axis=0).tolist(), strict=True)),
        confidence=float(np.mean([hit.confidence for hit in hits])),
        hits=len(hits),
    )


def _simulation(fault: str, genes: GeneList) -> Simulation:
    if fault == "Misinformed":
        # Its wrong genes are in the list, so that it has something to be consistently wrong about.
        strangers = [gene for gene in genes.genes if gene not in world.pathway_genes()]
        wrong = {
            name: (*world.members(name)[::6], *strangers[8 * place : 8 * place + 24])
            for place, name in enumerate(_PLANTED)
        }
        return Simulation(knowledge=wrong)
    faults = {
        "Erratic": {"misses": 0.65},
        "Fanciful": {"inventions": 1.0},
        "Forgetful": {"reverse_errors": 0.9},
    }
    return Simulation.model_validate(faults.get(fault, {}))
