"""Where the known pathway ranks in real experiments, for ARISE and for a threshold test."""

from pathlib import Path

import numpy as np
import pandas as pd

from arise_core import analyze
from arise_core.results.order import best_first, rank_scores
from arise_core.settings import Settings
from benchmarks import peers
from benchmarks.cases import Table, genes_of, library_of, tables
from benchmarks.summary import estimate, in_parallel

OURS, CROSS_VALIDATED = "ARISE", "ARISE, order chosen without the scored study"
THRESHOLD = "Threshold over-representation test"
SCORE_ALONE = "ARISE, ordered by `rank_score` with no regard to calls"
# The orders to choose from: the list test's p-value, or the rank score with these settings.
ORDERS = [None] + [
    Settings(coexpression_in_order=coexpression, shared_gene_discount=discount)
    for coexpression in (0, 0.05, 0.1, 0.2, 0.35)
    for discount in (0, 0.25, 0.5)
]


def score_targets(found: pd.DataFrame, table: Table) -> tuple[int, bool, int]:
    """The best target's rank (last when it is not tested), whether one is called, and the number of calls."""
    is_target = found["pathway"].isin(table.targets).to_numpy()
    rank = int(is_target.argmax()) + 1 if is_target.any() else len(found)
    return rank, bool(found["called"][is_target].any()), int(found["called"].sum())


def _every_method(table: Table) -> dict:
    genes, library = genes_of(table), library_of(table.library)
    run = analyze(genes, library)
    tally = run.tally
    unordered = pd.DataFrame({"pathway": run.study.family.ids, "called": tally.status == "enriched"})
    found = {
        OURS: run.results.assign(called=run.results["status"] == "enriched"),
        THRESHOLD: peers.threshold_test(genes, run.study.family),
    }
    found[SCORE_ALONE] = unordered.iloc[np.argsort(-rank_scores(tally, run.study.settings))]
    for order in ORDERS:
        scores = np.zeros(len(unordered)) if order is None else rank_scores(tally, order)
        found[order] = unordered.iloc[best_first(tally, scores)]
    return {method: score_targets(result, table) for method, result in found.items()}


def _cross_validate(cases: list[Table], scores: list[dict]) -> None:
    """Each study gets the order that did best on all other studies, both kinds of table counting alike."""
    studies, disease = np.array([t.study for t in cases]), np.array([t.kind == "disease" for t in cases])
    ranks = np.array([[score[order][0] for order in ORDERS] for score in scores])
    for table, score in zip(cases, scores, strict=True):
        others = studies != table.study
        reciprocal, typical = (
            (1 / ranks[others & ~disease]).mean(axis=0),
            ranks[others & disease].mean(axis=0),
        )
        score[CROSS_VALIDATED] = score[ORDERS[np.argmax(reciprocal / typical)]]


def measure(shared: Path) -> dict:
    cases = tables(shared, "perturbation", "disease")
    scores = in_parallel(_every_method, cases)
    _cross_validate(cases, scores)
    studies, disease = np.array([t.study for t in cases]), np.array([t.kind == "disease" for t in cases])
    with_p = ~disease & np.array([genes_of(table).table["p"].notna().any() for table in cases])
    methods = {name: name for name in (OURS, CROSS_VALIDATED, SCORE_ALONE)} | {
        "ARISE, ordered by `p_list`": None
    }
    methods |= {THRESHOLD: THRESHOLD}
    rows, ours = [], np.array([score[OURS][0] for score in scores])
    for name, method in methods.items():
        ranks, hit, calls = np.array([score[method] for score in scores]).T
        lead = estimate((1 / ours - 1 / ranks)[~disease], groups=studies[~disease])
        rows.append(
            {
                "Method": name,
                "Perturbation: mean reciprocal rank": estimate(1 / ranks[~disease], groups=studies[~disease]),
                "ARISE's lead": "" if method == OURS else lead,
                "Target called": f"{hit[~disease].sum()} of {(~disease).sum()}",
                "With p-values": f"{hit[with_p].sum()} of {with_p.sum()}",
                "Median calls": f"{np.median(calls[~disease]):g}",
                "Disease: median rank": estimate(ranks[disease], 1, np.median, studies[disease]),
            }
        )
    return {"targets": rows}
