"""Time and memory of a whole offline analysis: beside GSEApy, and as the library grows."""

import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from arise_core import analyze, read_genes
from arise_core.genesets.library import LIBRARIES, GeneSet, Library, load_library
from benchmarks.cases import FOUR, planted_list, tables

TABLES = {"hallmark": 8, "reactome": 2, "gobp": 3, "four": 8}


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _peak_megabytes() -> float:
    # Unlike ru_maxrss, this figure is not inherited from the parent process.
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _in_new_process(work: Callable, *arguments: object) -> tuple:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _from_files(key: str, paths: list[Path]) -> tuple[float, list[float], float]:
    first, *later = (
        _seconds(lambda path=path: analyze(read_genes(path), FOUR if key == "four" else key).results)
        for path in [paths[0], *paths]
    )
    return first, later, _peak_megabytes()


def _with_pathways(count: int) -> tuple[float, int, int, float, float]:
    """GO sets with a third of their genes swapped at random: as many as wanted, and realistically nested."""
    rng, gobp = np.random.default_rng(0), load_library("gobp")
    models = [gene_set.genes for gene_set in gobp.sets if 15 <= len(gene_set.genes) <= 450]
    pool = [gene for genes in models for gene in genes]
    sets = []
    for number in range(count):
        genes = list(models[rng.integers(len(models))])
        for place in np.flatnonzero(rng.random(len(genes)) < 1 / 3):
            genes[place] = pool[rng.integers(len(pool))]
        sets.append(GeneSet(f"SET_{number}", f"Set {number}", tuple(dict.fromkeys(genes))))
    genes, _ = planted_list(gobp, 0, pathways=30, noise=500)
    started, before = time.perf_counter(), _peak_megabytes()
    run = analyze(genes, Library("custom", "Generated", "", tuple(sets)))
    tested = len(run.results)
    return (
        time.perf_counter() - started,
        tested,
        len(run.rounds),
        _peak_megabytes(),
        _peak_megabytes() - before,
    )


def measure(shared: Path) -> dict:
    from benchmarks.peers import prerank, read_with_pandas

    perturbations = [table.path for table in tables(shared, "perturbation")]
    rows = []
    # Both tools are timed warm.
    prerank(read_with_pandas(perturbations[0]), load_library("hallmark"), os.cpu_count())
    for key, count in TABLES.items():
        paths = perturbations[:: len(perturbations) // count][:count]
        first, ours, memory = _in_new_process(_from_files, key, paths)
        row = {
            "Library": LIBRARIES.get(key, "The four pathway libraries"),
            "Tables": count,
            "Median (range), s": f"{np.median(ours):.2f} ({min(ours):.2f} to {max(ours):.2f})",
            "First in a process, s": f"{first:.2f}",
            "Peak MB": round(memory),
        }
        if key in ("hallmark", "reactome"):
            library = load_library(key)
            theirs = [
                _seconds(lambda p=path, sets=library: prerank(read_with_pandas(p), sets, os.cpu_count()))
                for path in paths
            ]
            row |= {"GSEApy, s": f"{np.median(theirs):.1f}", "Times faster": f"{sum(theirs) / sum(ours):.0f}"}
        rows.append(row)
    sizes = [_in_new_process(_with_pathways, count) for count in (2000, 20000)]
    scale = [
        {
            "Pathways": tested,
            "Rounds": rounds,
            "Seconds": f"{seconds:.1f}",
            "Peak MB": round(memory),
            "Added by the analysis": round(added),
        }
        for seconds, tested, rounds, memory, added in sizes
    ]
    growth = np.divide(sizes[1], sizes[0])
    scale.append(
        {
            "Pathways": "growth",
            "Seconds": f"{growth[0]:.1f} times",
            "Peak MB": f"{growth[3]:.1f} times",
            "Added by the analysis": f"{growth[4]:.1f} times",
        }
    )
    return {"analysis": rows, "scale": scale}
