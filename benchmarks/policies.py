"""Calls within a fixed budget of rounds, for DUETS and for simpler ways to choose."""

from pathlib import Path

import numpy as np

from arise_core import analyze
from benchmarks.cases import Table, called, genes_of, tables, with_hidden_genes
from benchmarks.summary import estimate, in_parallel

BUDGET = 50
SEEDS = (10, 11)
POLICIES = {
    "DUETS": {},
    "Always the strongest candidate": {"policy": "strongest"},
    "GraphExpert alone": {"policy": "graph"},
    "NoiseExpert alone": {"policy": "noise"},
    "The warm start alone, with no learning": {"graph_rate": 0, "noise_rate": 0},
    "Uniform arms": {"policy": "uniform"},
}
# The default and these are the settings that cross-validation chooses from.
ALTERNATIVES = [
    {"promise_weight": 0, "head_start": 3},
    {"promise_weight": 8, "head_start": 2.5, "noise_rate": 250, "graph_rate": 3},
    {"promise_weight": 20, "head_start": 2.5},
]
SETUPS = {
    "Offline": lambda: ("hallmark", "offline"),
    "Simulated": lambda: ("hallmark", "simulated"),
    "Simulated, 3/4 hidden": lambda: with_hidden_genes("hallmark", 0.25),
}


def _calls(table: Table) -> list[list[float]]:
    def calls(setup: tuple, options: dict) -> float:
        runs = (analyze(genes_of(table), *setup, rounds=BUDGET, seed=seed, **options) for seed in SEEDS)
        return np.mean([len(called(run)) for run in runs])

    return [
        [calls(setup(), options) for setup in SETUPS.values()]
        for options in [*POLICIES.values(), *ALTERNATIVES]
    ]


def measure(shared: Path) -> dict:
    cases = tables(shared, "perturbation")
    calls, studies = np.array(in_parallel(_calls, cases)), np.array([table.study for table in cases])
    tuned = calls[:, [0, *range(len(POLICIES), calls.shape[1])]]
    held_out = [
        own[tuned[studies != study].sum(axis=(0, 2)).argmax()]
        for own, study in zip(tuned, studies, strict=True)
    ]
    found = {name: calls[:, place] for place, name in enumerate(POLICIES)}
    found["DUETS, settings chosen without the scored study"] = np.array(held_out)
    rows = []
    for name, counts in found.items():
        row = {"Policy": name}
        for setup, title in enumerate(SETUPS):
            lead = estimate(calls[:, 0, setup] - counts[:, setup], 1, groups=studies)
            row[title] = f"{counts[:, setup].mean():.1f}" + ("" if "DUETS" in name else f"; lead {lead}")
        rows.append(row)
    return {"budget": rows}
