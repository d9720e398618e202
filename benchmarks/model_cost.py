"""Seconds and tokens of a default Hallmark run, through the real SDKs against a slow stand-in server.

The stand-in is no language model. It names pathways as often as a capable one does, and counts tokens with
a rule that approximates a subword tokenizer. It spends none on thinking.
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
from unittest.mock import patch

from arise_core import analyze
from arise_core.genesets.library import load_library
from arise_core.inputs import GeneList
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.language.oracle import LanguageOracle
from benchmarks.cases import genes_of, tables
from tests.stand_in_server import KEY, MODEL, StandInServer

LATENCY_SECONDS = 2.0
PROVIDERS = ("anthropic", "openai")
# Runs mostly wait, so this many at once slow each other little.
PARALLEL_RUNS = 10


def measure(shared: Path, limit: int | None = None) -> dict:
    lists = [genes_of(table) for table in tables(shared, "perturbation")[:limit]]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        patch.dict(os.environ, ARISE_HOME=home),
        ThreadPoolExecutor(PARALLEL_RUNS) as pool,
    ):
        runs = list(pool.map(_one_run, range(len(lists)), lists))
        exits = {fault: _seconds_to_give_up(fault, Path(home)) for fault in ("500", "429", "garbage")}
        stop_seconds = _seconds_to_stop()
    figures = {"tables": len(runs), "latency_seconds": LATENCY_SECONDS, "parallel_runs": PARALLEL_RUNS}
    for name in runs[0]:
        values = [run[name] for run in runs]
        figures |= {f"median_{name}": statistics.median(values), f"most_{name}": max(values)}
    with_p = [run["tokens"] for run, genes in zip(runs, lists, strict=True) if genes.table["p"].notna().any()]
    figures["median_tokens_with_p"] = statistics.median(with_p)
    return figures | {"seconds_to_give_up": exits, "seconds_to_stop": stop_seconds}


def _one_run(number: int, genes: GeneList) -> dict[str, float]:
    # A model name of its own, so that no run is helped by another's cached reverse passes.
    model = f"{MODEL}-{number}"
    library = load_library("hallmark")
    with StandInServer.knowing(library, latency=LATENCY_SECONDS, noisy=True, models=[model]) as server:
        oracle = LanguageOracle(server.config(PROVIDERS[number % len(PROVIDERS)], model=model), api_key=KEY)
        started = time.perf_counter()
        oracle.test_connection()
        run = analyze(genes, library, oracle)
        seconds = time.perf_counter() - started
    return {
        "seconds": round(seconds, 1),
        "tokens": run.usage.tokens,
        "calls": run.usage.calls,
        "rounds": len(run.rounds),
        "counterfactuals": sum(len(played.counterfactuals) for played in run.rounds),
        "reverse_passes": sum(len(played.reverse) for played in run.rounds),
    }


def _seconds_to_give_up(fault: str, out: Path) -> float:
    """From starting `arise run` to its exit, against a server that only ever fails."""
    with StandInServer({}, always=fault) as server:
        command = [sys.executable, "-c", "from arise_core.cli import main; main()", "run", EXAMPLES[0].path]
        flags = ["--out", out, "--oracle", "local", "--model", MODEL, "--base-url", server.url]
        started = time.perf_counter()
        done = subprocess.run([*command, *flags], capture_output=True, text=True)
    if done.returncode != 1 or not server.requests:
        raise RuntimeError(f"Expected status 1 from a failing server, not {done.returncode}: {done.stderr}")
    return round(time.perf_counter() - started, 1)


def _seconds_to_stop() -> float:
    stop = Event()
    with StandInServer({}, always="hang") as server, ThreadPoolExecutor(1) as pool:
        asking = pool.submit(LanguageOracle(server.config(), api_key=KEY).test_connection, stop)
        server.wait_for_requests(1)
        started = time.perf_counter()
        stop.set()
        asking.exception()
        return round(time.perf_counter() - started, 3)
