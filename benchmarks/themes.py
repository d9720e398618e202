"""Themes: false calls on random lists, a capable model's recorded answers, and what they cost."""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from arise_core import analyze, read_genes, shown_genes, start
from arise_core.api import resume, with_themes
from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import PATHWAY_LIBRARIES
from arise_core.genesets.signatures import signature_counts
from arise_core.inputs import GeneList
from arise_core.inputs.examples import EXAMPLES
from arise_core.loop.record import Themes
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.oracles.proposals import Proposal, ProposedTheme, ThemeRequest
from arise_core.oracles.themes.prompts import FIRST_THEMES, THEME_GENES
from arise_core.results.run import Run
from arise_core.results.themes import themes_of
from arise_core.stats.p_text import format_p
from benchmarks.cases import TOP_GENES, genes_of, library_of, ranked_list, tables
from benchmarks.summary import in_parallel, share
from tests.stand_in_server import KEY, MODEL, StandInServer
from tests.themes.proposers import proposing

RANDOM_LISTS, LEANING_LISTS, LATENCY_SECONDS = 400, 100, 2.0
PROPOSERS = ("Echoes the shown genes", "Gives the commonly changing genes", "Random")
# A gene's chance of being on a leaning list grows as this power of one plus its signatures.
_LEANING = 0.8


def measure(shared: Path) -> dict:
    return {"random": _false_calls(), "recorded": _recorded(shared), "cost": _cost(shared)}


def _false_calls() -> list[dict]:
    rows = []
    for title, leaning, lists in (("Uniform", 0.0, RANDOM_LISTS), ("Leaning", _LEANING, LEANING_LISTS)):
        outcomes = np.array(in_parallel(_on_a_random_list, [(seed, leaning) for seed in range(lists)]))
        rows += [
            {
                "Lists": f"{title}, {lists}",
                "Proposer": proposer,
                "A theme called": share(outcomes[:, number, 0]),
                "Any call": share(outcomes[:, number, 1]),
            }
            for number, proposer in enumerate(PROPOSERS)
        ]
    return rows


@cache
def _by_signatures() -> tuple[np.ndarray, np.ndarray]:
    counts = signature_counts(protein_coding())
    order = np.argsort(-counts, kind="stable")
    return np.array(protein_coding(), dtype=object)[order], counts[order]


def _on_a_random_list(case: tuple[int, float]) -> list[tuple[bool, bool]]:
    seed, leaning = case
    rng, (coding, counts) = np.random.default_rng([4, seed]), _by_signatures()
    size, chances = round(80 * 25 ** rng.random()), (1.0 + counts) ** leaning
    drawn = rng.permutation(rng.choice(coding, size, replace=False, p=chances / chances.sum()))
    genes = ranked_list(drawn.tolist(), rng.random(size) < 0.5, rng)
    if seed % 2:
        genes = GeneList(genes.table.assign(direction="none", rank=np.where(genes.table["chosen"], 1, 2)))
    run, shown = analyze(genes, seed=seed), shown_genes(genes, seed=seed)
    sides = [list(shown)[number % len(shown)] for number in range(FIRST_THEMES)]

    def at_random(count: int) -> list[str]:
        return rng.choice(coding, count, replace=False).tolist()

    proposals = (
        # Filled up at random, since a set of shown genes alone is never tested.
        [shown[side] + at_random(THEME_GENES - len(shown[side])) for side in sides],
        coding[: FIRST_THEMES * THEME_GENES].reshape(FIRST_THEMES, -1).tolist(),
        [at_random(THEME_GENES) for _ in sides],
    )
    outcomes = []
    for sets in proposals:
        themes = [
            ProposedTheme(name=f"Theme {n}", side=sides[n], genes=genes) for n, genes in enumerate(sets)
        ]
        calls = (
            resume(with_themes(run, Proposal(source="given", themes=themes)))
            .finish()
            .tally.having("enriched")
        )
        outcomes.append((bool((calls >= run.study.library_size).any()), bool(len(calls))))
    return outcomes


