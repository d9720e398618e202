"""All that a run knows about one pathway."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arise_core.errors import InputError
from arise_core.genesets.family import stack_rows
from arise_core.loop.record import Round
from arise_core.loop.tally import Tally
from arise_core.notebook import summary_html
from arise_core.results.order import is_fully_ranked, signed_ranking
from arise_core.results.table import own_copy
from arise_core.results.verdicts import other_calls
from arise_core.stats import poisson_binomial
from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.interval import clopper_pearson
from arise_core.stats.running_sum import running_sum

_MOST_GENES_REMOVED = 10


class ListNull(NamedTuple):
    """The list test on the pathway's side, before any allowance for co-expression."""

    # The chance of each score, from 0, on a random list.
    chances: NDArray[np.float64]
    observed: int
    # Whether the score weighs genes by rank, or only counts them.
    weighted: bool


@dataclass(frozen=True, eq=False, repr=False)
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
    # The list test as its strongest list genes are taken out one by one: removed, gene, q_list, holds.
    without_strongest: pd.DataFrame
    list_null: ListNull
    # The other calls that hold its genes on its side, most weight first: pathway, name, shared, genes.
    taken_by: pd.DataFrame
    # Every gene, from the strongest up to the strongest down: gene, score, member, sum. None with no ranking.
    running_sum: pd.DataFrame | None

    def __repr__(self) -> str:
        return f"<Explanation of {self.row['name']!r}: {self.row['status']}. {self.row['reason']}>"

    def _repr_html_(self) -> str:
        listed = self.genes.loc[self.genes["chosen"], ["gene", "id", "log2fc", "padj", "direction"]]
        title = f"{self.row['name']}: {self.row['status']}"
        return summary_html(title, [self.row["reason"]], listed.dropna(axis=1, how="all"))


def explain(tally: Tally, rounds: Sequence[Round], results: pd.DataFrame, pathway: str) -> Explanation:
    study = tally.study
    if pathway not in study.family.index:
        raise InputError(f"{pathway!r} was not tested in this run. Choose a pathway from its results.")
    number, alpha = study.family.index[pathway], study.settings.alpha
    row = own_copy(results[results["pathway"] == pathway]).iloc[0]
    members = tally.members[number]
    genes = study.genes.table.iloc[members].assign(
        place=members + 1,
        source=np.where(np.isin(members, study.family.members[number]), "library", "oracle"),
    )
    return Explanation(
        row=row,
        checks=(
            bool(row.p_answers < alpha),
            bool(row.ci_low > row.base_rate),
            bool(row.q_list <= tally.levels[number]),
        ),
        genes=genes.reset_index(drop=True),
        history=_history(tally, number),
        null=poisson_binomial.distribution(tally.chances(number)),
        rounds=tuple(played for played in rounds if _bears_on(played, pathway)),
        sharing=_sharing(tally, number, members[genes["chosen"].to_numpy(dtype=bool)]),
        without_strongest=_without_strongest(tally, number),
        list_null=_list_null(tally, number),
        taken_by=_taken_by(tally, number),
        running_sum=_running_sum(tally, number),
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
    return pd.DataFrame({"round": tally.trials_of(pathway)[:trials], **columns})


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
    study, members, side = tally.study, tally.members[pathway], tally.side[pathway]
    part = study.part_of(pathway)
    strongest = members[study.sides[side].gene_weights[members] > 0][:_MOST_GENES_REMOVED]
    if len(members) < study.settings.min_set_size:
        strongest = strongest[:0]
    rest = [np.setdiff1d(members, strongest[: count + 1]) for count in range(len(strongest))]
    found = study.test(part).overlaps(
        side, stack_rows(rest, len(study.family.genes)), study.allowed_correlations[pathway]
    )
    family = study.pathways(part)
    p_list, q = tally.p_list[family], np.zeros(len(rest))
    for step, p in enumerate(found.p_values()):
        p_list[pathway - family[0]] = min(1.0, study.choices(pathway) * p)
        q[step] = benjamini_hochberg(p_list)[pathway - family[0]]
    columns = {"gene": study.family.symbols(strongest), "q_list": q, "holds": q <= study.level(part)}
    return pd.DataFrame({"removed": np.arange(1, len(strongest) + 1), **columns})


def _list_null(tally: Tally, pathway: int) -> ListNull:
    study, side = tally.study, tally.side[pathway]
    found = study.test(study.part_of(pathway)).overlaps(side, tally.sets[[pathway]])
    weights = np.sort(study.sides[side].weights)[::-1]
    tails = found.null.tails(found.members[0], int(weights[: tally.sizes[pathway]].sum()))
    return ListNull(np.maximum(-np.diff(tails, append=0.0), 0.0), int(found.scores[0]), bool(weights[0] > 1))


def _taken_by(tally: Tally, pathway: int) -> pd.DataFrame:
    family, members = tally.study.family, tally.members[pathway]
    weights = tally.study.sides[tally.side[pathway]].gene_weights
    held = {
        call: np.intersect1d(members[weights[members] > 0], tally.members[call])
        for call in other_calls(tally, pathway)
    }
    calls = sorted((call for call in held if len(held[call])), key=lambda call: -weights[held[call]].sum())
    rows = [(family.ids[c], family.names[c], len(held[c]), list(family.symbols(held[c]))) for c in calls]
    return pd.DataFrame(rows, columns=["pathway", "name", "shared", "genes"])


def _running_sum(tally: Tally, pathway: int) -> pd.DataFrame | None:
    study = tally.study
    if not is_fully_ranked(study.genes.table) or not tally.sizes[pathway]:
        return None
    order, scores = signed_ranking(study)
    is_member = np.isin(order, tally.members[pathway])
    columns = {"score": scores, "member": is_member, "sum": running_sum(np.abs(scores), is_member)}
    return pd.DataFrame({"gene": study.genes.table["gene"].to_numpy()[order], **columns})
