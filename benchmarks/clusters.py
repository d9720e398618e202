"""Naming the clusters of real marker tables, and what a comparison of many clusters takes."""

import json
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from arise_core.comparing import compare
from arise_core.genesets.library import PATHWAY_LIBRARIES
from arise_core.inputs import read_contrasts
from arise_core.results.cell_names import UNCLEAR

CLUSTERS = 16


def _naming(folder: Path, study: dict) -> dict:
    found = compare(read_contrasts(folder / f"{study['id']}.csv.gz"), "celltypes")
    names, counts = found.cell_types.set_index("cluster"), [0, 0, 0, 0]
    for cluster, truth in study["clusters"].items():
        calls = found.runs[cluster].calls["name"].tolist() if cluster in found.runs else []
        name = names.loc[cluster, "cell_type"]
        is_right = [
            bool(re.search(truth["pattern"], text, re.IGNORECASE)) for text in ([*calls, ""][0], name)
        ]
        outcomes = (1, is_right[0], name == UNCLEAR, name != UNCLEAR and not is_right[1])
        counts = [count + outcome for count, outcome in zip(counts, outcomes, strict=True)]
    titles = ("Clusters", "First call is right", "Unclear", "Named wrongly")
    return {"Table": f"{study['tissue'].capitalize()}, {study['species']}"} | dict(
        zip(titles, counts, strict=True)
    )


def _timed(folder: Path, libraries: list[str], copies: int) -> tuple[float, float, float]:
    """In a new process: seconds for the runs, seconds for the view, and the peak memory in MB."""
    lists = [
        genes
        for path in sorted(folder.glob("*.csv.gz"), reverse=True)
        for genes in read_contrasts(path).values()
    ]
    lists = [genes for genes in lists if len(genes.genes) >= 10][:CLUSTERS]
    began = time.perf_counter()
    found = compare({str(number): genes for number, genes in enumerate(lists * copies)}, libraries)
    ran = time.perf_counter()
    assert len(found.pathways) and len(found.runs) == CLUSTERS * copies
    return ran - began, time.perf_counter() - ran, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(shared: Path) -> dict:
    folder = shared / "benchmark" / "cells"
    speed = []
    for title, libraries in (
        ("Cell types", ["celltypes"]),
        ("The four pathway libraries", list(PATHWAY_LIBRARIES)),
    ):
        for copies in (1, 10):
            with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
                runs, view, memory = pool.submit(_timed, folder, libraries, copies).result()
            figures = {
                "Runs": f"{runs:.1f} s",
                "The view": f"{view:.1f} s",
                "Peak memory": f"{memory:,.0f} MB",
            }
            speed.append({"Library": title, "Clusters": CLUSTERS * copies} | figures)
    naming = [_naming(folder, study) for study in json.loads((folder / "labels.json").read_bytes())]
    total = {title: "All" if title == "Table" else sum(row[title] for row in naming) for title in naming[0]}
    return {"naming": [*naming, total], "speed": speed}
