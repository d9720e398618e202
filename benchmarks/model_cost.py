"""Tokens of a default run with a model, and how well the estimate foresees them.

Runs go through the real SDKs to a stand-in server, which is no language model. It names pathways as often as
a capable one does, and counts tokens with a rule that approximates a subword tokenizer. It does not think.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple

from arise_core import start
from arise_core.genesets.library import PATHWAY_LIBRARIES, resolve_library
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.language.estimate import estimate
from arise_core.oracles.language.oracle import LanguageOracle
from arise_core.results.workload import workload
from benchmarks.cases import Table, genes_of, tables
from benchmarks.summary import in_parallel
from tests.stand_in_server import KEY, MODEL, StandInServer

LIBRARIES = {"Hallmark": ["hallmark"], "The four pathway libraries": list(PATHWAY_LIBRARIES)}
PROVIDERS = ("anthropic", "openai")
CLOSE = 1.5


class Cost(NamedTuple):
    tokens: int
    calls: int
    rounds: int
    expected: int
    most: int


def measure(shared: Path, every: int = 1) -> dict:
    """`every` takes a part of the tables, for a quick look."""
    chosen = tables(shared, "perturbation")[::every]
    cases = [(table, PROVIDERS[number % 2]) for number, table in enumerate(chosen)]
    by_table = in_parallel(_costs, cases)
    rows = [_row(title, costs) for title, costs in zip(LIBRARIES, zip(*by_table, strict=True), strict=True)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        give_up = max(_seconds_to_give_up(fault, Path(folder)) for fault in ("500", "429", "garbage"))
        faults = [
            {"Measure": "`arise run` gives up on a failing server", "Seconds": f"{give_up:.1f}"},
            {"Measure": "Stop in mid-request", "Seconds": f"{_seconds_to_stop(Path(folder)):.2f}"},
        ]
    return {"tokens": rows, "faults": faults}


def _costs(case: tuple[Table, str]) -> list[Cost]:
    table, provider = case
    costs = []
    for keys in LIBRARIES.values():
        library = resolve_library(keys)
        # A cache of its own, so that no run is helped by another's reverse passes.
        with StandInServer.knowing(library, noisy=True) as server, tempfile.TemporaryDirectory() as folder:
            oracle = LanguageOracle(server.config(provider), api_key=KEY, cache_folder=Path(folder))
            loop = start(genes_of(table), library, oracle)
            foreseen = estimate(oracle.config, workload(loop.run))
            oracle.test_connection()
            run = loop.finish()
        costs.append(
            Cost(
                server.tokens,
                len(server.requests),
                len(run.rounds),
                foreseen.typical.tokens,
                foreseen.most_tokens,
            )
        )
    return costs


def _row(title: str, costs: tuple[Cost, ...]) -> dict[str, str]:
    def typical(values: list[int]) -> str:
        return f"{statistics.median(values):,.0f} ({max(values):,})"

    close = sum(1 / CLOSE <= cost.tokens / cost.expected <= CLOSE for cost in costs)
    return {
        "Library": title,
        "Tokens": typical([cost.tokens for cost in costs]),
        "Requests": typical([cost.calls for cost in costs]),
        "Rounds": typical([cost.rounds for cost in costs]),
        f"Estimate within {CLOSE} times": f"{close} of {len(costs)}",
        '"Up to" passed': str(sum(cost.tokens > cost.most for cost in costs)),
    }


def _seconds_to_give_up(fault: str, out: Path) -> float:
    """From starting `arise run` to its exit, against a server that only ever fails."""
    with StandInServer({}, always=fault) as server:
        command = [sys.executable, "-c", "from arise_core.cli import main; main()", "run", EXAMPLES[0].path]
        flags = ["--out", out, "--oracle", "local", "--model", MODEL, "--base-url", server.url]
        environment = os.environ | {"ARISE_HOME": str(out), "ARISE_LOCAL_API_KEY": KEY}
        started = time.perf_counter()
        done = subprocess.run([*command, *flags], capture_output=True, text=True, env=environment)
    if done.returncode != 1 or not server.requests:
        raise RuntimeError(f"Expected status 1 from a failing server, not {done.returncode}: {done.stderr}")
    return time.perf_counter() - started


def _seconds_to_stop(folder: Path) -> float:
    stop = Event()
    with StandInServer({}, always="hang") as server, ThreadPoolExecutor(1) as pool:
        asking = pool.submit(
            LanguageOracle(server.config(), api_key=KEY, cache_folder=folder).test_connection, stop
        )
        server.wait_for_requests(1)
        started = time.perf_counter()
        stop.set()
        asking.exception()
        return time.perf_counter() - started
