"""Three contrasts with a known relation, and one that is too short."""

from functools import cache

from arise_core.comparing import compare
from tests.worlds import gene_list, library

SHARED, FLIPPED, EARLY, LATE = ([*range(start, start + 40)] for start in (0, 60, 120, 180))


def lists():
    return {
        "early": gene_list(SHARED + FLIPPED + EARLY, range(2000, 2010), noise=60, seed=1),
        "tiny": gene_list(range(3)),
        "late": gene_list(SHARED + LATE, FLIPPED, noise=60, seed=2),
    }


@cache
def compared():
    return compare(lists(), library())
