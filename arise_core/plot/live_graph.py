"""The co-occurrence graph around the pathways in play."""

from collections.abc import Sequence
from itertools import combinations
from math import dist
from typing import Any, NamedTuple

import numpy as np

from arise_core.inputs.options import counted
from arise_core.loop.graph import Graph
from arise_core.plot.graph_layout import Seat, seating
from arise_core.plot.layout import ink, label
from arise_core.plot.live_figure import Spec, legend, live_figure, notice, percent
from arise_core.plot.style import EXPERT_COLOURS, STATUS_COLOURS, STATUS_LABELS
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p

_ACCENT = EXPERT_COLOURS["graph"]
_LINKS_EACH = 2
_WEAKEST_LINK = 0.2
_NOTICEABLE_GAIN = 0.02
_LEGEND_STATUSES = ("enriched", "open", "covered", "unconfirmed", "not_enriched")
# Lookouts without a seat stand in a row under the graph.
_SIDELINE = -3.02
_SIDELINE_PLACES = 14
# Plotly removes an empty label for good, though a later round may fill it.
_BLANK = " "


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


def graph_chart(run: Run, dark: bool = False) -> Spec:
    """The traces are the same in every round, so that the browser only moves their points."""
    seats = seating(run)
    pathways = sorted(seats, key=seats.__getitem__)
    colours, hidden = ink(dark), {"visible": False, "automargin": False}
    key = legend(
        [("●", STATUS_COLOURS[status], STATUS_LABELS[status]) for status in _LEGEND_STATUSES],
        [
            ("○", colours.text, "Asked about"),
            ("□", _ACCENT, "Lookout"),
            ("━", colours.muted, "Known link"),
            ("━", _ACCENT, "Learned link"),
        ],
        below=True,
    )
    return live_figure(
        [*_link_traces(run, links_between(run, pathways), seats, dark), *_node_traces(run, seats, dark)],
        dark,
        xaxis=hidden | {"range": [-2.02, 2.02]},
        yaxis=hidden | {"range": [-3.14, 2.26]},
        hoverdistance=28,
        annotations=[key if seats else notice("Pathways appear here as the oracle names them", dark)],
        margin={"l": 0, "r": 0, "t": 4, "b": 44},
    )


def _link_traces(run: Run, links: list[Link], seats: dict[int, Seat], dark: bool) -> list[Spec]:
    def curves(name: str, chosen: list[Link], colour: str, width: float, opacity: float) -> Spec:
        points = [point for link in chosen for point in (*_arc(link, seats), (None, None))]
        line = {"color": colour, "width": width, "shape": "spline", "smoothing": 1.3}
        return _at(name, points) | {"mode": "lines", "line": line, "opacity": opacity, "hoverinfo": "skip"}

    names = run.study.family.names
    hovers = [
        f"With <b>{label(names[link.source], 50)}</b> present,<br>"
        f"<b>{label(names[link.target], 50)}</b> is too:<br>"
        f"chance {percent(link.chance)}, and {percent(link.before)} before this run"
        for link in links
    ]
    return [
        curves("Known links", [link for link in links if not link.learned], ink(dark).muted, 1.3, 0.35),
        curves("Learned links", [link for link in links if link.learned], _ACCENT, 1.8, 0.6),
        curves("Links just seen", [link for link in links if link.just_seen], _ACCENT, 3, 0.55),
        _at("Link chances", [_arc(link, seats)[1] for link in links])
        | {"mode": "markers", "marker": {"size": 3, "opacity": 0}, "hovertext": hovers, "hoverinfo": "text"},
    ]


def _node_traces(run: Run, seats: dict[int, Seat], dark: bool) -> list[Spec]:
    tally, family, colours = run.tally, run.study.family, ink(dark)
    last = run.rounds[-1] if run.rounds else None
    arm = family.index[last.arm] if last and last.arm else None
    lookouts = [family.index[pathway] for pathway in last.advice.dominating] if last and last.advice else []
    unseated = [pathway for pathway in lookouts if pathway not in seats]
    standing = enumerate(unseated[:_SIDELINE_PLACES])
    places = seats | {pathway: (0.2 * place - 0.8, _SIDELINE) for place, pathway in standing}

    shapes = []
    for pathway, place in places.items():
        dot, square = (17, 20) if pathway in seats else (9, 14)
        shapes.append((place, "circle", dot, STATUS_COLOURS[tally.status[pathway]], 0.0))
        if pathway in lookouts:
            shapes.append((place, "square-open", square, _ACCENT, 1.5))
        if pathway == arm:
            shapes.append((place, "circle-open", 29, colours.text, 2.5))
    points, symbols, sizes, fills, widths = ([shape[part] for shape in shapes] for part in range(5))
    marker = {"symbol": symbols, "size": sizes, "color": fills, "opacity": 1, "line": {"width": widths}}

    def hover(pathway: int) -> str:
        roles = [STATUS_LABELS[tally.status[pathway]], equals_p("q", tally.q_list[pathway])]
        roles += ["asked about in this round"] * (pathway == arm) + ["a lookout"] * (pathway in lookouts)
        return f"<b>{label(family.names[pathway], 50, 4)}</b><br>{', '.join(roles)}"

    def caption(pathway: int) -> str:
        text = label(family.names[pathway], 20, 4) if pathway in seats else _BLANK
        return f"<b>{text}</b>" if pathway == arm else text

    # Unseen markers, as wide as the ring, take the clicks and keep the names clear of it.
    names = _at("Pathways", list(places.values())) | {
        "mode": "markers+text",
        "marker": {"size": [25 if pathway in seats else 12 for pathway in places], "opacity": 0},
        "text": [caption(pathway) for pathway in places],
        "textposition": "bottom center",
        "textfont": {"size": 11.5, "shadow": ", ".join([f"0 0 3px {colours.surface}"] * 3)},
        "customdata": [family.ids[pathway] for pathway in places],
        "hovertext": [hover(pathway) for pathway in places],
        "hoverinfo": "text",
    }
    sideline = _at("Sideline", [(-0.94, _SIDELINE)]) | {
        "mode": "text",
        "text": [counted(len(unseated), "more lookout") if unseated else _BLANK],
        "textposition": "middle left",
        "textfont": {"size": 11.5, "color": colours.muted},
        "hoverinfo": "skip",
    }
    return [
        _at("Marks", points) | {"mode": "markers", "marker": marker, "hoverinfo": "skip"},
        sideline,
        names,
    ]


def _arc(link: Link, seats: dict[int, Seat]) -> tuple[Seat, Seat, Seat]:
    """A slight bow keeps a link clear of the seats between its ends."""
    (x0, y0), (x1, y1) = ends = sorted((seats[link.source], seats[link.target]))
    bow = min(0.12, 0.22 / dist(*ends))
    middle = round((x0 + x1) / 2 - bow * (y1 - y0), 3), round((y0 + y1) / 2 + bow * (x1 - x0), 3)
    return ends[0], middle, ends[1]


def _at(name: str, points: Sequence[Any]) -> Spec:
    return {"name": name, "x": [x for x, _ in points], "y": [y for _, y in points]}
