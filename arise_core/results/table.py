"""The results table: every tested pathway with its numbers, its status and the reason."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.loop.tally import Tally
from arise_core.results.causes import classical_q, find_causes
from arise_core.results.order import is_fully_ranked, signed_ranking
from arise_core.results.reasons import family_note, reason, versus_classical
from arise_core.results.verdicts import Verdicts, given_the_calls
from arise_core.stats.running_sum import enrichment_scores

LIST_COLUMNS = ("genes", "genes_added", "alternatives")


def results_table(tally: Tally, verdicts: Verdicts, *, finished: bool) -> pd.DataFrame:
    study = tally.study
    family, table, everyone = study.family, study.genes.table, np.arange(len(study.family))
    chosen, symbols = table["chosen"].to_numpy(dtype=bool), np.array(family.genes, dtype=object)
    on_side = np.array([side.gene_weights > 0 for side in study.sides])
    side_overlap = (tally.sets @ on_side.T.astype(float))[everyone, tally.side].astype(int)
    expected = _expected_overlaps(tally)

    added: list[list[str]] = [[] for _ in everyone]
    for pathways, side, left in given_the_calls(tally):
        for pathway, genes in zip(
            pathways, _held(tally.sets[pathways], on_side[side] & ~left.aside, symbols), strict=True
        ):
            added[pathway] = genes
    notes = [""] * len(family)
    for call in tally.having("enriched") if study.genes.species != "other" else ():
        notes[call] = family_note(*_held(tally.sets[[call]], on_side[tally.side[call]], symbols))
    alternatives = {s.pathway: s.alternatives for part in tally.selection.values() for s in part}

    p_answers = np.ones(len(family))
    p_answers[list(tally.hits)] = [tally.p_answers(pathway) for pathway in tally.hits]
    low, high = tally.intervals(everyone)
    _, _, times_named, trials = tally.hit_counts()

    def going(way: str) -> Any:
        return (tally.sets @ (chosen & (table["direction"] == way).to_numpy(dtype=bool))).astype(int)

    def texts(values: Any) -> pd.Series:
        return pd.Series(list(values), dtype=str)

    results = pd.DataFrame(
        {
            "pathway": texts(family.ids),
            "name": texts(family.names),
            "status": texts(verdicts.status.tolist()),
            "reason": "",
            "direction": texts(verdicts.direction.tolist()),
            "overlap": (tally.sets @ chosen).astype(int),
            "n_up": going("up"),
            "n_down": going("down"),
            "set_size": tally.sizes,
            "fold_enrichment": np.divide(
                side_overlap, expected, out=np.zeros(len(family)), where=expected > 0
            ),
            "p_list": tally.p_list,
            "q_list": tally.q_list,
            "q_library": study.q_library,
            "p_answers": p_answers,
            "ci_low": low,
            "ci_high": high,
            "base_rate": tally.base_rates,
            "genes": pd.Series(_held(tally.sets, chosen, symbols), dtype=object),
            "covered_by": texts(
                family.ids[call] if call >= 0 else "" for call in verdicts.covered_by.tolist()
            ),
            "times_named": times_named,
            "trials": trials,
            "plays": tally.plays,
            "oracle_genes": tally.sizes - family.sizes,
            "p_classical": study.classical_p,
            "q_classical": classical_q(tally),
            "rank_score": verdicts.rank_score,
            "url": texts(family.urls),
            "versus_classical": "",
            "library": texts(family.libraries),
            "side": texts(study.sides[side].name for side in tally.side.tolist()),
            "side_overlap": side_overlap,
            "side_expected": expected,
            "p_added": verdicts.p_added,
            "genes_added": pd.Series(added, dtype=object),
            "alternatives": pd.Series(
                [list(alternatives.get(pathway, ())) for pathway in family.ids], dtype=object
            ),
            "enrichment_score": _enrichment_scores(tally),
            "cause": texts(find_causes(tally)),
            "note": texts(notes),
        }
    )
    rows = list(results.astype(object).itertuples())
    results["reason"] = texts(reason(row, tally, finished) for row in rows)
    results["versus_classical"] = texts(map(versus_classical, rows, tally.levels.tolist()))
    return results.iloc[verdicts.order].reset_index(drop=True)


def own_copy(results: pd.DataFrame) -> pd.DataFrame:
    """One that can be edited, down to the lists in its cells."""
    lists = {
        name: pd.Series(map(list, results[name]), index=results.index, dtype=object) for name in LIST_COLUMNS
    }
    return results.copy().assign(**lists)


def _held(sets: csr_array, genes: NDArray[np.bool_], symbols: NDArray[np.object_]) -> list[list[str]]:
    """Each set's symbols among `genes`, strongest first."""
    kept = genes[sets.indices]
    ends = np.concatenate([[0], np.cumsum(kept)])[sets.indptr].tolist()
    names = symbols[sets.indices[kept]].tolist()
    return [names[start:end] for start, end in pairwise(ends)]


def _expected_overlaps(tally: Tally) -> NDArray[np.float64]:
    study = tally.study
    expected = np.zeros(len(study.family))
    for part in study.parts:
        test, pathways = study.test(part), study.pathways(part)
        chances = np.array([test.chances(side) for side in range(len(study.sides))])
        expected[pathways] = (tally.sets @ chances.T)[pathways, tally.side[pathways]]
    return expected


def _enrichment_scores(tally: Tally) -> NDArray[np.float64]:
    if not is_fully_ranked(tally.study.genes.table):
        return np.full(len(tally.sizes), np.nan)
    order, scores = signed_ranking(tally.study)
    places, sets = np.argsort(order), tally.sets
    return enrichment_scores(
        np.abs(scores), csr_array((sets.data, places[sets.indices], sets.indptr), sets.shape)
    )
