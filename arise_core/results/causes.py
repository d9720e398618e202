"""Why each pathway has its status, as a code."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.tally import Tally
from arise_core.stats.correction import benjamini_hochberg

Cause = Literal[
    # enriched: the oracle's two checks hold, or a lookup could add nothing to the list test
    "backed", "list_alone",
    # covered: it fits nearly as well as its call, or the calls take its evidence
    "alternative", "shares_genes",
    # unconfirmed
    "too_weak", "not_named", "named_for_anything", "answers_failed",
    # open: it waits for the oracle, or for a pathway that would cover it, or its queries keep failing
    "undecided", "waits_for_another", "no_answer",
    # not_enriched: what stands between it and significance
    "chance", "many_tests", "coexpression", "common_genes", "weak_genes",
    # untested
    "too_few_genes", "unknown_name", "genes_not_asked", "no_genes_given",
]  # fmt: skip


def classical_q(tally: Tally) -> NDArray[np.float64]:
    study = tally.study
    q = np.full(len(study.family), np.nan)
    for part in study.parts:
        tested = study.pathways(part)[~np.isnan(study.classical_p[study.pathways(part)])]
        q[tested] = benjamini_hochberg(study.classical_p[tested])
    return q


def find_causes(tally: Tally) -> list[Cause]:
    causes = _why_not_significant(tally)
    index = tally.study.family.index
    chosen = [selected for part in tally.selection.values() for selected in part]
    picked = {index[selected.pathway] for selected in chosen}
    alternatives = {index[other] for selected in chosen for other in selected.alternatives}
    for pathway in np.flatnonzero(tally.status != "not_enriched").tolist():
        status = tally.status[pathway]
        if status == "enriched":
            causes[pathway] = "backed" if pathway in tally.confirmed_after else "list_alone"
        elif status == "covered":
            causes[pathway] = "alternative" if pathway in alternatives else "shares_genes"
        elif status == "unconfirmed":
            causes[pathway] = _why_unconfirmed(tally, pathway)
        elif status == "untested":
            causes[pathway] = _why_untested(tally, pathway)
        elif tally.failed_plays[pathway] >= tally.study.settings.patience:
            causes[pathway] = "no_answer"
        else:
            causes[pathway] = "undecided" if pathway in picked or not picked else "waits_for_another"
    return causes


def _why_unconfirmed(tally: Tally, pathway: int) -> Cause:
    study = tally.study
    is_selecting = study.part_of(pathway) in tally.selection and study.settings.list_check
    if is_selecting and (study.offline or pathway in tally.confirmed_after or tally.plays_left[pathway] > 0):
        return "too_weak"
    if tally.p_answers(pathway) >= study.settings.alpha:
        return "not_named"
    return (
        "named_for_anything"
        if tally.base_rates[pathway] > tally.expected_rates[pathway]
        else "answers_failed"
    )


def _why_untested(tally: Tally, pathway: int) -> Cause:
    study = tally.study
    if study.themes and study.part_of(pathway) == "themes":
        failed = study.themes.proposed[pathway - study.library_size].failure is not None
        return "no_genes_given" if failed else "too_few_genes"
    if study.family.sizes[pathway]:
        return "too_few_genes"
    if pathway in tally.reverse:
        return "too_few_genes" if len(tally.reverse[pathway]) else "unknown_name"
    return "no_genes_given" if tally.failed_reverse[pathway] else "genes_not_asked"


def _why_not_significant(tally: Tally) -> list[Cause]:
    """Each allowance is taken back in turn, to see which one decides."""
    study, alpha = tally.study, tally.study.settings.alpha
    causes = np.full(len(study.family), "chance", dtype=object)
    is_classical = classical_q(tally) <= tally.levels
    for part in study.parts:
        test, pathways, level = study.test(part), study.pathways(part), study.level(part)
        needed = level * (tally.significant[pathways].sum() + 1) / max(len(pathways), 1)
        failing = pathways[tally.status[pathways] == "not_enriched"]
        # What the choice among sides and sets costs, beyond what `best_sides` counts.
        factor = np.array([study.choices(pathway) for pathway in failing.tolist()]) / len(study.sides)
        p = independent = tally.p_list[failing]
        if study.allowed_correlations[failing].any():
            independent = factor * test.best_sides(tally.sets[failing], 0.0, level, len(pathways)).p
        unmatched, asked = independent.copy(), is_classical[failing]
        if test.strata.any() and asked.any():
            sets = tally.sets[failing[asked]]
            unmatched[asked] = factor[asked] * test.unmatched.best_sides(sets, 0.0, level, len(pathways)).p
        is_nominal, is_allowed_for = p <= alpha, independent < p / 1.01
        found: dict[Cause, NDArray[np.bool_]] = {
            "coexpression": is_allowed_for & (independent <= needed),
            "common_genes": (unmatched < independent) & (unmatched <= np.maximum(needed, independent / 10)),
            "many_tests": is_nominal,
            "weak_genes": asked & ~is_allowed_for,
        }
        causes[failing] = np.select(list(found.values()), list(found), "chance")
        causes[failing[(causes[failing] == "chance") & (independent <= alpha)]] = "coexpression"
    return causes.tolist()
