"""What the published signatures say of each gene."""

from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arise_core.paths import ASSETS

SIGNATURE_COUNTS = Path("priors") / "signature_counts.npz"
# A longer signature says more of the platform than of its genes.
LARGEST_COUNTED = 500


def signature_counts(genes: Sequence[str]) -> NDArray[np.int64]:
    """How many published signatures of up to 500 genes hold each gene: how often it changes."""
    return np.fromiter(map(_counts().get, genes, repeat(0)), dtype=np.int64, count=len(genes))


@cache
def _counts() -> dict[str, int]:
    with np.load(ASSETS / SIGNATURE_COUNTS) as stored:
        return dict(zip(stored["genes"].tobytes().decode().split(), stored["counts"].tolist(), strict=True))
