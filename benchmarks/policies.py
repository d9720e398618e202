"""Calls within a fixed budget of rounds, for DUETS and for simpler ways to choose."""

from pathlib import Path

import numpy as np

from arise_core import analyze
from benchmarks.cases import Table, called, genes_of, tables, with_hidden_genes
from benchmarks.summary import estimate, in_parallel

BUDGET = 12
SEED = 10
POLICIES = {
    "DUETS": {},
    "Always the strongest candidate": {"policy": "strongest"},
    "GraphExpert alone": {"policy": "graph"},
    "NoiseExpert alone": {"policy": "noise"},
    "The warm start alone, with no learning": {"graph_rate": 0, "noise_rate": 0},
    "Uniform arms": {"policy": "uniform"},
}
SETUPS = {
    "Offline": lambda: ("hallmark", "offline"),
    "Simulated": lambda: ("hallmark", "simulated"),
    "Simulated, 3/4 hidden": lambda: with_hidden_genes("hallmark", 0.25),
}


def _runs(table: Table) -> list[list[tuple[int, int]]]:
    """For each policy and setup: the calls after `BUDGET` rounds, and the rounds to the end."""
    runs = [
        [analyze(genes_of(table), *setup(), seed=SEED, **o) for setup in SETUPS.values()]
        for o in POLICIES.values()
    ]
    return [[(len(called(run.at(BUDGET))), len(run.rounds)) for run in row] for row in runs]


def measure(shared: Path) -> dict:
    cases = tables(shared, "perturbation")
    found, studies = np.array(in_parallel(_runs, cases)), np.array([table.study for table in cases])
    calls, rounds = found[..., 0], found[..., 1]
    rows = []
    for place, name in enumerate(POLICIES):
        row = {"Policy": name}
        for setup, title in enumerate(SETUPS):
            lead = estimate(calls[:, 0, setup] - calls[:, place, setup], 2, groups=studies)
            row[title] = f"{calls[:, place, setup].mean():.2f}" + (f"; lead {lead}" if place else "")
        rows.append(
            row | {"Rounds to the end": " / ".join(f"{mean:.0f}" for mean in rounds[:, place].mean(axis=0))}
        )
    return {"budget": rows}
