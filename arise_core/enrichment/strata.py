"""Which background genes are alike, so that a pathway is compared with genes of its own kind.

Some genes change in almost every experiment, and well-expressed genes reach significance more easily. A set
that is rich in either would look enriched everywhere.
"""

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.signatures import signature_counts
from arise_core.inputs.gene_list import GeneList

# Finer at the top, where the chance of changing rises fastest.
SIGNATURE_CUTS = (0.3, 0.5, 0.7, 0.85, 0.95, 0.985)
_EXPRESSION_CUTS = (1 / 3, 2 / 3)
# In a small panel, tiny strata would leave a pathway's genes nothing to be compared with but each other.
_SMALLEST_STRATUM = 100


def gene_strata(genes: GeneList, cuts: tuple[float, ...] = SIGNATURE_CUTS) -> NDArray[np.intp]:
    """A number for each background gene: by how many published signatures hold it, then by expression."""
    table = genes.table
    strata = np.zeros(len(table), dtype=np.intp)
    if genes.species != "other":
        strata = _bins(signature_counts(genes.background), cuts)
    if "expression" in table:
        expression = np.nan_to_num(table["expression"].to_numpy(dtype=float), nan=np.finfo(float).min)
        strata *= len(_EXPRESSION_CUTS) + 1
        for members in [strata == stratum for stratum in np.unique(strata)]:
            strata[members] += _bins(expression[members], _EXPRESSION_CUTS)
    return np.unique(strata, return_inverse=True)[1]


def _bins(values: NDArray[np.number], cuts: tuple[float, ...]) -> NDArray[np.intp]:
    """Equal values share a bin. A cut that would leave too few genes on either side is not made."""
    bins, below = np.zeros(len(values), dtype=np.intp), 0
    for cut in np.quantile(values, cuts, method="lower"):
        above = values > cut
        if min(above.sum(), len(values) - above.sum() - below) >= _SMALLEST_STRATUM:
            bins, below = bins + above, len(values) - int(above.sum())
    return bins
