"""Which pathways the live graph shows, and where.

The selected pathways get a label. The other significant ones are dots around the pathway that takes most of
their genes. All follows from the record, so a round looks the same however one got to it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from math import cos, pi, sin
from weakref import WeakKeyDictionary

import numpy as np

from arise_core.loop.graph import Graph
from arise_core.loop.study import Study
from arise_core.plot.graph_layout import Canvas, Node, Points, Shape, arrange, overlaps, place
from arise_core.plot.live_figure import label
from arise_core.results.run import Run

WIDE, NARROW = Canvas(490, 518), Canvas(330, 660)
_ONE_RING, MOST_DOTS = 13, 31
_MOST_SELECTED, _CROWDED_LABELS, _ROOMY_LABELS, _NAMED_EACH = 18, 14, 11, 3
_NEWCOMERS_DOTS = 5
_LETTERS, _LINES = 23, 3
_LETTER_WIDTH, _LINE_HEIGHT = 5.4, 15
_BARE_RADIUS, _FIRST_RING, _RING_STEP, _DOT_SPACING, _DOT_MARGIN = 12, 17, 7, 8, 4


@dataclass(frozen=True, eq=False)
class Scene:
    nodes: dict[int, Node]
    # For each dot, the labelled pathway that it stands by, and its place.
    dots: dict[int, tuple[int, float, float]]
    # For each label that has a line for it, how many pathways belong with it, shown or not.
    crowds: dict[int, int]


@dataclass(frozen=True, eq=False)
class _Start:
    nodes: dict[int, Node]
    crowds: dict[int, list[int]]
    selected: list[int]
    # The labels after each sequence of newcomers, so that a round places only its own.
    later: dict[tuple[int, ...], dict[int, Node]] = field(default_factory=dict)


_starts: WeakKeyDictionary[Study, dict[Canvas, _Start]] = WeakKeyDictionary()


def scene(run: Run, canvas: Canvas = WIDE) -> Scene:
    """A label never moves. A dot moves only to get a label, or to join a call that it did not stand by."""
    first = run.at(0)
    known = _starts.setdefault(first.study, {})
    if canvas not in known:
        known[canvas] = _start(first, canvas)
    start, covers = known[canvas], run.tally.covered_by
    nodes = _labelled(run, start, canvas)
    # A pathway that leaves keeps its place in the queue, so that the others keep theirs.
    queues = {hub: list(start.crowds.get(hub, ())) for hub in nodes}
    homes = {pathway: hub for hub, crowd in start.crowds.items() for pathway in crowd}
    for pathway, call in covers.items():
        if homes.get(pathway) != call and call in queues:
            queues[call].append(pathway)
    homes |= covers
    dots, crowds = {}, {}
    for hub, queue in queues.items():
        node = nodes[hub]
        present = [homes[pathway] == hub for pathway in queue]
        if node.shape.radius > _BARE_RADIUS:
            crowds[hub] = sum(present)
        reach = max(node.shape.radius, _FIRST_RING)
        room = [(x, y) for x, y, ring in _dot_places() if ring <= reach and _DOT_MARGIN - y <= node.shape.gap]
        for pathway, is_here, (x, y) in zip(queue, present, room, strict=False):
            if is_here and pathway not in nodes:
                dots[pathway] = hub, node.x + x, node.y + (y if node.label_above else -y)
    return Scene(nodes, dots, crowds)


def caption(study: Study, pathway: int) -> str:
    return label(study.family.names[pathway], _LETTERS, _LINES)


def _start(first: Run, canvas: Canvas) -> _Start:
    study = first.study
    selected = [study.family.index[pathway] for pathway in first.selected]
    waiting = first.tally.having("open").tolist()
    hubs = selected[:_MOST_SELECTED] or waiting[:_CROWDED_LABELS]
    significant = [p for p in waiting if p not in hubs and first.tally.q_list[p] <= study.settings.alpha]
    homes = _homes(first, significant, hubs)
    crowds = defaultdict(list)
    for pathway in significant:
        crowds[homes[pathway]].append(pathway)
    # Where few pathways are selected, there is room to name the strongest of each one's relatives.
    in_turn = [crowd[turn] for turn in range(_NAMED_EACH) for crowd in crowds.values() if turn < len(crowd)]
    named = in_turn[: max(_ROOMY_LABELS - len(hubs), 0)]
    for crowd in crowds.values():
        crowd.sort(key=named.__contains__)
    pathways = hubs + named
    related = _related(first, pathways)
    for row, pathway in enumerate(named, start=len(hubs)):
        home = hubs.index(homes[pathway])
        related[row, home] = related[home, row] = 1
    most = _ONE_RING if len(hubs) > _CROWDED_LABELS else MOST_DOTS
    dots = Counter(homes[pathway] for pathway in significant if pathway not in named)
    shapes = [_shape(study, pathway, min(dots[pathway], most)) for pathway in pathways]
    nodes: dict[int, Node] = {}
    for pathway, node in zip(pathways, arrange(shapes, related, canvas), strict=True):
        if not overlaps(node, list(nodes.values())):
            nodes[pathway] = node
    return _Start(nodes, dict(crowds), selected)


def _homes(run: Run, pathways: list[int], hubs: list[int]) -> dict[int, int]:
    """The hub that holds most of each pathway's listed genes, the stronger genes counting more."""
    if not pathways:
        return {}
    matrix, sides = run.study.family.matrix, run.tally.side[pathways]
    shared = np.zeros((len(pathways), len(hubs)))
    for number, side in enumerate(run.study.sides):
        on_side = matrix[pathways] @ (matrix[hubs].toarray() * side.gene_weights).T
        shared[sides == number] = on_side[sides == number]
    return {pathway: hubs[best] for pathway, best in zip(pathways, shared.argmax(axis=1), strict=True)}


