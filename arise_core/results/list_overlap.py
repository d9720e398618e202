"""How the gene lists of several contrasts overlap, and how far their signs agree."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arise_core.enrichment.aligned import AlignedList


def pair_overlaps(lists: Mapping[str, AlignedList]) -> pd.DataFrame:
    """One row for each pair. Only genes in the background of both count."""
    chosen = np.array([each.chosen for each in lists.values()], dtype=np.float32)
    measured = np.array([each.in_background for each in lists.values()], dtype=np.float32)
    signs = chosen * np.array([each.signs for each in lists.values()])
    first, second = np.triu_indices(len(lists), 1)

    def both(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.int64]:
        return (one @ other.T)[first, second].astype(np.int64)

    ours, theirs, shared = both(chosen, measured), both(measured, chosen), both(chosen, chosen)
    signed, net = both(abs(signs), abs(signs)), both(signs, signs)
    names = np.array(list(lists), dtype=object)
    return pd.DataFrame(
        {
            "first": names[first],
            "second": names[second],
            "genes_first": ours,
            "genes_second": theirs,
            "shared": shared,
            "expected": ours * theirs / np.maximum(both(measured, measured), 1),
            "jaccard": shared / np.maximum(ours + theirs - shared, 1),
            "same_sign": (signed + net) // 2,
            "opposite_sign": (signed - net) // 2,
            "sign_agreement": np.where(signed > 0, (signed + net) / 2 / np.maximum(signed, 1), np.nan),
        }
    )


def gene_memberships(genes: pd.Index, lists: Mapping[str, AlignedList]) -> pd.DataFrame:
    """Genes by contrasts, holding "up", "down", "listed" or "". Those in most lists come first."""
    chosen = np.array([each.chosen for each in lists.values()])
    listed = np.flatnonzero(chosen.any(axis=0))
    listed = listed[np.argsort(-chosen[:, listed].sum(axis=0), kind="stable")]
    words = np.array(["listed", "up", "down"], dtype=object)
    columns = {
        name: np.where(each.chosen[listed], words[each.signs[listed]], "") for name, each in lists.items()
    }
    return pd.DataFrame(columns, index=genes[listed].rename("gene"))
