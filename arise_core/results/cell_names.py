"""A name for each cluster, from its run on the library of cell types."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from arise_core.genesets.cell_types import CELL_TYPES, lineages
from arise_core.results.run import Run

UNCLEAR = "unclear"
_COLUMNS = ["cluster", "cell_type", "lineage", "note", "best_match", "q", "markers"]
_COLUMNS += ["runner_up", "runner_up_q", "runner_up_markers", "ontology_id", "url"]
_BACKED = ["enriched", "covered"]
_FEWEST_MARKERS = 3
# Markers come in co-expressed groups, so a true type usually passes by many orders of magnitude.
_WEAK_Q = 1e-3
# A type of another lineage is a rival when its log p-value is this share of the best one's.
_NEARLY_AS_STRONG = 0.9
# A cluster's strongest genes should include markers of its type.
_STRONGEST = 30


def cell_names(
    runs: Iterable[tuple[str, Run]], left_out: Mapping[str, str], order: list[str]
) -> pd.DataFrame:
    found = {name: _name(run) for name, run in runs}
    found |= {name: {"cell_type": UNCLEAR, "note": why} for name, why in left_out.items()}
    blank = dict.fromkeys(_COLUMNS, "") | {"q": np.nan, "runner_up_q": np.nan}
    rows = [
        blank | {"cluster": name, "markers": [], "runner_up_markers": []} | found[name]
        for name in order
        if name in found
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _name(run: Run) -> dict[str, Any]:
    results = run.results
    types = results[
        (results["library"] == CELL_TYPES)
        & results["side"].isin(["up", "all"])
        & (results["q_list"] <= run.study.settings.alpha)
    ]
    # Among other libraries, a pathway may be the call that covers the cell type.
    backed = types[types["status"].isin(["enriched"] if run.study.library.key == CELL_TYPES else _BACKED)]
    if backed.empty:
        note = "No cell type is called for these markers." if run.finished else "The run is not finished."
        return {"cell_type": UNCLEAR, "note": note}
    best = next(backed.itertuples())
    others = list(types[types["pathway"] != best.pathway].sort_values("p_list", kind="stable").itertuples())
    down = set(run.study.genes.down)
    markers = [gene for gene in best.genes if gene not in down]
    doubt = _doubt(run, best, markers, others)
    found = {"cell_type": UNCLEAR if doubt else best.name, "note": doubt, "best_match": best.name}
    found |= {"lineage": "" if doubt else lineages().get(best.pathway, "")}
    found |= {"q": best.q_list, "markers": markers, "ontology_id": best.pathway, "url": best.url}
    if others:
        second = others[0]
        theirs = [gene for gene in second.genes if gene not in down]
        found |= {"runner_up": second.name, "runner_up_q": second.q_list, "runner_up_markers": theirs}
    return found


def _doubt(run: Run, best: Any, markers: list[str], others: list[Any]) -> str:
    """Why the best match is not enough to name the cluster, or "" when it is."""
    if len(markers) < _FEWEST_MARKERS:
        return f"{best.name} fits best, but on only {' and '.join(markers)}."
    raised = run.study.genes.chosen.query("direction != 'down'")
    strongest = raised.loc[raised["rank"] <= raised["rank"].iloc[:_STRONGEST].max(), "gene"]
    if not strongest.isin(markers).any():
        return f"{best.name} fits best, but none of the cluster's {len(strongest)} strongest genes marks it."
    lineage = lineages().get
    own = min(each.p_list for each in (best, *others) if lineage(each.pathway) == lineage(best.pathway))
    rival = next((each for each in others if lineage(each.pathway) != lineage(best.pathway)), None)
    if rival and rival.p_list <= own**_NEARLY_AS_STRONG:
        return f"{best.name} and {rival.name} fit about equally well."
    if best.q_list > _WEAK_Q:
        return f"{best.name} fits best, but weakly."
    return ""
