"""A lesson: a biased model, under the published method and under ours."""

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

import plotly.graph_objects as go

from arise_core.inputs.options import counted
from arise_core.lessons import world
from arise_core.lessons.panels import BAD, BLUE, GOOD, MUTED, Panel
from arise_core.oracles.simulated import Simulation
from arise_core.settings import DEPARTURES
from arise_core.text.findings import listed

FAVOURITES = ("p53 pathway", "Apoptosis")
ROUNDS = 40
LIST_LENGTH = 150
# Each departure's name on screen, and what it changes.
SWITCHES = {
    "list_check": (
        "List test",
        "The list must hold more of the pathway than a random list. As published, answers alone decide.",
    ),
    "null": (
        "Decoy queries",
        "Chance is measured on random genes. As published, it is the posterior given the query's own genes, "
        "so a right answer is never a surprise and a baseless one always is.",
    ),
    "warm_start": (
        "Warm start",
        "Questions start from the pathways that the list points to. As published, all start equal.",
    ),
    "scale_atoms": (
        "Scaled atoms",
        "Overlaps are measured against the best possible. As published, even a perfect answer scores low.",
    ),
    "loss": (
        "Hits are rewarded",
        "A confident hit draws more questions. In equation 6 as printed, it gets the highest loss.",
    ),
}
_KINDS = {"Right call": GOOD, "Shares planted genes": BLUE, "False call": BAD, "Not called": MUTED}


@dataclass(frozen=True)
class Trial:
    planted: tuple[str, ...]
    # The pathways that hold any planted gene. Calling one of them is no error.
    touched: tuple[str, ...]
    calls: tuple[str, ...]
    times_named: tuple[int, ...]
    rounds: int

    @property
    def found(self) -> list[str]:
        return [name for name in self.calls if name in self.planted]

    @property
    def false_calls(self) -> list[str]:
        return [name for name in self.calls if name not in self.touched]

    @property
    def summary(self) -> str:
        false = self.false_calls
        errors = (
            f"**{counted(len(false), 'false call')}** ({listed(false)})" if false else "**no false call**"
        )
        if not self.rounds:
            return f"makes {errors}: no pathway passes the list test, so the model is never asked"
        found = (
            f"finds **{len(self.found)} of {len(self.planted)}** planted pathways and "
            if self.planted
            else ""
        )
        return f"{found}makes {errors} in {self.rounds} rounds"

    def figure(self, most: int) -> go.Figure:
        rows = [
            f"{name} ★" if name in FAVOURITES else f"<b>{name}</b>" if name in self.planted else name
            for name in world.PATHWAYS
        ]
        figure = go.Figure()
        for kind, colour in _KINDS.items():
            places = [place for place, name in enumerate(world.PATHWAYS) if self._kind(name) == kind]
            figure.add_bar(
                y=[rows[place] for place in places],
                x=[self.times_named[place] for place in places],
                name=kind,
                orientation="h",
                marker_color=colour,
                text=None if kind == "Not called" else [kind.lower()] * len(places),
                textposition="outside",
                hovertemplate="%{y}: named %{x} times<extra>%{fullData.name}</extra>",
            )
        if not self.rounds:
            figure.add_annotation(
                text="Nothing passes the list test,<br>so there is nothing to ask.",
                xref="paper",
                yref="paper",
                showarrow=False,
            )
        figure.update_xaxes(title="Times the model named it", range=[0, 1.4 * most])
        figure.update_yaxes(
            categoryarray=rows, autorange="reversed", showgrid=False, dtick=1, ticklabelstandoff=6
        )
        return figure.update_layout(barmode="overlay", showlegend=False)

    def _kind(self, name: str) -> str:
        if name not in self.calls:
            return "Not called"
        if name in self.planted:
            return "Right call"
        return "False call" if name in self.false_calls else "Shares planted genes"


@dataclass(frozen=True)
class Duel:
    published: Trial
    ours: Trial
    switched_off: int

    @property
    def title(self) -> str:
        return f"ARISE with {counted(self.switched_off, 'change')} off" if self.switched_off else "ARISE"

    @property
    def reading(self) -> str:
        return f"The published method {self.published.summary}. {self.title} {self.ours.summary}."

    def panels(self) -> list[Panel]:
        most = max(*self.published.times_named, *self.ours.times_named, 1)
        key = f"★ marks a pet answer, and bold a planted pathway. A run has {ROUNDS} rounds at most."
        return [
            Panel("As published", key, self.published.figure(most), height=380),
            Panel(self.title, key, self.ours.figure(most), height=380),
        ]


def duel(*, signal: bool, switched_off: Set[str] = frozenset(), seed: int = 0) -> Duel:
    off = frozenset(switched_off)
    return Duel(trial(signal, frozenset(DEPARTURES), seed), trial(signal, off, seed), len(off))


@lru_cache(maxsize=512)
def trial(signal: bool, switched_off: frozenset[str], seed: int) -> Trial:
    """With every departure off, this is the published preset, with its learning rates as well."""
    planted = world.SIGNAL if signal else {}
    run = world.start_loop(
        world.planted_list(planted, LIST_LENGTH, seed),
        Simulation(favourites=FAVOURITES, favourite_rate=0.5),
        seed=seed,
        rounds=ROUNDS,
        method="paper" if switched_off == DEPARTURES.keys() else "arise",
        **{name: DEPARTURES[name] for name in switched_off},
    ).finish()
    sown = set(run.study.genes.genes) & {gene for name in planted for gene in world.members(name)}
    return Trial(
        planted=tuple(planted),
        touched=tuple(name for name in world.PATHWAYS if sown.intersection(world.members(name))),
        calls=tuple(world.calls(run)),
        times_named=tuple(run.tally.times_named.tolist()),
        rounds=len(run.rounds),
    )
