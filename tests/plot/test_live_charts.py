import json
from itertools import combinations, pairwise
from math import dist

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.stats import beta

from arise_core.plot import live
from arise_core.plot.graph_layout import Shape, arrange
from arise_core.plot.graph_scene import NARROW, WIDE, scene
from arise_core.plot.live_graph import graph_chart, links_between
from arise_core.plot.live_intervals import ROWS, intervals_chart
from arise_core.plot.live_weights import weights_chart
from arise_core.plot.style import STATUS_COLOURS
from arise_core.text.shares import percent
from tests.plot.live_runs import PLANTED, Scripted, first, planted_loop, planted_run, played, real_run


def trace(figure, name):
    return next(found for found in figure["data"] if found.get("name") == name)


def colours(figure, name="Pathways"):
    marks = trace(figure, name)
    return dict(zip(marks["customdata"], marks["marker"]["color"], strict=True))


def points(found):
    return [point for point in zip(found["x"], found["y"], strict=True) if None not in point]


def label_boxes(figure):
    bars = trace(figure, "Labels")
    sizes = zip(bars["base"], bars["x"], bars["y"], bars["width"], strict=True)
    return [(left, y - tall / 2, left + wide, y + tall / 2) for left, wide, y, tall in sizes]


def every_round(run):
    return [run.at(number) for number in range(len(run.rounds) + 1)]


@pytest.mark.parametrize("chart", [live.graph, live.intervals, live.weights, live.explained])
def test_charts_are_valid_figures_and_hold_no_markup(chart):
    for run in (planted_run(0), planted_run().at(0), planted_run()):
        figure = chart(run, dark=True)
        assert isinstance(figure, go.Figure)
        assert "<img" not in json.dumps(figure.to_dict(), allow_nan=False)


def test_graph_turns_the_planted_pathways_from_undecided_to_enriched():
    run = planted_run()
    assert colours(graph_chart(run.at(0))) == dict.fromkeys(PLANTED, STATUS_COLOURS["open"])
    assert colours(graph_chart(run)) == dict.fromkeys(PLANTED, STATUS_COLOURS["enriched"])
    assert any("&lt;img" in text for text in trace(graph_chart(run), "Labels")["text"])


def test_related_nodes_sit_together():
    group = np.arange(12) % 3
    nodes = arrange([Shape(12, 12, 70, 17)] * 12, np.where(group[:, None] == group, 0.9, 0.1), WIDE)
    for one, node in enumerate(nodes):
        nearest = min(
            (other for other in range(12) if other != one), key=lambda o: dist(nodes[o][:2], node[:2])
        )
        assert group[nearest] == group[one]


@pytest.mark.parametrize("canvas", [WIDE, NARROW])
def test_labels_stay_on_the_canvas_and_clear_of_each_other_and_of_every_line(canvas):
    for run in (real_run("noisy"), real_run("paper"), planted_run(30)):
        figure = graph_chart(run, canvas=canvas)
        boxes = label_boxes(figure)
        assert all(0 <= a < c <= canvas.width and 0 <= b < d <= canvas.height for a, b, c, d in boxes)
        for one, other in combinations(boxes, 2):
            assert any(min(one[k + 2], other[k + 2]) <= max(one[k], other[k]) for k in (0, 1))
        drawn = [points(found) for found in figure["data"] if found["name"] not in ("Labels", "Link chances")]
        for x, y in (point for each in drawn for point in each):
            assert not any(a + 1 < x < c - 1 and b + 1 < y < d - 1 for a, b, c, d in boxes)


def test_a_crowded_run_always_shows_its_arm():
    for run in every_round(planted_run(30))[1::7]:
        graph, last = graph_chart(run), run.rounds[-1]
        marks = trace(graph, "Pathways")
        assert points(trace(graph, "Asked")) == [points(marks)[marks["customdata"].index(last.arm)]]
        squares = [symbol == "square" for symbol in marks["marker"]["symbol"]]
        assert squares == [pathway in last.advice.dominating for pathway in marks["customdata"]]
        rows = intervals_chart(run)["data"][0]["customdata"]
        assert last.arm in rows
        assert len(rows) == ROWS


