"""Exploratory runs on experiments with no real difference, and what allowing for co-expression costs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from arise_core import read_genes, start
from arise_core.settings import Settings
from benchmarks.cases import FOUR, TOP_GENES, Table, tables
from benchmarks.summary import in_parallel, share

ALLOWANCES = (0.0, 0.1, 0.2, 0.35, 0.5)


def _outcomes(table: Table) -> list[bool] | None:
    """For each allowance: any call, or in a real experiment, a call of its target."""
    genes = read_genes(table.path, top=TOP_GENES)
    if genes.table["p"].isna().all():
        return None
    genes = replace(genes, exploratory=True)
    # Offline, whatever is selected is called.
    calls = [set(start(genes, coexpression_in_check=allowance).run.selected) for allowance in ALLOWANCES]
    return [bool(found.intersection(table.targets) if table.targets else found) for found in calls]


def _four_libraries(table: Table) -> bool:
    return bool(start(read_genes(table.path, top=TOP_GENES), FOUR).run.selected)


def measure(shared: Path) -> dict:
    nulls = tables(shared, "no-effect")
    false = np.array(in_parallel(_outcomes, nulls))
    found = np.array([row for row in in_parallel(_outcomes, tables(shared, "perturbation")) if row])
    rows = [
        {
            "Allowance": f"{allowance:g}"
            + (" (default)" if allowance == Settings().coexpression_in_check else ""),
            "No-effect tables with a call": _count(false[:, column]),
            "Real targets still called": f"{found[:, column].sum()} of {len(found)}",
        }
        for column, allowance in enumerate(ALLOWANCES)
    ]
    # Each study is scored at the smallest allowance that keeps the other studies at or under 5%.
    studies = np.array([table.study for table in nulls])
    held_out = [
        row[np.argmax([*(false[studies != study, :-1].mean(axis=0) <= 0.05), True])]
        for row, study in zip(false, studies, strict=True)
    ]
    rows.append(
        {"Allowance": "chosen without the scored study", "No-effect tables with a call": _count(held_out)}
    )
    four = _count(in_parallel(_four_libraries, nulls))
    rows.append({"Allowance": "default, the four pathway libraries", "No-effect tables with a call": four})
    return {"exploratory": rows}


def _count(called: Sequence[bool]) -> str:
    return f"{sum(called)} of {len(called)}: {share(called)}"