def _labelled(run: Run, start: _Start, canvas: Canvas) -> dict[int, Node]:
    """A pathway that is asked about or called gets a label. With no room, one that matters less gives way."""
    index, strength, nodes = run.study.family.index, run.study.evidence.p, start.nodes
    last_seen, called, selected = dict.fromkeys(nodes, 0), set(), set(start.selected)
    newcomers: tuple[int, ...] = ()

    def claim(pathway: int) -> tuple[int, float]:
        return (2, -strength[pathway]) if pathway in called else (pathway in selected, last_seen[pathway])

    for played in run.rounds:
        if played.selection is not None:
            selected = {index[chosen.pathway] for chosen in played.selection}
        needed = [index[played.arm]] if played.arm else []
        for change in played.changes:
            if change.status == "enriched":
                called.add(index[change.pathway])
                needed.append(index[change.pathway])
            else:
                called.discard(index[change.pathway])
        last_seen |= dict.fromkeys(needed, played.number)
        for pathway in needed:
            if pathway in nodes:
                continue
            newcomers += (pathway,)
            if newcomers not in start.later:
                spare = sorted((other for other in nodes if other not in needed), key=claim)
                start.later[newcomers] = _admit(run, pathway, nodes, spare, canvas)
            nodes = start.later[newcomers]
    return nodes


def _admit(
    run: Run, newcomer: int, nodes: dict[int, Node], spare: list[int], canvas: Canvas
) -> dict[int, Node]:
    """More and more of `spare` may be displaced, until the newcomer fits."""
    related = dict(zip(nodes, _related(run, [newcomer, *nodes])[0, 1:], strict=True))
    shape = _shape(run.study, newcomer, _NEWCOMERS_DOTS)
    for count in range(0, len(spare) + 2, 2):
        firm = {pathway: node for pathway, node in nodes.items() if pathway not in spare[:count]}
        new = place(shape, list(firm.values()), np.array([related[pathway] for pathway in firm]), canvas)
        if not overlaps(new, list(firm.values())):
            break
    return {p: node for p, node in nodes.items() if p in firm or not overlaps(new, [node])} | {newcomer: new}


def _related(run: Run, pathways: list[int]) -> Points:
    """From the graph before the run. Pathways that moved the same way are a little closer."""
    chances = Graph(run.study.graph_prior).edge_chances(pathways)
    sides = run.study.evidence.side[pathways]
    return 0.75 * np.sqrt(np.maximum(chances, chances.T)) + 0.25 * (sides[:, None] == sides)


def _shape(study: Study, pathway: int, crowd: int) -> Shape:
    lines = caption(study, pathway).split("<br>")
    places = _dot_places()[:crowd]
    radius = max([_BARE_RADIUS, *(ring + _DOT_MARGIN for _, _, ring in places)])
    gap = max([_BARE_RADIUS, *(_DOT_MARGIN - y for _, y, _ in places)])
    # A pathway with dots has one more line, for their number.
    letters = min(max(*map(len, lines), 10), _LETTERS)
    return Shape(radius, gap, _LETTER_WIDTH * letters + 6, _LINE_HEIGHT * (len(lines) + bool(crowd)) + 2)


@cache
def _dot_places() -> list[tuple[float, float, float]]:
    """Offsets in rings, each with its ring's radius. A ring fills from the side away from the label."""
    places: list[tuple[float, float, float]] = []
    ring = _FIRST_RING
    while len(places) < MOST_DOTS:
        count = int(2 * pi * ring / _DOT_SPACING)
        turns = [(step + 1) // 2 * (-1) ** step / count for step in range(count)]
        places += [(ring * sin(2 * pi * turn), ring * cos(2 * pi * turn), ring) for turn in turns]
        ring += _RING_STEP
    return places
