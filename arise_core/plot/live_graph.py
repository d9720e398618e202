"""The co-occurrence graph around the pathways in play."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arise_core.inputs.options import counted
from arise_core.loop.graph import Graph
from arise_core.plot.graph_layout import Canvas, Points, route
from arise_core.plot.graph_scene import WIDE, Scene, caption, scene
from arise_core.plot.layout import TRANSPARENT, ink
from arise_core.plot.live_figure import Spec, label, legend, live_figure, notice
from arise_core.plot.style import EXPERT_COLOURS, STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.labels import STATUS_LABELS
from arise_core.text.shares import percent

LEGEND_HEIGHT = 42
_ACCENT = EXPERT_COLOURS["graph"]
_LINKS_EACH = 1
_WEAKEST_LINK = 0.2
_NOTICEABLE_GAIN = 0.02
_LEGEND_STATUSES = ("enriched", "open", "covered", "unconfirmed")
_BREAK = [(np.nan, np.nan)]


class Link(NamedTuple):
    """The chance that `target` is present when `source` is: now, and before the run."""

    source: int
    target: int
    chance: float
    before: float
    just_seen: bool

    @property
    def learned(self) -> bool:
        return self.just_seen or self.chance - self.before > _NOTICEABLE_GAIN


def links_between(run: Run, pathways: list[int]) -> list[Link]:
    """Each pathway's strongest links and those that grew most, and all that the last answer bore out."""
    now, before = run.graph.edge_chances(pathways), Graph(run.study.graph_prior).edge_chances(pathways)
    gains = now - before
    named = {run.study.family.index[hit.pathway] for played in run.rounds[-1:] for hit in played.hits}
    learning = run.study.settings.online_updates
    seen = set(combinations([place for place, p in enumerate(pathways) if p in named and learning], 2))
    pairs = set(seen)
    for scores, least, each in ((now, _WEAKEST_LINK, _LINKS_EACH), (gains, _NOTICEABLE_GAIN, 1)):
        either = np.maximum(scores, scores.T)
        np.fill_diagonal(either, 0)
        for one, row in enumerate(either):
            best = np.argsort(-row, kind="stable")[:each].tolist()
            pairs |= {(min(one, other), max(one, other)) for other in best if row[other] > least}
    links = []
    for pair in sorted(pairs):
        telling = gains if max(gains[pair], gains[pair[::-1]]) > _NOTICEABLE_GAIN else now
        way = pair if telling[pair] >= telling[pair[::-1]] else pair[::-1]
        links.append(Link(pathways[way[0]], pathways[way[1]], now[way], before[way], pair in seen))
    return links


def graph_chart(run: Run, dark: bool = False, canvas: Canvas = WIDE) -> Spec:
    """The traces are the same in every round, so that the browser only updates their points."""
    shown, colours = scene(run, canvas), ink(dark)
    hidden = {"visible": False, "automargin": False}
    key = legend(
        [("●", STATUS_COLOURS[status], STATUS_LABELS[status]) for status in _LEGEND_STATUSES],
        [
            ("○", colours.text, "Asked"),
            ("■", colours.muted, "Lookout"),
            ("━", colours.muted, "Known link"),
            ("━", _ACCENT, "Learned"),
        ],
        below=True,
    )
    return live_figure(
        [*_link_traces(run, shown, dark), *_node_traces(run, shown, dark)],
        dark,
        xaxis=hidden | {"range": [0, canvas.width]},
        yaxis=hidden | {"range": [canvas.height, 0]},
        annotations=[key if shown.nodes else notice("Pathways appear here as they are asked about", dark)],
        hoverdistance=6,
        barmode="overlay",
        margin={"l": 0, "r": 0, "t": 0, "b": LEGEND_HEIGHT},
    )


