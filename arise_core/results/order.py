"""The order of the results. It decides no status."""

import numpy as np
from numpy.typing import NDArray

from arise_core.loop.tally import Tally
from arise_core.settings import Settings
from arise_core.stats.ranking import ranking_scores, variance_inflation

# The score beats the p-value on compact libraries. In a large, nested one it lets small sets with a few
# leading genes pass the main biology.
LARGEST_SCORED_FAMILY = 400


def rank_scores(tally: Tally, settings: Settings) -> NDArray[np.float64]:
    """How high each pathway's genes stand in the whole table.

    NaN when only the list's genes are ranked, or the library is large.
    Pathways whose genes move together in many unrelated studies are marked down.
    """
    study = tally.study
    table = study.genes.table
    ranks = table["rank"].to_numpy(dtype=float)
    rest_is_ranked = len(np.unique(ranks[~table["chosen"].to_numpy(dtype=bool)])) > 1
    if not rest_is_ranked or len(study.family) > LARGEST_SCORED_FAMILY:
        return np.full(len(study.family), np.nan)
    if len(study.sides) == 1 and study.sides[0].name != "all":
        ranks = np.where(table["direction"] == study.sides[0].name, ranks, np.inf)
    inflation = variance_inflation(settings.coexpression_in_order * study.correlations, tally.sizes)
    return ranking_scores(ranks, tally.sets, settings.shared_gene_discount) / np.sqrt(inflation)


def best_first(tally: Tally, scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """The calls, then the rest that pass check 3, then the others. Within each, by score, then p-value."""
    tier = np.select(
        [tally.status == "enriched", tally.passes_list_check, tally.status != "untested"], [0, 1, 2], 3
    )
    return np.lexsort((tally.p_list, -np.nan_to_num(scores), tier))
