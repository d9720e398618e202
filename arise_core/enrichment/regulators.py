"""Which regulators explain a table: those whose targets moved the way that the network says they should.

A regulator's sum is that of weight * gene score over its targets. It is tested against the same scores
shuffled among genes of the same kind. The best regulator is then called and its targets are set aside, and
the rest are tested again on what remains, until none passes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtr

from arise_core.enrichment.list_test import coexpression_allowance
from arise_core.enrichment.regulator_result import Regulator, Regulators, RegulatorStatus
from arise_core.enrichment.strata import SIGNATURE_CUTS, gene_strata
from arise_core.errors import InputError
from arise_core.genesets.coexpression import learn_correlations
from arise_core.genesets.network import Network, NetworkSource, load_network
from arise_core.genesets.sets import GeneSet
from arise_core.inputs import GeneList
from arise_core.settings import Settings
from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.matched_null import SMALLEST_P
from arise_core.stats.ranking import middle_positions, variance_inflation
from arise_core.stats.weighted_sum import Floats, SumNull

MIN_TARGETS = 5
# A significant regulator is covered when the calls' targets hold this share of its sum.
_SHARE_TAKEN = 0.5
# The targets of this many are kept even when they are not significant, so that the best can be drawn.
_ALWAYS_DRAWN = 10
# The most often reported genes are the best-known targets. A stratum of their own would cost power.
_SIGNATURE_CUTS = SIGNATURE_CUTS[:-1]


def find_regulators(
    genes: GeneList,
    network: NetworkSource,
    *,
    alpha: float = 0.05,
    min_targets: int = MIN_TARGETS,
    matched: bool = True,
) -> Regulators:
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise InputError(f"alpha must be between 0 and 1, not {alpha!r}.")
    if not (isinstance(min_targets, Integral) and min_targets >= 1):
        raise InputError(f"min_targets must be a whole number of at least 1, not {min_targets!r}.")
    network = load_network(network, as_written=genes.species == "other")
    table = genes.table
    rows, weights = _testable(network, genes, min_targets)
    signs = table["direction"].map({"up": 1.0, "down": -1.0, "none": 0.0}).to_numpy(dtype=float)
    signed = bool(signs.any())
    allowance = coexpression_allowance(genes, Settings().coexpression_in_check)
    listed = table["chosen"].to_numpy(dtype=float)
    test = _Test(
        scores=gene_scores(table, use_fold_change=not allowance) * (signs if signed else listed),
        strata=gene_strata(genes, _SIGNATURE_CUTS) if matched else np.zeros(len(table), dtype=np.intp),
        weights=weights if signed else abs(weights),
        inflation=_inflation(weights, genes, allowance) if allowance else np.ones(len(rows)),
        signed=signed,
    )
    scores = test.z(np.arange(len(rows)))
    p = test.p_values(scores)
    q = benjamini_hochberg(p)
    ways = np.where((scores < 0) & signed, -1.0, 1.0)
    order = np.argsort(-np.round(ways * scores, 9), kind="stable")
    significant = order[q[order] < alpha]
    calls = _select(test, significant, ways, alpha / len(rows))
    covers = _covers(test, significant, ways, list(calls))

    names = [network.regulators[row] for row in rows]
    describe = _Describer(genes, test, weights)
    tested = []
    for place, row in enumerate(sorted(order.tolist(), key=lambda row: row not in calls)):
        status: RegulatorStatus = "not_enriched"
        if q[row] < alpha:
            status = "enriched" if row in calls else "covered" if row in covers else "unconfirmed"
        tested.append(
            Regulator(
                name=names[row],
                score=float(scores[row]),
                p=float(p[row]),
                q=float(q[row]),
                status=status,
                covered_by=names[covers[row]] if row in covers else None,
                p_added=calls.get(row),
                **describe.own_gene(network.own_genes[rows[row]]),
                **describe.targets(row, ways[row], in_full=q[row] < alpha or place < _ALWAYS_DRAWN),
            )
        )
    return Regulators(
        network=network.title,
        signed=signed,
        matched=bool(test.strata.any()),
        allows_coexpression=bool(allowance),
        alpha=float(alpha),
        min_targets=int(min_targets),
        tested=tuple(tested),
        network_notes=network.notes,
        credit=network.credit,
    )


def run_regulators(genes: GeneList, network: NetworkSource, settings: Settings) -> Regulators:
    """With the level and the matching of a run."""
    return find_regulators(genes, network, alpha=settings.alpha, matched=bool(settings.matched))


def gene_scores(table: pd.DataFrame, *, use_fold_change: bool = True) -> Floats:
    """-log(place in the ranking) * -log(place by size of fold change), with places between 0 and 1.

    A direct target changes both surely and a lot. Places, unlike statistics, mean the same in any table.
    A gene with no usable fold change takes its first place twice.
    """
    sure = -np.log(middle_positions(table["rank"]))
    change = np.abs(table["log2fc"].to_numpy(dtype=float))
    usable = np.isfinite(change) & use_fold_change
    large = -np.log(middle_positions(np.where(usable, -change, 1.0)))
    return sure * np.where(usable, large, sure)


@dataclass(frozen=True, eq=False)
class _Test:
    """Regulators go by their row of `weights`."""

    scores: Floats
    strata: NDArray[np.intp]
    weights: csr_array
    inflation: Floats
    signed: bool

    def z(self, rows: NDArray[np.intp], without: Iterable[int] = ()) -> Floats:
        aside = np.zeros(len(self.scores), dtype=bool)
        aside[self.weights[list(without)].indices] = True
        null = SumNull(self.scores, self.strata, aside)
        return null.z(self.weights[rows]) / np.sqrt(self.inflation[rows])

    def p_values(self, z: Floats) -> Floats:
        return np.clip(2 * ndtr(-np.abs(z)) if self.signed else ndtr(-z), SMALLEST_P, 1.0)


class _Describer:
    """The fields of a `Regulator` that are about genes."""

    def __init__(self, genes: GeneList, test: _Test, weights: csr_array) -> None:
        self._test, self._weights = test, weights
        self._names = np.array(genes.background, dtype=object)
        self._listed = genes.table["chosen"].to_numpy(dtype=bool)
        self._changes = dict(zip(self._names, genes.table["log2fc"].tolist(), strict=True))

    def own_gene(self, gene: str) -> dict[str, Any]:
        if gene not in self._changes:
            return {}
        return {"gene": gene, "own_log2fc": self._changes[gene] if np.isfinite(self._changes[gene]) else None}

    def targets(self, row: int, way: float, *, in_full: bool) -> dict[str, Any]:
        span = slice(*self._weights.indptr[row : row + 2])
        targets = self._weights.indices[span]
        added = way * self._test.weights.data[span] * self._test.scores[targets]
        agreeing, opposing = self._listed[targets] & (added > 0), self._listed[targets] & (added < 0)
        kept = np.lexsort((-added, ~agreeing)) if in_full else slice(0)
        return {
            "size": len(targets),
            "agreeing": int(agreeing.sum()),
            "opposing": int(opposing.sum()),
            "targets": tuple(self._names[targets[kept]]),
            "weights": tuple(self._weights.data[span][kept].tolist()),
        }


def _testable(network: Network, genes: GeneList, min_targets: int) -> tuple[NDArray[np.intp], csr_array]:
    weights = network.over(genes.background)
    rows = np.flatnonzero(np.diff(weights.indptr) >= min_targets)
    if not len(rows):
        raise InputError(
            f"No regulator of {network.title} has {min_targets} targets among the {len(genes.table):,} "
            "background genes. Check that the network is for this species, and that its targets are genes."
        )
    return rows, weights[rows]


def _inflation(weights: csr_array, genes: GeneList, allowance: float) -> Floats:
    members = np.split(np.array(genes.background, dtype=object)[weights.indices], weights.indptr[1:-1])
    correlations = learn_correlations([GeneSet("", "", tuple(targets)) for targets in members])
    return variance_inflation(allowance * correlations, np.diff(weights.indptr))


def _select(test: _Test, significant: NDArray[np.intp], ways: Floats, level: float) -> dict[int, float]:
    """The calls, each with its p-value given the others. The (k + 1)th needs p ≤ (k + 1) * `level`."""
    known: dict[frozenset[int], tuple[int, float]] = {}

    def best(given: list[int]) -> dict[int, float]:
        if (key := frozenset(given)) not in known:
            # What is left of a regulator must point the way that the whole of it does.
            z = np.maximum(test.z(significant, given) * ways[significant], 0)
            first = np.round(z, 9).argmax()
            known[key] = int(significant[first]), float(test.p_values(z)[first])
        row, p = known[key]
        return {row: p} if not given or (p <= level * (len(given) + 1) and row not in given) else {}

    calls: dict[int, float] = {}
    seen: set[frozenset[int]] = set()
    while len(significant) and frozenset(calls) not in seen:
        seen.add(frozenset(calls))
        while found := best(list(calls)):
            calls |= found
        # Putting each back in turn lets a regulator replace one that came first by borrowing its targets.
        for row in list(calls):
            del calls[row]
            calls |= best(list(calls))
    return calls


def _covers(test: _Test, significant: NDArray[np.intp], ways: Floats, calls: list[int]) -> dict[int, int]:
    """For each regulator that rests mostly on the calls' targets, the call that holds most of its sum."""
    rows = significant[~np.isin(significant, calls)]
    if not len(rows):
        return {}
    centred = SumNull(test.scores, test.strata).centred
    added = csr_array(test.weights[rows].multiply(ways[rows, None]).multiply(centred))
    targets = test.weights[calls] != 0
    covered = added @ (targets.sum(axis=0) > 0) >= _SHARE_TAKEN * added.sum(axis=1)
    holder = np.array(calls)[(added @ targets.T).toarray().argmax(axis=1)]
    return dict(zip(rows[covered].tolist(), holder[covered].tolist(), strict=True))