def _answers(shared: Path, name: str) -> list[dict]:
    lines = (shared / "benchmark" / "model-answers" / name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


@cache
def _definitions(shared: Path) -> dict[str, list[str]]:
    return {answer["theme"]: answer["genes"] for answer in _answers(shared, "theme_genes.jsonl")}


@cache
def _genes(shared: Path, key: str) -> GeneList:
    if example := next((example for example in EXAMPLES if example.key == key), None):
        return read_genes(example.path)
    table = next(t for t in tables(shared, "perturbation", "disease", "no-effect") if t.id == key)
    if table.kind == "no-effect":
        return replace(read_genes(table.path, top=TOP_GENES), exploratory=True)
    return genes_of(table)


def _replay(run: Run, answer: Mapping, definitions: Mapping[str, Sequence[str]]) -> Run:
    """With the genes that were shown when the answer was recorded, in place of the seed's."""
    proposed = [
        ProposedTheme(name=theme["theme"], side=answer["side"], genes=definitions[theme["theme"]])
        for theme in answer["themes"]
    ]
    request = ThemeRequest(shown={answer["side"]: sorted(answer["shown"])})
    themes = Themes(request=request, proposal=Proposal(source="pasted", themes=proposed))
    return resume(Run(replace(run.study, themes=themes), run.rounds)).finish()


def _on_a_recorded_list(case: tuple[Path, dict]) -> dict:
    shared, answer = case
    genes, definitions = _genes(shared, answer["table"]), _definitions(shared)
    before = analyze(genes, list(PATHWAY_LIBRARIES))
    after = _replay(before, answer, definitions)
    themes = themes_of(after.tally)
    first = next((t for t in themes if t.name == answer["themes"][0]["theme"]), None)
    unallowed = after
    if answer["kind"] == "no-effect":
        unallowed = _replay(analyze(genes, coexpression_in_check=0.0), answer, definitions)
    return {
        "first_holds": bool(first and first.q <= after.study.level("themes")),
        "first_called": bool(first and first.held),
        "first_q": first.q if first else 1.0,
        "any_called": any(theme.held for theme in themes),
        "any_unallowed": any(theme.held for theme in themes_of(unallowed.tally)),
        "adds": any(t.held and t.p_beyond_library <= after.study.level("themes") for t in themes),
        "before": (before.explained.strongest or before.explained).share,
        "after": (after.explained.strongest or after.explained).share,
    }


def _recorded(shared: Path) -> list[dict]:
    answers = _answers(shared, "themes.jsonl")
    random = [answer for answer in answers if answer["kind"] == "random"]
    answers = [answer for answer in answers if answer not in random]
    outcomes = in_parallel(_on_a_recorded_list, [(shared, answer) for answer in answers])
    rows = [answer | outcome for answer, outcome in zip(answers, outcomes, strict=True)]
    real, nulls = (
        [row for row in rows if (row["kind"] == "no-effect") == is_null] for is_null in (False, True)
    )
    airway = next(row for row in real if (row["table"], row["side"]) == ("airway_dex", "up"))

    def count(part: list[dict], key: str) -> str:
        return f"{sum(bool(row[key]) for row in part)} of {len(part)}"

    before, after = (statistics.mean(row[key] for row in real) for key in ("before", "after"))
    figures = {
        "Real lists whose first theme holds (q ≤ 0.01)": count(real, "first_holds"),
        "Those where it does not": ", ".join(row["table"] for row in real if not row["first_holds"]),
        "Real lists whose first theme is called, and not covered by another": count(real, "first_called"),
        "Real lists with a called theme that holds without the genes of the libraries' calls": count(
            real, "adds"
        ),
        "The 100 strongest genes in a call, mean": f"{before:.0%} without themes, {after:.0%} with",
        f"Airway, up: “{airway['themes'][0]['theme']}”": f"q = {format_p(airway['first_q'])}",
        "No-effect tables with a called theme": count(nulls, "any_called"),
        "The same, with no allowance for co-expression": count(nulls, "any_unallowed"),
        "Random lists for which the model gave any theme": count(random, "themes"),
    }
    return [{"Measure": measure, "Figure": figure} for measure, figure in figures.items()]


def _cost(shared: Path) -> list[dict]:
    real = [a["table"] for a in _answers(shared, "themes.jsonl") if a["kind"] not in ("random", "no-effect")]
    lists = [_genes(shared, key) for key in dict.fromkeys(real)]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        patch.dict(os.environ, ARISE_HOME=home),
        ThreadPoolExecutor(6) as pool,
    ):
        runs = list(pool.map(lambda number: _added(number, lists[number], shared), range(len(lists))))
    return [
        {"Added by themes": name, "Median": f"{statistics.median(v):,.0f}", "Most": f"{max(v):,.0f}"}
        for name in runs[0]
        if (v := [run[name] for run in runs])
    ]


def _added(number: int, genes: GeneList, shared: Path) -> dict[str, float]:
    # A model name of its own, so that no run is helped by another's cached definitions.
    model, known = f"{MODEL}-{number}", _definitions(shared)
    sets = {gene_set.name: gene_set.genes for gene_set in library_of("hallmark").sets} | known
    with StandInServer(sets, noisy=True, models=[model], answerers=[proposing(known)]) as server:
        oracle = LanguageOracle(server.config(("anthropic", "openai")[number % 2], model=model), api_key=KEY)
        loop = start(genes, "hallmark", oracle, themes=True)
        while loop.run.part_in_play:
            loop.step()
        server.latency, before, started = LATENCY_SECONDS, oracle.bill, time.perf_counter()
        run = loop.finish()
        seconds = time.perf_counter() - started
    return {
        "Tokens": run.usage.tokens - before.tokens,
        "Tokens of the proposals and definitions": sum(
            e.usage.tokens for e in run.study.themes.proposal.exchanges
        ),
        f"Seconds, at {LATENCY_SECONDS:g} s a request": seconds,
        "Requests": run.usage.calls - before.calls,
        "Themes": len(run.study.themes.ids),
        "Rounds": sum(played.part == "themes" for played in run.rounds),
    }
