"""A lesson: the naming test, the interval and the list test, on evidence that the reader makes up."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.lessons import world
from arise_core.lessons.panels import BAD, GOOD, MUTED, Panel
from arise_core.loop.chance import naming_chances
from arise_core.loop.sampling import tilt
from arise_core.oracles.simulated import Simulation
from arise_core.stats import poisson_binomial
from arise_core.stats.interval import clopper_pearson, thinned_hits
from arise_core.stats.p_text import equals_p
from arise_core.stepping import Loop
from arise_core.text.findings import listed
from arise_core.text.labels import STATUS_LABELS

PATHWAY = "Hypoxia"
ROUNDS = 10
TILTED_ROUNDS = 6
LIST_LENGTH = 200
MOST_GENES = 14
ALPHA = 0.05
_NUMBER = world.PATHWAYS.index(PATHWAY)


@dataclass(frozen=True, eq=False)
class Checks:
    hits: int
    chances: NDArray[np.float64]
    p_answers: float
    interval: tuple[float, float]
    base_rate: float
    overlap: int
    # The chance that a random list holds 0, 1, 2... of the pathway's genes.
    overlap_null: NDArray[np.float64]
    q_list: float

    @property
    def holding(self) -> tuple[bool, bool, bool]:
        return self.p_answers < ALPHA, self.interval[0] > self.base_rate, self.q_list <= ALPHA

    @property
    def status(self) -> str:
        return "enriched" if all(self.holding) else "unconfirmed" if self.holding[2] else "not_enriched"

    @property
    def reading(self) -> str:
        faults = (
            "chance alone could name it this often (the naming test)",
            "the believable answers are too few to rule out its base rate (the interval)",
            "a random list could hold this many of its genes (the list test)",
        )
        failed = [fault for fault, holds in zip(faults, self.holding, strict=True) if not holds]
        why = listed(failed) or "the naming test, the interval and the list test all hold"
        return f"{PATHWAY} is **{STATUS_LABELS[self.status].lower()}**: {why}."

    def panels(self) -> list[Panel]:
        named_often, above_base_rate, rich = self.holding
        answers = poisson_binomial.distribution(self.chances)
        return [
            Panel(
                f"Named beyond chance? {_verdict(named_often)}",
                f"How often it would be named in {ROUNDS} rounds if the list were random. Its chance is "
                f"{self.chances.max():.0%} in the {TILTED_ROUNDS} rounds drawn for it, and "
                f"{self.chances.min():.1%} in the others. The coloured bars add up to p.",
                _null(answers, self.hits, named_often, "Times named", equals_p("p", self.p_answers)),
            ),
            Panel(
                f"Above the base rate? {_verdict(above_base_rate)}",
                "The 95% interval for how often it is truly named. It must lie wholly above the base rate, "
                "which is how often random genes get it named.",
                self._interval(),
            ),
            Panel(
                f"Rich in the list? {_verdict(rich)}",
                f"How many of its {len(world.members(PATHWAY))} genes a random list of {LIST_LENGTH} holds. "
                "The coloured bars add up to p, and q allows for having tested twelve pathways.",
                _null(
                    self.overlap_null,
                    self.overlap,
                    rich,
                    "Its genes in the list",
                    equals_p("q", self.q_list),
                ),
            ),
        ]

    def _interval(self) -> go.Figure:
        (low, high), colour = self.interval, GOOD if self.holding[1] else BAD
        figure = go.Figure(
            go.Scatter(
                x=[0, 0],
                y=[low, high],
                mode="lines+markers+text",
                text=[f"   {low:.2%}", f"   {high:.0%}"],
                textposition="top right",
                line={"color": colour, "width": 8},
                marker={"symbol": "line-ew-open", "size": 24, "color": colour, "line_width": 3},
                hovertemplate="%{y:.1%}<extra></extra>",
            )
        )
        figure.add_hline(
            self.base_rate,
            line={"color": MUTED, "dash": "dot"},
            annotation_text=f"base rate {self.base_rate:.2%}",
            annotation_position="bottom left",
        )
        figure.update_yaxes(
            title="Share of rounds naming it", tickformat=".0%", range=[-0.1, 1.1], zeroline=False
        )
        return figure.update_xaxes(visible=False, range=[-1, 1])


def _verdict(holds: bool) -> str:
    return "Yes" if holds else "No"


def _null(chances: NDArray[np.float64], seen: int, holds: bool, axis: str, note: str) -> go.Figure:
    colour = GOOD if holds else BAD
    figure = go.Figure(
        go.Bar(
            y=chances,
            marker_color=[colour if count >= seen else MUTED for count in range(len(chances))],
            hovertemplate="%{x}: %{y:.2%} by chance<extra></extra>",
        )
    )
    figure.add_vline(
        seen,
        line={"color": colour, "width": 2},
        annotation_text=f" Yours: {seen} <br> {note} ",
        annotation_position="top left" if seen > len(chances) / 2 else "top right",
    )
    figure.update_xaxes(title=axis, dtick=2)
    return figure.update_yaxes(title="Chance", tickformat=".0%", range=[0, 1.3 * chances.max()])


def check(hits: int, confidence: float, overlap: int) -> Checks:
    loop = _study(overlap)
    study, chances = loop.study, _chances()
    found = study.list_test.overlaps(0, study.family.matrix[[_NUMBER]])
    tails = found.null.tails(found.members[0], MOST_GENES + 1)
    fewest, most = thinned_hits([confidence] * hits, np.random.default_rng(0), 1 - ALPHA)
    low, high = clopper_pearson(fewest, most, ROUNDS, 1 - ALPHA)
    return Checks(
        hits=hits,
        chances=chances,
        p_answers=poisson_binomial.tail(chances, hits),
        interval=(float(low), float(high)),
        base_rate=float(study.base_rates[_NUMBER]),
        overlap=overlap,
        overlap_null=-np.diff(tails),
        q_list=float(loop.run.tally.q_list[_NUMBER]),
    )


@lru_cache(maxsize=MOST_GENES + 1)
def _study(overlap: int) -> Loop:
    return world.start_loop(world.planted_list({PATHWAY: overlap}, LIST_LENGTH, 0), Simulation(), seed=0)


@cache
def _chances() -> NDArray[np.float64]:
    """The engine's chance rates for rounds drawn for the pathway, and for rounds that were not."""
    study = _study(0).study
    tilted = tilt(world.mapping(), _NUMBER, world.QUERY_SIZE)
    # The tilt goes by position in the toy background, so the sets must as well.
    rates = naming_chances(study.list_test, 0, tilted, world.family().matrix, world.QUERY_SIZE, offline=False)
    return np.where(np.arange(ROUNDS) < TILTED_ROUNDS, rates[_NUMBER], study.base_rates[_NUMBER])
