"""How much a query drawn for one pathway (the row) says about another (the column).

Both measures sum over every gene. Most genes sit at a pathway's floor, so each sum splits into a constant
part and a sparse product.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.loop.mapping import Mapping


def open_world(mapping: Mapping, pathways: NDArray[np.intp], query_size: int) -> NDArray[np.float64]:
    """Equation 5: the sum over genes of P(in a query for i) * P(gene | j). A mismatch costs nothing."""
    floor, above = _predictive(mapping, pathways)
    floors = np.repeat(floor, np.diff(above.indptr))
    drawn_above = above.copy()
    drawn_above.data = (1 - floors) ** query_size - (1 - floors - above.data) ** query_size
    return _sum_of_products(1 - (1 - floor) ** query_size, drawn_above, floor, above)


def closed_world(mapping: Mapping, pathways: NDArray[np.intp], query_size: int) -> NDArray[np.float64]:
    """Equation 2: exp(-n * KL(i || j)). Every gene that fits i and not j counts against j."""
    floor, above = _predictive(mapping, pathways)
    log_above = above.copy()
    log_above.data = np.log1p(above.data / np.repeat(floor, np.diff(above.indptr)))
    cross = _sum_of_products(floor, above, np.log(floor), log_above)
    return np.exp(-query_size * np.maximum(np.diag(cross)[:, None] - cross, 0.0))


def _predictive(mapping: Mapping, pathways: NDArray[np.intp]) -> tuple[NDArray[np.float64], csr_array]:
    total = mapping.total(pathways)
    above = mapping.counts(pathways)
    above.data = above.data / np.repeat(total, np.diff(above.indptr))
    return mapping.floor(pathways) / total, above


def _sum_of_products(
    left_floor: NDArray[np.float64], left: csr_array, right_floor: NDArray[np.float64], right: csr_array
) -> NDArray[np.float64]:
    return (
        np.outer(left_floor, left.shape[1] * right_floor + right.sum(axis=1))
        + np.outer(left.sum(axis=1), right_floor)
        + (left @ right.T).toarray()
    )
