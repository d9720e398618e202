"""Pathways by contrasts: each cell's evidence, and which rows are shared or specific."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.enrichment.aligned import AlignedList
from arise_core.enrichment.difference import p_weaker
from arise_core.genesets.family import stack_rows
from arise_core.results.comparison_rows import Row, merge_twins, related_order
from arise_core.results.run import Run
from arise_core.stats.correction import benjamini_hochberg

_WAYS = {"up": 1, "down": -1}
# The columns taken from each run's results, and their values where a run did not test the pathway.
_EVIDENCE = {
    "status": "untested",
    "side": "",
    "side_overlap": 0,
    "side_expected": np.nan,
    "set_size": 0,
    "fold_enrichment": np.nan,
    "p_list": np.nan,
    "q_list": np.nan,
}
_ROW_COLUMNS = ["pathway", "name", "library", "verdict", "q_difference", "direction", "strongest_in"]
_ROW_COLUMNS += ["called_in", "significant_in", "opposite_in", "weaker_in", "twins", "place"]


class Grid(NamedTuple):
    pathways: pd.DataFrame
    cells: pd.DataFrame


class _Digest(NamedTuple):
    """What the grid needs of one run."""

    results: pd.DataFrame
    # The genes of each significant pathway, by their place along all the contrasts' genes.
    members: dict[str, NDArray[np.intp]]


def make_grid(
    runs: Iterable[tuple[str, Run]],
    calls: set[str],
    genes: pd.Index,
    lists: Mapping[str, AlignedList],
    alpha: float,
) -> Grid:
    """`calls` are the ids that any of the runs calls."""
    digests = {name: _digest(run, calls, lists[name]) for name, run in runs}
    names, results = list(digests), {name: digest.results for name, digest in digests.items()}
    if not names:
        return Grid(pd.DataFrame(columns=_ROW_COLUMNS), pd.DataFrame(columns=["pathway", "name", *_EVIDENCE]))
    rows = merge_twins({name: table[table["status"] != "not_enriched"] for name, table in results.items()})
    ids = [row.pathway for row in rows]
    found = {
        column: np.column_stack([results[name][column].reindex(ids, fill_value=fill) for name in names])
        for column, fill in _EVIDENCE.items()
    }
    p, q = np.nan_to_num(found["p_list"], nan=1.0), np.nan_to_num(found["q_list"], nan=1.0)
    ways = sum(way * (found["side"] == side) for side, way in _WAYS.items()) * (found["side_overlap"] > 0)
    is_called = np.array([[name in row.called for name in names] for row in rows], dtype=bool).reshape(
        p.shape
    )
    significant = (q <= alpha) | is_called
    leads = np.where(significant, p, np.inf).argmin(axis=1)
    lead_ways = ways[np.arange(len(rows)), leads]
    agrees = significant & (ways * lead_ways[:, None] >= 0)
    # A row's genes are those of its strongest contrast, or else of one that calls it.
    owners = [
        digests[names[lead] if row.pathway in digests[names[lead]].members else next(iter(row.called))]
        for row, lead in zip(rows, leads, strict=True)
    ]
    sets = stack_rows(
        [np.sort(owner.members[key]) for key, owner in zip(ids, owners, strict=True)], len(genes)
    )
    correlations = np.array(
        [owner.results.at[key, "correlation"] for key, owner in zip(ids, owners, strict=True)]
    )
    q_weaker = _q_weaker([lists[name] for name in names], sets, correlations, leads, lead_ways)
    q_weaker[found["status"] == "untested"] = np.nan
    weaker = q_weaker <= alpha
    scores = -np.log10(q) * np.where(ways < 0, -1, 1) + 0.0

    def named(mask: NDArray[np.bool_]) -> list[str]:
        return [names[contrast] for contrast in np.flatnonzero(mask)]

    places = {name: list(table.index[table["status"] == "enriched"]) for name, table in results.items()}
    summaries = [
        (
            row.pathway,
            *results[names[leads[n]]].loc[row.pathway, ["name", "library"]],
            *_verdict(significant[n], agrees[n], q_weaker[n], alpha),
            {1: "up", -1: "down"}.get(
                lead_ways[n], "mixed" if found["side"][n, leads[n]] == "both" else "none"
            ),
            names[leads[n]],
            named(is_called[n]),
            named(agrees[n]),
            named(significant[n] & ~agrees[n]),
            named(weaker[n]),
            sorted(set(row.called.values()) - {row.pathway}),
            min(places[name].index(call) for name, call in row.called.items()) + 1,
        )
        for n, row in enumerate(rows)
    ]
    order = related_order(np.where(significant, scores, 0), sets)
    pathways = pd.DataFrame([summaries[n] for n in order], columns=_ROW_COLUMNS)
    found |= {"significant": significant, "score": scores, "q_weaker": q_weaker}
    found["called_name"] = np.array(
        [[results[n].at[row.called[n], "name"] if n in row.called else "" for n in names] for row in rows],
        object,
    ).reshape(p.shape)
    cells = _cells([rows[n] for n in order], pathways, names, {k: v[order] for k, v in found.items()})
    return Grid(pathways, cells)


def _digest(run: Run, calls: set[str], genes: AlignedList) -> _Digest:
    family = run.study.family
    results = run.results.set_index("pathway")[["name", "library", "covered_by", *_EVIDENCE]]
    results = results.assign(correlation=pd.Series(run.study.correlations, family.ids))
    # A theme is one contrast's own, and has no evidence in the others.
    results = results[(results["library"] != "themes") & results.index.isin(calls)]
    passing = results.index[
        (results["q_list"] <= run.study.settings.alpha) | (results["status"] == "enriched")
    ]
    members = {pathway: genes.places[run.tally.members[family.index[pathway]]] for pathway in passing}
    return _Digest(results, members)


def _q_weaker(
    lists: list[AlignedList],
    sets: csr_array,
    correlations: NDArray[np.float64],
    leads: NDArray[np.intp],
    ways: NDArray[np.int_],
) -> NDArray[np.float64]:
    """Rows by contrasts: is the row weaker there than where it is strongest? NaN at that place itself."""
    p = np.full((len(leads), len(lists)), np.nan)
    for lead in np.unique(leads):
        rows = np.flatnonzero(leads == lead)
        own = sets[rows]
        for contrast, other in enumerate(lists):
            if contrast != lead:
                p[rows, contrast] = p_weaker(lists[lead], other, own, ways[rows], correlations[rows])
    tested = ~np.isnan(p)
    # Any of the contrasts could have come out strongest.
    p[tested] = np.minimum(1.0, benjamini_hochberg(p[tested] * len(lists)))
    return p


def _verdict(
    significant: NDArray[np.bool_], agrees: NDArray[np.bool_], q_weaker: NDArray[np.float64], alpha: float
) -> tuple[str, float]:
    """With the q-value that it rests on. That is NaN where every contrast agrees, or one did not test it."""
    if (reversal := q_weaker[significant & ~agrees].min(initial=np.inf)) <= alpha:
        return "opposite", reversal
    q = np.nan if agrees.all() else q_weaker[~agrees].max()
    return "specific" if q <= alpha else "shared" if agrees.sum() > 1 else "undecided", q


def _cells(
    rows: list[Row], pathways: pd.DataFrame, names: list[str], found: dict[str, NDArray]
) -> pd.DataFrame:
    labels = {
        "pathway": np.repeat(pathways["pathway"].to_numpy(), len(names)),
        "name": np.repeat(pathways["name"].to_numpy(), len(names)),
        "contrast": names * len(rows),
        "called_as": [row.called.get(name, "") for row in rows for name in names],
    }
    return pd.DataFrame(labels | {column: values.ravel() for column, values in found.items()})
