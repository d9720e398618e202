"""The four confirmation atoms. Each scores an answer from 0 to 1, or gives None where it cannot apply."""

from collections.abc import Collection, Hashable, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Pathways that occur together more rarely than this count as unreachable.
WEAKEST_LINK = 0.02
LONGEST_DISTANCE = -float(np.log(WEAKEST_LINK))


class Overlap(NamedTuple):
    """A Jaccard index, and the same as a share of what a perfect answer would get."""

    raw: float
    scaled: float


def counterfactual_agreement(pathway: str, answers: Sequence[Collection[str]]) -> float | None:
    """The share of perturbed queries whose answer still names the pathway."""
    return sum(pathway in answer for answer in answers) / len(answers) if answers else None


def cohesion(edge_chances: NDArray[np.float64], named: Sequence[int]) -> list[float | None]:
    """For each named node: one minus its mean shortest path to the others, over the longest distance.

    The mean of these is the paper's one score for the whole answer, which cannot single out a stray name.
    An edge is as long as -log of its chance, in the likelier direction.
    """
    if len(named) < 2:
        return [None] * len(named)
    lengths = -np.log(np.clip(np.maximum(edge_chances, edge_chances.T), WEAKEST_LINK, 1.0))
    np.fill_diagonal(lengths, 0.0)
    distances = lengths[list(named)]
    while ((relaxed := (distances[:, :, None] + lengths).min(axis=1)) < distances).any():
        distances = relaxed
    means = distances[:, list(named)].sum(axis=1) / (len(named) - 1)
    return np.maximum(0.0, 1 - means / LONGEST_DISTANCE).tolist()


def round_trip(
    query: Set[Hashable], reverse: Set[Hashable], *, supporting: int, set_size: int
) -> Overlap | None:
    """Does the oracle list the query's genes again when asked about the pathway?

    A perfect oracle lists a fair sample of the pathway's `set_size` genes, and so returns that share of the
    `supporting` query genes, and at least one.
    """
    if not reverse:
        return None
    expected = supporting * len(reverse) / max(set_size, len(reverse))
    return _jaccard(query, reverse, perfect=min(max(1.0, expected), len(query), len(reverse)))


def grounding(reverse: Set[Hashable], library: Set[Hashable]) -> Overlap | None:
    """Do the oracle's genes for the pathway match the library's? At best, one list holds the other."""
    if not reverse or not library:
        return None
    return _jaccard(reverse, library, perfect=min(len(reverse), len(library)))


def confidence(scores: Sequence[float | None], weights: Sequence[float]) -> float:
    """Equation 7: the weighted mean of the atoms that apply. With none, the answer is taken as it is."""
    applying = [(score, weight) for score, weight in zip(scores, weights, strict=True) if score is not None]
    total = sum(weight for _, weight in applying)
    return sum(score * weight for score, weight in applying) / total if total else 1.0


def _jaccard(first: Set[Hashable], second: Set[Hashable], *, perfect: float) -> Overlap:
    sizes = len(first) + len(second)
    shared = len(first & second)
    raw = shared / (sizes - shared)
    return Overlap(raw, min(1.0, raw * (sizes - perfect) / perfect))
