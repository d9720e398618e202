"""What one round records. Results, charts and explanations are all read from these."""

from typing import Literal

from arise_core.documents import Frozen
from arise_core.enrichment.sides import SideName
from arise_core.oracles.proposals import Proposal, ProposedTheme, ThemeRequest
from arise_core.oracles.protocol import Answer, ReverseAnswer, Usage

Status = Literal["enriched", "covered", "unconfirmed", "open", "not_enriched", "untested"]
# "tilted": drawn for one pathway. "untilted": drawn from the list as it is. "decoy": random genes.
RoundKind = Literal["tilted", "untilted", "decoy"]
StopReason = Literal["settled", "budget"]
# The library's pathways and the themes are tested, selected and asked about apart.
Part = Literal["library", "themes"]


class Advice(Frozen):
    """Each expert's leading pathways with their probabilities, and how the two were mixed."""

    candidates: int
    graph: dict[str, float]
    noise: dict[str, float]
    noise_weight: float
    dominating: tuple[str, ...]
    arm_chance: float


class Atoms(Frozen):
    """Scores from 0 to 1, or None where an atom does not apply. The raw ones are plain Jaccard indices."""

    counterfactual: float | None = None
    cohesion: float | None = None
    round_trip: float | None = None
    grounding: float | None = None
    raw_round_trip: float | None = None
    raw_grounding: float | None = None


class Hit(Frozen):
    """A pathway named for the user's genes. `fewest` and `most` bound its true hits up to this one."""

    pathway: str
    atoms: Atoms
    confidence: float
    fewest: int
    most: int


class Counterfactual(Frozen):
    neighbour: str | None
    genes: tuple[str, ...]
    answer: Answer


class Extension(Frozen):
    """The list test of the library's genes plus the oracle's, and the base rate of that larger set."""

    p: float
    side: SideName
    base_rate: float


class ReversePass(Frozen):
    pathway: str
    answer: ReverseAnswer
    # The answer's genes as current symbols, cut to the background.
    genes: tuple[str, ...]
    extension: Extension | None = None


class Chances(Frozen):
    """The chance of being named in this round, for the pathways (by position) above their floor."""

    pathways: tuple[int, ...] = ()
    rates: tuple[float, ...] = ()


class Change(Frozen):
    pathway: str
    status: Status
    covered_by: str | None = None


class Selected(Frozen):
    """A pathway that is chosen to explain the list, whether or not the oracle has backed it yet."""

    pathway: str
    # It is selected on the opposite side too.
    both_ways: bool = False
    alternatives: tuple[str, ...] = ()


class Themes(Frozen):
    """A run's themes, from the request to the point at which they join the family."""

    request: ThemeRequest
    # None until the run's model has been asked.
    proposal: Proposal | None = None
    after_round: int | None = None
    # For each proposed theme: its id in the family, and those of its genes that were shown.
    ids: tuple[str, ...] = ()
    shown_members: tuple[tuple[str, ...], ...] = ()

    @property
    def joined(self) -> bool:
        return self.after_round is not None

    @property
    def proposed(self) -> tuple[ProposedTheme, ...]:
        return self.proposal.themes if self.proposal else ()


class Round(Frozen):
    number: int
    part: Part = "library"
    # The first round of those that were drawn together with this one.
    batch: int
    kind: RoundKind
    advice: Advice | None
    arm: str | None
    side: SideName | None
    genes: tuple[str, ...]
    chances: Chances
    answer: Answer
    counterfactuals: tuple[Counterfactual, ...] = ()
    reverse: tuple[ReversePass, ...] = ()
    hits: tuple[Hit, ...] = ()
    # Pathways that now pass the oracle's two checks, and those that no longer do because a base rate rose.
    confirmed: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    # The part's selection after this round, when it is new.
    selection: tuple[Selected, ...] | None = None
    # What the GraphExpert's and the NoiseExpert's advice would have lost, on average.
    expert_losses: tuple[float, float] | None = None
    # The NoiseExpert's part of the mix after this round.
    noise_weight: float = 0.5
    candidates_left: int = 0
    # Set in the last round of its part.
    stop_reason: StopReason | None = None

    @property
    def failed(self) -> bool:
        return self.answer.failure is not None

    @property
    def is_trial(self) -> bool:
        """Whether the round counts in the oracle's two checks."""
        return self.kind != "decoy" and not self.failed

    @property
    def questions(self) -> int:
        return 1 + len(self.counterfactuals) + len(self.reverse)

    @property
    def usage(self) -> Usage:
        answers = [part.answer.usage for part in self.counterfactuals]
        answers += [part.answer.usage for part in self.reverse]
        return sum(answers, self.answer.usage)
