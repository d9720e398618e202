"""How few the calls are on real experiments, and whether the known cause is among them."""

from pathlib import Path

import pandas as pd

from arise_core import analyze
from benchmarks.cases import FOUR, Table, genes_of, tables
from benchmarks.summary import in_parallel

SETUPS = {
    "Hallmark": {},
    "Hallmark, matching off": {"matched": False},
    "The four pathway libraries": {"library": FOUR},
}


def _one(case: tuple[Table, str]) -> dict:
    table, setup = case
    run = analyze(genes_of(table), **SETUPS[setup])
    tally, index = run.tally, run.study.family.index
    targets = [index[target] for target in table.targets if target in index]
    calls, statuses = tally.having("enriched"), set(tally.status[targets])
    return {
        "calls": len(calls),
        "significant": tally.significant.sum(),
        "open": len(tally.having("open")),
        "rounds": len(run.rounds),
        "list_alone": sum(call not in tally.confirmed_after for call in calls),
        "explained": run.explained.share,
        "strongest": (run.explained.strongest or run.explained).share,
        "target": next(
            (s for s in ("enriched", "covered", "unconfirmed") if s in statuses), "not significant"
        ),
    }


def measure(shared: Path) -> dict:
    rows = []
    for setup in SETUPS:
        found = pd.DataFrame(in_parallel(_one, [(table, setup) for table in tables(shared, "perturbation")]))
        targets = found["target"].value_counts()
        rows.append(
            {
                "Library": setup,
                "Calls: median (most)": f"{found['calls'].median():g} ({found['calls'].max()})",
                "Significant": f"{found['significant'].median():g}",
                "Left open": int(found["open"].sum()),
                "Rounds": f"{found['rounds'].median():g}",
                "Calls on the list test alone": f"{found['list_alone'].sum()} of {found['calls'].sum()}",
                "List explained": f"{found['explained'].median():.0%}",
                "Strongest 100 explained": f"{found['strongest'].median():.0%}",
                "Target called": f"{targets.get('enriched', 0)} of {len(found)}",
                "Target covered": int(targets.get("covered", 0)),
                "Target significant, too weak": int(targets.get("unconfirmed", 0)),
            }
        )
    return {"real": rows}