def _link_traces(run: Run, shown: Scene, dark: bool) -> list[Spec]:
    nodes, covers, names = shown.nodes, run.tally.covered_by, run.study.family.names
    obstacles = tuple(nodes.values())

    def curve(one: int, other: int) -> Points:
        return route(nodes[min(one, other)], nodes[max(one, other)], obstacles)

    def lines(name: str, curves: Sequence[Any], colour: str, width: float, opacity: float) -> Spec:
        points = np.concatenate([_BREAK, *(part for each in curves for part in (each, _BREAK))])
        look = {"mode": "lines", "line": {"color": colour, "width": width}, "opacity": opacity}
        return _at(name, points) | look | {"hoverinfo": "skip"}

    joined = {(pathway, covers[pathway]) for pathway in nodes if covers.get(pathway) in nodes}
    # One line out to each dot and back is far quicker to draw than a line each.
    spokes: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
    for pathway, (hub, x, y) in shown.dots.items():
        if covers.get(pathway) == hub:
            spokes[hub] += [nodes[hub][:2], (x, y)]
    links = {
        link: curve(link.source, link.target)
        for link in links_between(run, list(nodes))
        # A call and the pathways that it covers are joined already.
        if link.just_seen or covers.get(link.source, link.source) != covers.get(link.target, link.target)
    }
    # In a crowded graph, links in pieces would be noise.
    links = {link: points for link, points in links.items() if link.learned or not np.isnan(points).any()}
    hovers = [
        f"With <b>{label(names[link.source], 50)}</b> present,<br>"
        f"<b>{label(names[link.target], 50)}</b> is too:<br>"
        f"chance {percent(link.chance)}, and {percent(link.before)} before this run"
        for link in links
    ]
    covered = STATUS_COLOURS["covered"]
    return [
        lines("Known links", [c for link, c in links.items() if not link.learned], ink(dark).muted, 1.2, 0.4),
        lines("Learned links", [c for link, c in links.items() if link.learned], _ACCENT, 1.5, 0.6),
        lines("Links just seen", [c for link, c in links.items() if link.just_seen], _ACCENT, 3, 0.6),
        lines("Covers", [curve(*pair) for pair in sorted(joined)], covered, 3, 0.7),
        lines("Spokes", list(spokes.values()), covered, 1, 0.6),
        _at("Link chances", [points[len(points) // 2] for points in links.values()])
        | {"mode": "markers", "marker": {"size": 8, "opacity": 0}, "hovertext": hovers, "hoverinfo": "text"},
    ]


def _node_traces(run: Run, shown: Scene, dark: bool) -> list[Spec]:
    tally, family, colours = run.tally, run.study.family, ink(dark)
    last = run.rounds[-1] if run.rounds else None
    arm = family.index[last.arm] if last and last.arm else None
    lookouts = [family.index[pathway] for pathway in last.advice.dominating] if last and last.advice else []
    covered = Counter(tally.covered_by.values())
    labelled, levels = list(shown.nodes), tally.levels

    def hover(pathway: int) -> str:
        facts = [STATUS_LABELS[tally.status[pathway]], equals_p("q", tally.q_list[pathway], levels[pathway])]
        facts += ["asked about in this round"] * (pathway == arm) + ["a lookout"] * (pathway in lookouts)
        about = f"<b>{label(family.names[pathway], 40, 4)}</b><br>{', '.join(facts)}"
        if pathway in tally.covered_by:
            return f"{about}<br>Covered by {label(family.names[tally.covered_by[pathway]], 40, 3)}"
        return f"{about}<br>Covers {counted(covered[pathway], 'pathway')}" if covered[pathway] else about

    def text(pathway: int) -> str:
        name, crowd = caption(run.study, pathway), shown.crowds.get(pathway)
        if crowd is None:
            return name
        if tally.status[pathway] == "enriched":
            count = f"covers {covered[pathway]:,}" if covered[pathway] else " "
        else:
            count = f"{crowd:,} related" if crowd else " "
        return f'{name}<br><span style="color:{colours.muted};font-size:10.5px">{count}</span>'

    def links(pathways: list[int]) -> Spec:
        return {
            "customdata": [family.ids[pathway] for pathway in pathways],
            "hovertext": [hover(pathway) for pathway in pathways],
            "hoverinfo": "text",
        }

    def marks(name: str, places: dict[int, Any], size: Any) -> Spec:
        marker = {
            "size": size,
            "color": [STATUS_COLOURS[tally.status[pathway]] for pathway in places],
            "symbol": ["square" if pathway in lookouts else "circle" for pathway in places],
            "opacity": 1,
            "line": {"width": 0},
        }
        return _at(name, list(places.values())) | {"mode": "markers", "marker": marker} | links(list(places))

    minor = [tally.status[pathway] not in ("enriched", "open") for pathway in labelled]
    boxes = [node.label_box for node in shown.nodes.values()]
    # Each name lies in an unseen bar, which makes all of it a link.
    labels = {
        "name": "Labels",
        "type": "bar",
        "orientation": "h",
        "base": [box[0] for box in boxes],
        "x": [right - left for left, _, right, _ in boxes],
        "y": [(top + bottom) / 2 for _, top, _, bottom in boxes],
        "width": [bottom - top for _, top, _, bottom in boxes],
        "marker": {"color": TRANSPARENT, "line": {"width": 0}},
        "text": [text(pathway) for pathway in labelled],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 11.5, "color": [colours.muted if small else colours.text for small in minor]},
        "constraintext": "none",
        "cliponaxis": False,
    }
    ring = {"symbol": "circle-open", "size": 25, "color": colours.text, "line": {"width": 2}}
    return [
        marks("Dots", {pathway: place[1:] for pathway, place in shown.dots.items()}, 5.5),
        marks("Pathways", {p: node[:2] for p, node in shown.nodes.items()}, [11 if m else 16 for m in minor]),
        _at("Asked", [shown.nodes[arm][:2]] if arm in shown.nodes else [])
        | {"mode": "markers", "marker": ring, "hoverinfo": "skip"},
        labels | links(labelled),
    ]


def _at(name: str, points: ArrayLike) -> Spec:
    """A missing coordinate breaks a line."""
    both = np.array(points, dtype=float).reshape(-1, 2).round(1)
    x, y = np.where(np.isnan(both), None, both).T.tolist()  # type: ignore[call-overload]
    return {"name": name, "x": x, "y": y}
