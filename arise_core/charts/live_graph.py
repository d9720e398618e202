"""The co-occurrence graph around the pathways in play."""

from itertools import combinations
from math import dist
from typing import NamedTuple

import numpy as np

from arise_core.charts.layout import ink, label
from arise_core.charts.live_figure import Spec, live_figure, notice, percent
from arise_core.charts.seating import Seat, seating
from arise_core.charts.style import EXPERT_COLOURS, STATUS_COLOURS, STATUS_LABELS
from arise_core.engine.run import Run
from arise_core.knowledge.graph import Graph

_LINKS_EACH = 2
_WEAKEST_LINK = 0.2
_STRONG_LINK = 0.6
_NOTICEABLE_GAIN = 0.02
_LEGEND_STATUSES = ("enriched", "open", "covered", "unconfirmed", "not_enriched")
# Lookouts without a seat stand in a row under the graph.
_SIDELINE = -2.92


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
    hidden = {"visible": False, "automargin": False}
    return live_figure(
        [*_link_traces(run, links_between(run, pathways), seats, dark), *_node_traces(run, seats, dark)],
        dark,
        xaxis=hidden | {"range": [-2.02, 2.02]},
        yaxis=hidden | {"range": [-3.08, 2.3]},
        hoverdistance=28,
        legend={"y": 0, "yanchor": "top", "itemsizing": "constant", "traceorder": "normal"},
        annotations=[] if seats else [notice("Pathways appear here as the oracle names them", dark)],
        margin={"l": 0, "r": 0, "t": 4, "b": 66},
    )


def _link_traces(run: Run, links: list[Link], seats: dict[int, Seat], dark: bool) -> list[Spec]:
    def curves(name: str, chosen: list[Link], colour: str, width: float, opacity: float) -> Spec:
        points = [point for link in chosen for point in (*_arc(link, seats), (None, None))] or [(None, None)]
        line = {"color": colour, "width": width, "shape": "spline", "smoothing": 1.3}
        listed = {"name": name, "showlegend": bool(name), "legendrank": 2000}
        return _at(points) | listed | {"mode": "lines", "line": line, "opacity": opacity, "hoverinfo": "skip"}

    known = [link for link in links if not link.learned]
    learned = [link for link in links if link.learned]
    grey, accent, names = ink(dark).muted, EXPERT_COLOURS["graph"], run.study.family.names
    hovers = [
        f"With <b>{label(names[link.source], 50)}</b> present,<br><b>{label(names[link.target], 50)}</b> is too:"
        f"<br>chance {percent(link.chance)}, and {percent(link.before)} before this run"
        for link in links
    ]
    return [
        curves("", [link for link in known if link.chance < _STRONG_LINK], grey, 1, 0.3),
        curves("Known link", [link for link in known if link.chance >= _STRONG_LINK], grey, 2, 0.35),
        curves("Learned link", [link for link in learned if not link.just_seen], accent, 1.6, 0.55),
        curves("", [link for link in learned if link.just_seen], accent, 3.5, 0.9),
        _at([_arc(link, seats)[1] for link in links])
        | {"mode": "markers", "marker": {"size": 3, "opacity": 0}, "showlegend": False}
        | {"hovertext": hovers, "hoverinfo": "text"},
    ]


def _node_traces(run: Run, seats: dict[int, Seat], dark: bool) -> list[Spec]:
    ledger, family, colours = run.ledger, run.study.family, ink(dark)
    last = run.rounds[-1] if run.rounds else None
    arm = [family.index[last.arm]] if last and last.arm else []
    lookouts = [family.index[pathway] for pathway in last.advice.dominating] if last and last.advice else []
    unseated = [pathway for pathway in lookouts if pathway not in seats]
    gap = min(0.2, 2.8 / max(len(unseated), 1))
    places = seats | {pathway: (-1.0 + gap * n, _SIDELINE) for n, pathway in enumerate(unseated)}

    def marks(name: str, chosen: list[int], marker: Spec) -> Spec:
        points = [places[pathway] for pathway in chosen] or [(None, None)]
        return _at(points) | {"name": name, "mode": "markers", "marker": marker, "hoverinfo": "skip"}

    def sizes(chosen: list[int], seated: int, standing: int) -> list[int]:
        return [seated if pathway in seats else standing for pathway in chosen] or [seated]

    def hover(pathway: int) -> str:
        roles = [STATUS_LABELS[ledger.status[pathway]], f"q = {ledger.q_list[pathway]:.2g}"]
        roles += ["asked about in this round"] * (pathway in arm) + ["a lookout"] * (pathway in lookouts)
        return f"<b>{label(family.names[pathway], 50, 4)}</b><br>{', '.join(roles)}"

    def caption(pathway: int) -> str:
        text = label(family.names[pathway], 20, 3) if pathway in seats else ""
        return f"<b>{text}</b>" if pathway in arm else text

    everyone = list(places)
    ring = {"symbol": "circle-open", "size": 31, "color": colours.text, "line": {"width": 2.5}}
    box = {"symbol": "square-open", "color": EXPERT_COLOURS["graph"], "line": {"width": 1.5}}
    nodes = _at(list(places.values())) | {
        "name": "Pathways",
        "mode": "markers+text",
        "marker": {
            "size": sizes(everyone, 19, 9),
            "color": [STATUS_COLOURS[ledger.status[pathway]] for pathway in everyone],
            "opacity": 1,
            "line": {"width": 0},
        },
        "text": [caption(pathway) for pathway in everyone],
        "textposition": "bottom center",
        "textfont": {"size": 11.5, "shadow": ", ".join([f"0 0 3px {colours.surface}"] * 4)},
        "customdata": [family.ids[pathway] for pathway in everyone],
        "hovertext": [hover(pathway) for pathway in everyone],
        "hoverinfo": "text",
        "showlegend": False,
    }
    sideline = _at([(-1.14, _SIDELINE)]) | {
        "mode": "text",
        "text": ["More lookouts" if unseated else ""],
        "textposition": "middle left",
        "textfont": {"size": 11.5, "color": colours.muted},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [
        *(marks(STATUS_LABELS[status], [], {"color": STATUS_COLOURS[status]}) for status in _LEGEND_STATUSES),
        marks("Asked about", arm, ring),
        marks("Lookout", lookouts, box | {"size": sizes(lookouts, 23, 14), "opacity": 1}),
        sideline,
        nodes,
    ]


def _arc(link: Link, seats: dict[int, Seat]) -> tuple[Seat, Seat, Seat]:
    """A slight bow keeps a link clear of the seats between its ends."""
    (x0, y0), (x1, y1) = ends = sorted((seats[link.source], seats[link.target]))
    bow = min(0.12, 0.22 / dist(*ends))
    middle = round((x0 + x1) / 2 - bow * (y1 - y0), 3), round((y0 + y1) / 2 + bow * (x1 - x0), 3)
    return ends[0], middle, ends[1]


def _at(points: "list[Seat] | list[tuple[float | None, float | None]]") -> Spec:
    return {"x": [x for x, _ in points], "y": [y for _, y in points]}
