"""All that a run knows about one pathway."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arise_core.enrichment.sides import check_list
from arise_core.errors import InputError
from arise_core.genesets.family import stack_rows
from arise_core.loop.record import Round
from arise_core.loop.tally import Tally
from arise_core.stats import poisson_binomial
from arise_core.stats.interval import clopper_pearson
from arise_core.stats.list_check import benjamini_hochberg

_MOST_GENES_REMOVED = 10


@dataclass(frozen=True, eq=False)
class Explanation:
    # Its row of the results.
    row: pd.Series
    # Whether each check holds: named more than chance, interval above the base rate, enriched in the list.
    checks: tuple[bool, bool, bool]
    # Its background genes, strongest first: the gene table's columns, `place` in the ranking from 1, and
    # `source`, "library" or "oracle".
    genes: pd.DataFrame
    # One row for each trial that counts: round, chance, named, hits, p, ci_low, ci_high.
    history: pd.DataFrame
    # The chance of each number of hits, from 0, had the list been random.
    null: NDArray[np.float64]
    # The rounds that were drawn for it, named it, or asked for its genes.
    rounds: tuple[Round, ...]
    # Pathways that hold its list genes, most first: pathway, name, status, shared, share.
    sharing: pd.DataFrame
    # Check 3 as its strongest list genes are taken out one by one: removed, gene, q_list, holds.
    without_strongest: pd.DataFrame


def explain(tally: Tally, rounds: Sequence[Round], results: pd.DataFrame, pathway: str) -> Explanation:
    study = tally.study
    if pathway not in study.family.index:
        raise InputError(f"{pathway!r} was not tested in this run. Choose a pathway from its results.")
    number, alpha = study.family.index[pathway], study.settings.alpha
    row = results[results["pathway"] == pathway].iloc[0]
    members = tally.members[number]
    genes = study.genes.table.iloc[members].assign(
        place=members + 1,
        source=np.where(np.isin(members, study.family.members[number]), "library", "oracle"),
    )
    return Explanation(
        row=row,
        checks=(bool(row.p_answers < alpha), bool(row.ci_low > row.base_rate), bool(row.q_list <= alpha)),
        genes=genes.reset_index(drop=True),
        history=_history(tally, number),
        null=poisson_binomial.distribution(tally.chances(number)),
        rounds=tuple(played for played in rounds if _bears_on(played, pathway)),
        sharing=_sharing(tally, number, members[genes["chosen"].to_numpy(dtype=bool)]),
        without_strongest=_without_strongest(tally, number),
    )


def _bears_on(played: Round, pathway: str) -> bool:
    mentioned = [part.pathway for part in played.answer.named] + [part.pathway for part in played.reverse]
    return pathway == played.arm or pathway in mentioned


def _history(tally: Tally, pathway: int) -> pd.DataFrame:
    chances = tally.chances(pathway)
    trials = len(chances)
    p, named = np.ones(trials), np.zeros(trials, dtype=bool)
    fewest, most = np.zeros(trials, dtype=int), np.zeros(trials, dtype=int)
    for count, (trial, hit) in enumerate(tally.counted_hits(pathway), start=1):
        named[trial - 1] = True
        p[trial - 1 :] = poisson_binomial.running_tail(chances, count)[trial - 1 :]
        fewest[trial - 1 :], most[trial - 1 :] = hit.fewest, hit.most
    low, high = clopper_pearson(fewest, most, np.arange(1, trials + 1), 1 - tally.study.settings.alpha)
    columns = {
        "chance": chances,
        "named": named,
        "hits": named.cumsum(),
        "p": p,
        "ci_low": low,
        "ci_high": high,
    }
    return pd.DataFrame({"round": tally.trials[:trials], **columns})


def _sharing(tally: Tally, pathway: int, listed: NDArray[np.intp]) -> pd.DataFrame:
    family = tally.study.family
    shared = tally.sets[:, listed].sum(axis=1).astype(int)
    shared[pathway] = 0
    others = tally.by_strength[np.argsort(-shared[tally.by_strength], kind="stable")]
    others = others[shared[others] > 0]
    return pd.DataFrame(
        {
            "pathway": [family.ids[other] for other in others],
            "name": [family.names[other] for other in others],
            "status": tally.status[others].tolist(),
            "shared": shared[others],
            "share": shared[others] / max(len(listed), 1),
        }
    )


def _without_strongest(tally: Tally, pathway: int) -> pd.DataFrame:
    study = tally.study
    extended = tally.p_extended[pathway] < study.list_check.p[pathway]
    members = tally.members[pathway] if extended else study.family.members[pathway]
    strongest = members[study.sides[tally.side[pathway]].gene_weights[members] > 0][:_MOST_GENES_REMOVED]
    if len(members) < study.settings.min_set_size:
        strongest = strongest[:0]
    rest = [np.setdiff1d(members, strongest[: count + 1]) for count in range(len(strongest))]
    p_list, q = tally.p_list.copy(), []
    sets = stack_rows(rest, len(study.family.genes))
    for p in check_list(study.sides, sets, study.check_correlations[pathway]).p:
        p_list[pathway] = min(1.0, 2 * p) if study.settings.extend_sets else p
        q.append(benjamini_hochberg(p_list)[pathway])
    return pd.DataFrame(
        {
            "removed": np.arange(1, len(strongest) + 1),
            "gene": study.family.symbols(strongest),
            "q_list": np.array(q, dtype=float),
            "holds": np.array(q, dtype=float) <= study.settings.alpha,
        }
    )
