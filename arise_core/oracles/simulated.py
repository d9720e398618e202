"""A noisy stand-in for a language model, with faults that can be set. It is no language model."""

import zlib
from collections.abc import Sequence
from itertools import compress
from threading import Event
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arise_core.documents import Frozen
from arise_core.oracles.naming import model_chance, surprise
from arise_core.oracles.offline import GeneSetLookup
from arise_core.oracles.protocol import (
    MAX_NAMED,
    Answer,
    Named,
    OracleInfo,
    Pathway,
    Query,
    ReverseAnswer,
)

Share = Annotated[float, Field(ge=0, le=1)]
_FITTED_QUERY_SIZE = 20


class Simulation(Frozen):
    """How the simulated model behaves. The defaults follow a capable model's answers."""

    # Right answers that it leaves out, beyond those that a capable model does.
    misses: Share = 0.0
    # Pathway ids that it names whatever the genes, each this often.
    favourites: tuple[str, ...] = ()
    favourite_rate: Share = 0.5
    # How often it adds a pathway at random.
    inventions: Share = 0.0
    # The most genes that it takes in. Of a longer list it favours the two ends.
    attention: int = Field(default=60, ge=1)
    # The share of wrong genes in a reverse pass.
    reverse_errors: Share = 0.1
    # Its own genes for these pathway ids, in place of the library's.
    knowledge: dict[str, tuple[str, ...]] | None = None

    @property
    def info(self) -> OracleInfo:
        label = "Simulated noisy model (not a language model)"
        return OracleInfo(name="simulated", label=label, extends_sets=self.knowledge is not None)


class SimulatedOracle:
    """An answer depends on the seed and the query alone, never on what was asked before."""

    def __init__(self, sets: GeneSetLookup, simulation: Simulation, seed: int) -> None:
        self._sets, self._simulation, self._seed = sets, simulation, seed
        self.info = simulation.info

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        return [self._answer(query, self._rng(query.key)) for query in queries]

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        return [self._recall(pathway.id, size, self._rng(f"reverse {pathway.id}")) for pathway in pathways]

    def _rng(self, key: str) -> np.random.Generator:
        return np.random.default_rng([self._seed, zlib.crc32(key.encode())])

    def _answer(self, query: Query, rng: np.random.Generator) -> Answer:
        faults = self._simulation
        habits = [pathway for pathway in faults.favourites if rng.random() < faults.favourite_rate]
        if query.choices and rng.random() < faults.inventions:
            habits.append(query.choices[rng.integers(len(query.choices))].id)
        named = self._recognise(query, rng)
        # A habit keeps its place in a full answer, and cites whatever genes are at hand.
        unfounded = {
            pathway: tuple(rng.permutation(query.genes)[:3].tolist())
            for pathway in habits[:MAX_NAMED]
            if pathway not in named
        }
        kept = [*list(named.items())[: MAX_NAMED - len(unfounded)], *unfounded.items()]
        return Answer(named=tuple(Named(pathway=pathway, genes=genes) for pathway, genes in kept))

    def _recognise(self, query: Query, rng: np.random.Generator) -> dict[str, tuple[str, ...]]:
        """The offered pathways that it sees in the genes, the most striking first."""
        genes = self._take_in(query.genes, rng)
        pathways, holds = self._sets.touched_by(genes)
        counts, shares = holds.sum(axis=1), self._sets.shares[pathways]
        rarity = surprise(counts, len(genes), shares)
        if len(genes) > _FITTED_QUERY_SIZE:
            counts = _equally_rare_count(rarity, shares)
        seen = np.flatnonzero(rng.random(len(counts)) < model_chance(counts) * (1 - self._simulation.misses))
        offered = {pathway.id for pathway in query.choices}
        return {
            pathway: tuple(compress(genes, holds[row]))
            for row in seen[np.argsort(rarity[seen], kind="stable")].tolist()
            if (pathway := self._sets.ids[pathways[row]]) in offered
        }

    def _take_in(self, genes: Sequence[str], rng: np.random.Generator) -> Sequence[str]:
        if len(genes) <= self._simulation.attention:
            return genes
        weights = 0.2 + np.linspace(-1, 1, len(genes)) ** 2
        kept = rng.choice(len(genes), self._simulation.attention, replace=False, p=weights / weights.sum())
        return [genes[number] for number in kept.tolist()]

    def _recall(self, pathway: str, size: int, rng: np.random.Generator) -> ReverseAnswer:
        genes = rng.permutation(self._sets.genes_of(pathway))[:size].tolist()
        for place in np.flatnonzero(rng.random(len(genes)) < self._simulation.reverse_errors):
            genes[place] = self._sets.genes[int(rng.integers(len(self._sets.genes)))]
        return ReverseAnswer(genes=tuple(dict.fromkeys(genes)))


def _equally_rare_count(rarity: NDArray[np.float64], shares: NDArray[np.float64]) -> NDArray[np.intp]:
    """The curve was fitted to 20 genes. A longer list needs more members to be as striking."""
    rarities = surprise(np.arange(1, 7), _FITTED_QUERY_SIZE, shares[:, None])
    return (rarities >= rarity[:, None]).sum(axis=1)
