"""The results table: every tested pathway with its numbers, its status and the reason."""

from typing import Any

import numpy as np
import pandas as pd

from arise_core.loop.tally import Tally
from arise_core.results.order import best_first, rank_scores
from arise_core.stats.list_check import benjamini_hochberg
from arise_core.stats.p_text import equals_p

_DIRECTIONS = {"up": "up", "down": "down", "both": "mixed", "all": "none"}


def results_table(tally: Tally, *, finished: bool) -> pd.DataFrame:
    study = tally.study
    family, table = study.family, study.genes.table
    everyone = np.arange(len(family))
    chosen = table["chosen"].to_numpy(dtype=bool)
    on_side = np.array([tally.sets @ (side.gene_weights > 0) for side in study.sides])[tally.side, everyone]
    expected = tally.sizes * np.array([len(side.genes) for side in study.sides])[tally.side] / len(chosen)
    directions = np.array([_DIRECTIONS[side.name] for side in study.sides])[tally.side]
    symbols = np.array(family.genes, dtype=object)
    listed = [members[chosen[members]] for members in tally.members]

    p_answers, named = np.ones(len(family)), np.zeros(len(family), dtype=int)
    for pathway in tally.hits:
        p_answers[pathway], named[pathway] = tally.p_answers(pathway), len(tally.counted_hits(pathway))
    low, high = tally.intervals(range(len(family)))
    classical = ~np.isnan(study.classical_p)
    q_classical = np.full(len(family), np.nan)
    q_classical[classical] = benjamini_hochberg(study.classical_p[classical])

    def going(way: str) -> Any:
        return (tally.sets @ (chosen & (table["direction"] == way).to_numpy(dtype=bool))).astype(int)

    results = pd.DataFrame(
        {
            "pathway": family.ids,
            "name": family.names,
            "status": tally.status.tolist(),
            "direction": np.where(on_side > 0, directions, "none").tolist(),
            "overlap": [len(genes) for genes in listed],
            "n_up": going("up"),
            "n_down": going("down"),
            "set_size": tally.sizes,
            "fold_enrichment": np.divide(on_side, expected, out=np.zeros(len(family)), where=expected > 0),
            "p_list": tally.p_list,
            "q_list": tally.q_list,
            "q_library": benjamini_hochberg(study.list_check.p),
            "p_answers": p_answers,
            "ci_low": low,
            "ci_high": high,
            "base_rate": tally.base_rates,
            "genes": [symbols[genes].tolist() for genes in listed],
            "covered_by": [
                family.ids[tally.covered_by[p]] if p in tally.covered_by else "" for p in range(len(family))
            ],
            "times_named": named,
            "trials": [tally.counted_trials(pathway) for pathway in range(len(family))],
            "plays": tally.plays,
            "oracle_genes": tally.sizes - family.sizes,
            "p_classical": study.classical_p,
            "q_classical": q_classical,
            "rank_score": rank_scores(tally, study.settings),
            "url": family.urls,
        }
    )
    rows = list(results.itertuples())
    results.insert(3, "reason", [_reason(row, tally, finished) for row in rows])
    results["versus_classical"] = [_versus_classical(row, study.settings.alpha) for row in rows]
    return results.iloc[best_first(tally, results["rank_score"].to_numpy())].reset_index(drop=True)


def _reason(row: Any, tally: Tally, finished: bool) -> str:
    settings = tally.study.settings
    held = f"Your list has {row.overlap} of its {row.set_size} genes"
    if row.status == "untested":
        return f"Only {row.set_size} of its genes are known here, and a test needs {settings.min_set_size}."
    if row.status == "not_enriched":
        return f"{held}, which a random list could match ({equals_p('q', row.q_list)})."
    if settings.list_check:
        held += f", more than chance ({equals_p('q', row.q_list)})"
    if row.status == "covered":
        cover = tally.study.family.names[tally.covered_by[row.Index]]
        return f"{held}, but {cover} accounts for most of them."
    if row.status in ("enriched", "unconfirmed"):
        times = {1: "once", 2: "twice"}.get(row.times_named, f"{row.times_named} times")
        named = f"named it {times}" if row.times_named else "never named it"
        chance = f"a random list would give {tally.chances(row.Index).sum():.2g}"
        if row.status == "enriched":
            return f"{held}, and the oracle {named}, where {chance}."
        if row.p_answers >= settings.alpha:
            return f"{held}, but the oracle did not back it: it {named}, where {chance}."
        if row.base_rate > tally.expected_rates[row.Index]:
            return f"{held}. The oracle {named}, but it often does so for random genes too."
        return f"{held}. The oracle {named}, but too few of those answers held up when they were checked."
    if tally.failed_plays[row.Index] >= settings.patience:
        return f"{held}, but the oracle gave no usable answer to its queries."
    return f"{held}, " + (
        "but the run ended before it was decided." if finished else "and it is not yet decided."
    )


def _versus_classical(row: Any, alpha: float) -> str:
    """What ARISE kept, dropped or added, beside a hypergeometric test of the pooled list, and why."""
    passes = row.q_list <= alpha
    if row.q_classical <= alpha:
        if row.status == "not_enriched":
            return "Dropped: not significant once gene ranks and directions count"
        return {
            "enriched": "Both call it",
            "covered": "Folded into a call that shares its genes",
            "unconfirmed": "Dropped: the oracle did not back it",
        }.get(row.status, "Significant for both; not yet decided")
    if row.status != "enriched":
        return "Significant only in ARISE's list check" if passes else "Neither calls it"
    if not passes:
        return "Added: on the oracle's word alone"
    if row.q_library > alpha:
        return "Added: the oracle supplied genes that the library lacks"
    if row.direction in ("up", "down"):
        return f"Added: it stands out among the strongest {row.direction} genes"
    return "Added: its genes rank high in your list"