def test_no_label_moves_and_a_dot_moves_only_to_another_pathway():
    for run in (real_run("noisy"), planted_run(30)):
        # Backwards, so that a round cannot owe its look to the order in which rounds were seen.
        scenes = [scene(each) for each in reversed(every_round(run))]
        assert scenes[0].nodes.keys() != scenes[-1].nodes.keys() or len(scenes[0].dots) > 5
        for after, before in pairwise(scenes):
            assert all(after.nodes[p] == before.nodes[p] for p in before.nodes.keys() & after.nodes.keys())
            for p in before.dots.keys() & after.dots.keys():
                assert after.dots[p] == before.dots[p] or after.dots[p][0] != before.dots[p][0]


def test_covered_pathways_join_their_call_once_it_is_made():
    run = real_run("offline")
    assert points(trace(graph_chart(run.at(0)), "Spokes")) == []
    figure, covers = graph_chart(run), run.results.set_index("pathway")["covered_by"]
    marks, dots = trace(figure, "Pathways"), trace(figure, "Dots")
    place = dict(zip(marks["customdata"] + dots["customdata"], points(marks) + points(dots), strict=True))
    covered = [p for p, colour in colours(figure, "Dots").items() if colour == STATUS_COLOURS["covered"]]
    ends = points(trace(figure, "Spokes"))
    assert len(covered) > 5
    assert set(zip(ends[::2], ends[1::2], strict=True)) == {(place[covers[p]], place[p]) for p in covered}
    for pathway, text in zip(marks["customdata"], trace(figure, "Labels")["text"], strict=True):
        assert "covers" not in text or f"covers {(covers == pathway).sum()}<" in text


def test_a_link_is_learned_when_two_pathways_are_named_together():
    run = first(played(planted_loop(Scripted("SET_0", "SET_1")), 5), "tilted")
    assert links_between(run.at(len(run.rounds) - 1), [0, 1, 2]) == []
    (link,) = links_between(run, [0, 1, 2])
    assert {link.source, link.target} == {0, 1}
    assert link.just_seen
    assert link.before < 0.05 < link.chance
    curve, nodes = points(trace(graph_chart(run), "Links just seen")), scene(run).nodes
    assert {curve[0], curve[-1]} == {nodes[0][:2], nodes[1][:2]}


def test_intervals_of_calls_clear_their_base_rates():
    bars, rates, _ = intervals_chart(planted_run())["data"]
    assert sorted(bars["customdata"]) == PLANTED
    assert all(low > rate for low, rate in zip(bars["base"], rates["x"], strict=True))


def test_the_interval_of_a_pathway_never_named_runs_off_the_axis():
    run = played(planted_loop(Scripted()), 8)
    trials = sum(each.kind != "decoy" for each in run.rounds)
    figure = intervals_chart(run)
    bars = figure["data"][0]
    assert 0 < bars["base"][0] < 10 ** figure["layout"]["xaxis"]["range"][0]
    assert bars["base"][0] + bars["x"][0] == pytest.approx(beta.ppf(0.975, 1, trials))


def test_weights_follow_the_record_on_a_scale_that_shows_their_movement():
    run = real_run("noisy")
    figure = weights_chart(run.at(20), span=len(run.rounds))
    graph, noise = (trace(figure, name)["y"] for name in ("Graph expert", "Noise expert"))
    assert noise == [0.5, *(each.noise_weight for each in run.rounds[:20])]
    assert graph == pytest.approx([1 - weight for weight in noise])
    low, high = figure["layout"]["yaxis"]["range"]
    assert low < min(graph + noise) < max(graph + noise) < high
    assert np.ptp(graph + noise) > (high - low) / 3
    assert figure["layout"]["xaxis"]["autorangeoptions"]["maxallowed"] >= len(run.rounds)

    advice = trace(figure, "Noise expert’s advice")
    assert advice["x"] == [each.number for each in run.rounds[:20] if each.kind == "tilted"]
    for number, paid, favourite in zip(advice["x"], advice["y"], advice["customdata"], strict=True):
        chances = run.rounds[number - 1].advice.noise
        named = {hit.pathway: hit.confidence for hit in run.rounds[number - 1].hits}
        assert chances[favourite] == max(chances.values())
        if chances[favourite] > 0.98 and favourite in named:
            assert paid == pytest.approx((1 + named[favourite]) / 2, abs=0.02)


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.00023, "0.023%"), (0.05, "5%"), (0.0996, "10%"), (1, "100%")]
)
def test_a_small_chance_does_not_read_as_zero(share, text):
    assert percent(share) == text
