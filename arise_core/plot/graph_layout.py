"""Places for labelled nodes on a canvas: related nodes close together, and no two labels overlapping.

Everything is in pixels, with y pointing down.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_GRID = 8
_GAP = 5
_SWEEPS = 3
_OVERLAP_COST, _BLOCKED_COST = 1.0, 3.0
# The distances wanted between twins and between strangers, as shares of the canvas's mean side.
_NEAR, _FAR = 0.16, 0.85
_BOWS = np.array([0, 0.12, -0.12, 0.24, -0.24, 0.38, -0.38])
_ALONG = np.linspace(0, 1, 41)[:, None]


class Canvas(NamedTuple):
    width: int
    height: int


class Shape(NamedTuple):
    """A disc, how far its label begins from its centre, and the label's size."""

    radius: float
    gap: float
    width: float
    height: float


class Node(NamedTuple):
    """The label is on the side away from the canvas's middle, where few links run."""

    x: float
    y: float
    shape: Shape
    label_above: bool

    @property
    def label_box(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        _, gap, width, height = self.shape
        top = self.y - gap - height if self.label_above else self.y + gap
        return self.x - width / 2, top, self.x + width / 2, top + height

    @property
    def disc_box(self) -> tuple[float, float, float, float]:
        radius = self.shape.radius
        return self.x - radius, self.y - radius, self.x + radius, self.y + radius


def arrange(shapes: Sequence[Shape], related: Points, canvas: Canvas) -> list[Node]:
    """`related` is symmetric, from 0 to 1. From a classical scaling, each node in turn takes its best place.

    Where the canvas is too full, nodes may still overlap: see `overlaps`.
    """
    if not shapes:
        return []
    starts = _scaled(_wanted_distances(related, canvas), canvas)
    nodes = [Node(x, y, shape, y < canvas.height / 2) for (x, y), shape in zip(starts, shapes, strict=True)]
    for _ in range(_SWEEPS):
        for one, shape in enumerate(shapes):
            nodes[one] = place(shape, nodes[:one] + nodes[one + 1 :], np.delete(related[one], one), canvas)
    return nodes


def place(shape: Shape, others: Sequence[Node], related: Points, canvas: Canvas) -> Node:
    """The best place for one more node. The others stay where they are."""
    xs, ys = _grid(canvas)
    radius, gap, width, height = shape
    above, half = ys < canvas.height / 2, max(radius, width / 2) + _GAP
    tops = np.where(above, ys - gap - height, ys + gap)
    inside = np.outer(
        (tops >= 0) & (tops + height <= canvas.height), (xs >= half) & (xs <= canvas.width - half)
    )
    # A slight pull to the middle settles ties.
    cost = 1e-6 * ((xs - canvas.width / 2) ** 2 + ((ys - canvas.height / 2) ** 2)[:, None])
    if others:
        across, down = (np.array([node[axis] for node in others], dtype=np.float32) for axis in (0, 1))
        wanted = _wanted_distances(related, canvas).astype(np.float32)
        distances = np.sqrt(((xs[:, None] - across) ** 2) + ((ys[:, None] - down) ** 2)[:, None])
        cost = cost + (distances - wanted) ** 2 @ (wanted**-2)
        # A line between twins should not have to pass under the label of either.
        for twin in (node for node, closeness in zip(others, related, strict=True) if closeness == 1):
            is_lower = ys > twin.y
            blocked = (is_lower == above) | (is_lower != twin.label_above)
            cost += _BLOCKED_COST * (blocked[:, None] & (abs(xs - twin.x) < 2 * abs(ys - twin.y)[:, None]))
        boxes = _boxes(others)
        for left, top, right, bottom in (
            (xs - width / 2, tops, xs + width / 2, tops + height),
            (xs - radius, ys - radius, xs + radius, ys + radius),
        ):
            tall = _shared(top - _GAP, bottom + _GAP, boxes[:, 1], boxes[:, 3])
            wide = _shared(left - _GAP, right + _GAP, boxes[:, 0], boxes[:, 2])
            cost += _OVERLAP_COST * tall @ wide.T
    row, column = np.unravel_index(np.where(inside, cost, np.inf).argmin(), cost.shape)
    return Node(float(xs[column]), float(ys[row]), shape, bool(above[row]))


def overlaps(node: Node, others: Sequence[Node]) -> bool:
    own, boxes = _boxes([node]), _boxes(others)
    wide, tall = (_shared(own[:, k], own[:, k + 2], boxes[:, k], boxes[:, k + 2]) for k in (0, 1))
    return bool((wide * tall).any())


@lru_cache(maxsize=1024)
def route(one: Node, other: Node, nodes: tuple[Node, ...]) -> Points:
    """The straightest curve that misses the nodes in between. Where it must cross a label, it has NaNs."""
    start, end = np.array(one[:2]), np.array(other[:2])
    sideways = (end - start)[::-1] * [-1, 1]
    curves = start + _ALONG * (end - start) + _BOWS[:, None, None] * 2 * _ALONG * (1 - _ALONG) * sideways
    hidden = under_labels(curves, nodes)
    discs = np.array([node.disc_box for node in nodes if node not in (one, other)]).reshape(-1, 4)
    best = (2 * hidden.sum(axis=1) + _within(curves, discs).sum(axis=1) + 4 * abs(_BOWS)).argmin()
    return np.where(hidden[best, :, None], np.nan, curves[best])


def under_labels(points: Points, nodes: Sequence[Node]) -> NDArray[np.bool_]:
    return _within(points, np.array([node.label_box for node in nodes]).reshape(-1, 4))


def _within(points: Points, boxes: Points) -> NDArray[np.bool_]:
    x, y = points[..., :1], points[..., 1:]
    inside = (x > boxes[:, 0]) & (x < boxes[:, 2]) & (y > boxes[:, 1]) & (y < boxes[:, 3])
    return np.asarray(inside.any(axis=-1))


def _boxes(nodes: Sequence[Node]) -> Points:
    return np.array([box for node in nodes for box in (node.label_box, node.disc_box)]).reshape(-1, 4)


def _shared(starts: Points, ends: Points, other_starts: Points, other_ends: Points) -> Points:
    """The length that each span shares with each other span."""
    return (np.minimum(ends[:, None], other_ends) - np.maximum(starts[:, None], other_starts)).clip(0)


def _wanted_distances(related: Points, canvas: Canvas) -> Points:
    return (_FAR - (_FAR - _NEAR) * related) * (canvas.width + canvas.height) / 2


def _scaled(distances: Points, canvas: Canvas) -> list[list[float]]:
    """Classical multidimensional scaling, stretched over the canvas with the first axis along its length."""
    size = len(distances)
    squares, centring = distances**2 * (1 - np.eye(size)), np.eye(size) - 1 / size
    _, vectors = np.linalg.eigh(-centring @ squares @ centring)
    points = vectors[:, [-1, -min(2, size)]]
    # An eigenvector's sign is arbitrary.
    points = points * np.where(points[0] > 0, -1, 1)
    points = points / abs(points).max(axis=0).clip(1e-9)
    if canvas.height > canvas.width:
        points = points[:, ::-1]
    return ((0.5 + 0.36 * points) * canvas).tolist()


@cache
def _grid(canvas: Canvas) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    xs, ys = (np.arange(_GRID, side, _GRID, dtype=np.float32) for side in canvas)
    return xs, ys
