"""Tokens to find planted pathways: ARISE, random partitions with the same checks, and one long prompt."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from threading import Event

import numpy as np

from arise_core import start
from arise_core.genesets.library import LIBRARIES, load_library
from arise_core.inputs import GeneList
from arise_core.loop.planning import Plan, Planner
from arise_core.loop.player import Player
from arise_core.loop.record import Chances
from arise_core.oracles.language.prompts import forward_prompt, reverse_prompt, to_json
from arise_core.oracles.protocol import Answer, Pathway, Query, ReverseAnswer
from arise_core.oracles.simulated import Simulation
from arise_core.stepping import Loop
from benchmarks.cases import called, planted_list, random_list, with_favourites
from benchmarks.summary import estimate, in_parallel, share
from tests.stand_in_server import count_tokens

LISTS = 16
RECALL = 0.8
MOST_ROUNDS = 400
CASES = [("hallmark", 200), ("hallmark", 1000), ("reactome", 200), ("reactome", 1000)]


class Metered:
    """Counts what the real prompts and replies would cost, at one query to a request."""

    def __init__(self, loop: Loop) -> None:
        self._oracle, self.info, self.tokens = loop.oracle, loop.oracle.info, 0
        self._names = dict(zip(loop.study.family.ids, loop.study.family.names, strict=True))

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]:
        answers = self._oracle.forward(queries, stop)
        for query, answer in zip(queries, answers, strict=True):
            reply = {"q1": [{"pathway": self._names[n.pathway], "genes": n.genes} for n in answer.named]}
            self.tokens += count_tokens(forward_prompt([query]).text + to_json(reply))
        return answers

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        answers = self._oracle.reverse(pathways, size, stop)
        for pathway, answer in zip(pathways, answers, strict=True):
            self.tokens += count_tokens(reverse_prompt(pathway, size).text + to_json({"genes": answer.genes}))
        return answers


class Partitions(Planner):
    """Cuts the up genes and the down genes into queries, again and again. Decoys and checks are ARISE's."""

    def plan_batch(self) -> list[Plan]:
        number = self._tally.rounds + 1
        rng = self.rng(number, 0)
        if self._is_decoy(number):
            return [self._decoy(number, rng)]
        if not hasattr(self, "_pieces"):
            self._pieces = self._cut(rng)
        side, genes = next(self._pieces)
        return [Plan(number, "untilted", genes, self._query(genes, [], str(number), rng)[0], Chances(), side)]

    def _cut(self, rng: np.random.Generator) -> Iterator:
        for _ in count():
            pieces = [
                (side, genes)
                for side in self._study.sides[:2]
                for genes in np.array_split(rng.permutation(side.genes), -(-len(side.genes) // 20))
            ]
            yield from (pieces[place] for place in rng.permutation(len(pieces)))


def _tokens_to_recall(case: tuple[str, int, int]) -> list[tuple[int, bool]]:
    """For ARISE and for partitions: the tokens spent, and whether the recall was reached."""
    key, noise, seed = case
    genes, planted = planted_list(load_library(key), seed, noise=noise)
    spent = []
    for planner in (Planner, Partitions):
        loop = start(genes, key, "simulated", seed=seed, rounds=MOST_ROUNDS)
        loop._player = player = Player(loop.study, "library", ())
        player._planner = planner(player._tally, player._agenda, player._beliefs, player._bandit)
        loop.oracle = meter = Metered(loop)
        targets = [loop.study.family.index[pathway] for pathway in planted]
        reached = any((player._tally.status[targets] == "enriched").mean() >= RECALL for _ in loop)
        spent.append((meter.tokens, reached))
    return spent


def _named(
    genes: GeneList, key: str, simulation: Simulation, approach: str, seed: int
) -> tuple[set[str], int]:
    loop = start(genes, key, simulation, seed=seed)
    family = loop.study.family
    loop.oracle = meter = Metered(loop)
    if approach == "ARISE":
        return set(called(loop.finish())), meter.tokens
    query = Query(tuple(genes.genes), tuple(map(Pathway, family.ids, family.names)), "")
    named = {found.pathway for found in meter.forward([query], Event())[0].named}
    if approach == "One prompt, then the list test":
        named = {pathway for pathway in named if loop.run.tally.significant[family.index[pathway]]}
    return named, meter.tokens


def _whole_list(case: tuple[str, Simulation, str, int]) -> tuple[float, int, bool, int]:
    key, *_, seed = case
    genes, planted = planted_list(load_library(key), seed)
    named, tokens = _named(genes, *case)
    on_random = bool(_named(random_list(seed), *case)[0])
    return len(named & planted) / len(planted), len(named - planted), on_random, tokens


def measure(shared: Path) -> dict:
    partitions, whole = [], []
    for key, noise in CASES:
        spent = np.array(in_parallel(_tokens_to_recall, [(key, noise, seed) for seed in range(LISTS)]))
        ours, theirs = spent[:, 0], spent[:, 1]
        # A list on which ARISE never gets there counts against it, whatever it spent.
        ratios = np.where(ours[:, 1], ours[:, 0] / theirs[:, 0], np.inf)
        partitions.append(
            {
                "Library": LIBRARIES[key],
                "Noise genes": noise,
                "ARISE: tokens": f"{np.median(ours[:, 0]):,.0f}",
                "ARISE: reached": f"{ours[:, 1].sum()} of {LISTS}",
                "Partitions: tokens": f"{np.median(theirs[:, 0]):,.0f}",
                "Partitions: reached": f"{theirs[:, 1].sum()} of {LISTS}",
                "Median ratio": estimate(ratios, statistic=np.median),
            }
        )
    for key in ("hallmark", "reactome"):
        forgetful = with_favourites(key)
        attentive = forgetful.model_copy(update={"attention": 10**6})
        for approach, takes_in, simulation in [
            ("One prompt", "60 genes", forgetful),
            ("One prompt", "every gene", attentive),
            ("One prompt, then the list test", "every gene", attentive),
            ("ARISE", "60 genes", forgetful),
        ]:
            found = np.array(
                in_parallel(_whole_list, [(key, simulation, approach, seed) for seed in range(LISTS)])
            ).T
            whole.append(
                {
                    "Library": LIBRARIES[key],
                    "Approach": approach,
                    "The model takes in": takes_in,
                    "Recall": estimate(found[0]),
                    "Names not planted": f"{found[1].mean():.1f}",
                    "Random lists with a name": share(found[2]),
                    "Tokens": f"{np.median(found[3]):,.0f}",
                }
            )
    return {"partitions": partitions, "whole_list": whole}
