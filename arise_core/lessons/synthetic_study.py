"""A lesson: what the synthetic study measures, and whether its differences exceed the noise."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy.special import stdtrit

from arise_core.lessons.panels import GOOD, MUTED, Panel, translucent
from arise_core.lessons.synthetic_world import POLICIES, RANKINGS, ROUNDS, SEEDS, recalls
from arise_core.plot.style import EXPERT_COLOURS
from arise_core.text.findings import listed

PUBLISHED = {"DUETS": 375, "NoiseOnly": 390, "GraphOnly": 428}
TARGET = 0.8
READINGS = ("Reaches and stays", "First touches")
QUICK_SEEDS = 4
# Stands for any round after the last, in a run that had not got there.
NEVER = ROUNDS + 1
_RESAMPLES = 10_000
_PAIRS = tuple(combinations(range(len(POLICIES)), 2))
_COLOURS = (GOOD, EXPERT_COLOURS["noise"], EXPERT_COLOURS["graph"], MUTED)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def rounds_to_reach(curves: NDArray[np.float64], *, stay: bool) -> NDArray[np.intp]:
    """The first round, from 1, at the target recall; with `stay`, the first from which it never drops."""
    there = curves >= TARGET
    if stay:
        there = np.logical_and.accumulate(there[..., ::-1], axis=-1)[..., ::-1]
    return np.where(there.any(axis=-1), there.argmax(axis=-1) + 1, curves.shape[-1] + 1)


@dataclass(frozen=True, eq=False)
class Findings:
    # Recall by seed, policy and round.
    curves: NDArray[np.float64]
    stay: bool
    published_ranking: bool = True

    @property
    def bands(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The mean recall by policy and round, and half the width of its 95% t interval."""
        seeds = len(self.curves)
        error = self.curves.std(axis=0, ddof=1) / np.sqrt(seeds)
        return self.curves.mean(axis=0), stdtrit(seeds - 1, 0.975) * error

    @cached_property
    def rounds(self) -> NDArray[np.intp]:
        return rounds_to_reach(self.curves, stay=self.stay)

    @cached_property
    def _resampled(self) -> NDArray[np.float64]:
        """Medians by resample and policy. Whole seeds are drawn, since the policies share their worlds."""
        seeds = np.random.default_rng(0).integers(len(self.curves), size=(_RESAMPLES, len(self.curves)))
        return np.median(self.rounds[seeds], axis=1)

    @cached_property
    def medians(self) -> dict[str, Estimate]:
        """With 95% bootstrap intervals."""
        rows = np.vstack(
            [np.median(self.rounds, axis=0), np.quantile(self._resampled, [0.025, 0.975], axis=0)]
        )
        return {policy: Estimate(*row) for policy, row in zip(POLICIES, rows.T.tolist(), strict=True)}

    @cached_property
    def differences(self) -> dict[tuple[str, str], Estimate]:
        """One median minus the other. The six intervals hold together at 95% (Bonferroni)."""
        side = 0.025 / len(_PAIRS)
        medians = np.median(self.rounds, axis=0)
        return {
            (POLICIES[first], POLICIES[second]): Estimate(
                float(medians[first] - medians[second]),
                *np.quantile(
                    self._resampled[:, first] - self._resampled[:, second], [side, 1 - side]
                ).tolist(),
            )
            for first, second in _PAIRS
        }

    @property
    def beyond_noise(self) -> list[tuple[str, str]]:
        """Each pair that differs by more than the noise, the faster policy first."""
        gaps = self.differences.items()
        return [(a, b) if gap.value < 0 else (b, a) for (a, b), gap in gaps if gap.excludes_zero]

    @property
    def reading(self) -> str:
        seeds = len(self.curves)
        medians = listed([f"{_rounds(found.value)} for {policy}" for policy, found in self.medians.items()])
        goal = "reach 80% recall and stay there" if self.stay else "first touch 80% recall"
        if seeds < SEEDS:
            # A bootstrap of so few seeds is far too sure of itself.
            verdict = f"**{seeds} seeds are too few to rank the policies.** Run all {SEEDS} for a verdict."
        elif self.beyond_noise:
            beaten = {
                policy: [slow for fast, slow in self.beyond_noise if fast == policy] for policy in POLICIES
            }
            gaps = "; ".join(f"{fast} is faster than {listed(slow)}" for fast, slow in beaten.items() if slow)
            verdict = f"Beyond the noise: **{gaps}**. No other difference exceeds it."
        else:
            verdict = "**No difference between two policies exceeds the noise.**"
        return f"Over {seeds} seeds, the median number of rounds to {goal} is {medians}. {verdict}"

    def panels(self) -> list[Panel]:
        return [
            Panel(
                "Recall, round by round",
                "The share of the six relevant arms that are ranked in the top six: the mean over seeds, "
                "with its 95% band.",
                self._curves(),
                height=380,
            ),
            Panel(
                "Rounds to 80% recall",
                f"The median over seeds, with its 95% bootstrap interval. A run that is not there by round "
                f"{ROUNDS} counts as later than all others. The paper ranks by inverse propensity, gives no "
                "interval, and has no uniform policy.",
                self._medians(),
                height=380,
            ),
        ]

    def _curves(self) -> go.Figure:
        rounds = np.arange(1, self.curves.shape[-1] + 1)
        means, margins = self.bands
        figure = go.Figure()
        for policy, mean, margin, colour in zip(POLICIES, means, margins, _COLOURS, strict=True):
            figure.add_scatter(
                x=np.concatenate([rounds, rounds[::-1]]),
                y=np.concatenate([mean + margin, (mean - margin)[::-1]]).clip(0, 1),
                mode="none",
                fill="toself",
                fillcolor=translucent(colour, 0.13),
                legendgroup=policy,
                showlegend=False,
                hoverinfo="skip",
            )
            figure.add_scatter(
                x=rounds,
                y=mean,
                name=policy,
                legendgroup=policy,
                line={"color": colour, "width": 2},
                hovertemplate="Round %{x}: %{y:.0%}<extra>%{fullData.name}</extra>",
            )
        figure.add_hline(TARGET, line={"color": MUTED, "dash": "dot", "width": 1})
        figure.update_yaxes(title="Recall", tickformat=".0%", range=[0, 1.02])
        return figure.update_xaxes(title="Round").update_layout(legend_traceorder="normal")

    def _medians(self) -> go.Figure:
        found = list(self.medians.values())
        rows = [
            f"<b>{policy}</b><br>{_rounds(value)} ({_rounds(low)} to {_rounds(high)})"
            for policy, (value, low, high) in self.medians.items()
        ]
        figure = go.Figure()
        for place, (value, low, high) in enumerate(found):
            figure.add_scatter(
                x=[value],
                y=[place],
                mode="markers",
                name="Measured here",
                legendgroup="measured",
                showlegend=place == len(found) - 1,
                marker={"color": _COLOURS[place], "size": 12},
                error_x={"array": [high - value], "arrayminus": [value - low], "thickness": 2},
                hovertemplate="%{x} rounds<extra></extra>",
            )
        figure.add_scatter(
            x=list(PUBLISHED.values()),
            y=[POLICIES.index(policy) + 0.25 for policy in PUBLISHED],
            mode="markers+text",
            name="In the paper" if self.published_ranking else "In the paper (inverse propensity)",
            text=[f" {rounds}" for rounds in PUBLISHED.values()],
            textposition="middle right",
            marker={"symbol": "diamond-open", "size": 10, "color": MUTED, "line_width": 2},
            hoverinfo="skip",
        )
        figure.update_xaxes(title="Rounds (fewer is better)", range=[0, ROUNDS + 15])
        return figure.update_yaxes(
            tickvals=list(range(len(rows))), ticktext=rows, range=[len(rows) - 0.5, -0.5], zeroline=False
        )


def _rounds(number: float) -> str:
    return f"over {ROUNDS}" if number > ROUNDS else f"{number:.0f}"


def study(seeds: int = SEEDS, ranking: str = RANKINGS[0], reading: str = READINGS[0]) -> Findings:
    curves = np.array([recalls(seed)[RANKINGS.index(ranking)] for seed in range(seeds)])
    return Findings(curves, stay=reading == READINGS[0], published_ranking=ranking == RANKINGS[0])
