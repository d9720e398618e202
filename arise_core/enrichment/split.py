"""Splitting a list for themes: some genes suggest a theme, and the others test it."""

import numpy as np

from arise_core.enrichment.sides import Side, make_sides
from arise_core.errors import InputError
from arise_core.inputs.gene_list import GeneList

STRONGEST, MOST_SHOWN = 200, 80
# Fewer would leave too few genes to suggest a theme, and too few to test it.
FEWEST_GENES = 30


def can_split(genes: GeneList) -> bool:
    return any(len(side.genes) >= FEWEST_GENES for side in _one_way(genes))


def split(genes: GeneList, seed: int) -> dict[str, list[str]]:
    """The shown genes of each side: a random 80 of its strongest 200, and at most half of it.

    They come in alphabetical order, which says nothing of the ranking.
    """
    if not can_split(genes):
        raise InputError(
            f"Themes need at least {FEWEST_GENES} genes that go the same way: half are shown to suggest a "
            "theme, and the rest test it. Loosen the thresholds, or run without themes."
        )
    symbols, ranks = genes.background, genes.table["rank"].to_numpy()
    shown: dict[str, list[str]] = {}
    for number, side in enumerate(_one_way(genes)):
        if len(side.genes) >= FEWEST_GENES:
            # Ties go in together, or a plain list's first genes would be taken for its strongest.
            pool = side.genes[ranks[side.genes] <= ranks[side.genes[:STRONGEST][-1]]]
            rng = np.random.default_rng([seed, 0, 0, number + 1])
            drawn = rng.choice(pool, min(MOST_SHOWN, len(side.genes) // 2), replace=False)
            shown[side.name] = sorted(symbols[gene] for gene in drawn)
    return shown


def _one_way(genes: GeneList) -> list[Side]:
    return [side for side in make_sides(genes) if side.name != "both"]
