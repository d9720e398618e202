"""Where each pathway's genes stand in the whole table, and the order of the results. It decides no status."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arise_core.loop.study import Study
from arise_core.loop.tally import Tally
from arise_core.settings import Settings
from arise_core.stats.ranking import middle_positions, ranking_scores, variance_inflation

# The score beats the p-value on compact libraries. In a large, nested one it lets small sets with a few
# leading genes pass the main biology.
LARGEST_SCORED_FAMILY = 400


def is_fully_ranked(table: pd.DataFrame) -> bool:
    return table["rank"][~table["chosen"]].nunique() > 1


def signed_ranking(study: Study) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The genes from the strongest up to the strongest down, and each one's -log(place), signed."""
    table = study.genes.table
    scores = -np.log(middle_positions(table["rank"]))
    if (table["direction"] != "none").any():
        scores *= (table["direction"] == "up").to_numpy(dtype=int) - (table["direction"] == "down").to_numpy(
            dtype=int
        )
    order = np.argsort(-scores, kind="stable")
    return order, scores[order]


def rank_scores(tally: Tally, settings: Settings) -> NDArray[np.float64]:
    """How high the genes of each of the library's pathways stand in the whole table.

    NaN when only the list's genes are ranked, the library is large, or the list has one identity.
    Pathways whose genes move together in many unrelated studies are marked down.
    """
    study = tally.study
    table, library = study.genes.table, slice(study.library_size)
    scores = np.full(len(study.family), np.nan)
    if is_fully_ranked(table) and study.library_size <= LARGEST_SCORED_FAMILY and not settings.one_identity:
        ranks = table["rank"].to_numpy(dtype=float)
        if len(study.sides) == 1 and study.sides[0].name != "all":
            ranks = np.where(table["direction"] == study.sides[0].name, ranks, np.inf)
        inflation = variance_inflation(settings.coexpression_in_order * study.correlations, tally.sizes)[
            library
        ]
        scores[library] = ranking_scores(ranks, tally.sets[library], settings.shared_gene_discount) / np.sqrt(
            inflation
        )
    return scores


def best_first(tally: Tally, scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """The calls, then the rest that are significant, then the others. Within each: themes, by score, by p."""
    tier = np.select(
        [tally.status == "enriched", tally.significant, tally.status != "untested"], [0, 1, 2], 3
    )
    of_library = np.arange(len(tier)) < tally.study.library_size
    return np.lexsort((tally.p_list, -np.nan_to_num(scores), of_library, tier))
