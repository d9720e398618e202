import json
from itertools import pairwise

import plotly.graph_objects as go
import pytest
from scipy.stats import beta

from arise_core.plot.graph_layout import SEATS, seating
from arise_core.plot.intervals import ROWS, intervals_chart
from arise_core.plot.live_figure import percent
from arise_core.plot.live_graph import graph_chart, links_between
from arise_core.plot.style import STATUS_COLOURS
from arise_core.plot.weights import weights_chart
from tests.plot.live_runs import PLANTED, Scripted, first, planted_loop, planted_run, played

CHARTS = [graph_chart, intervals_chart, weights_chart]


def trace(figure, name):
    return next(found for found in figure["data"] if found.get("name") == name)


def marked(figure, symbol):
    """The colour of each pathway's mark of this shape."""
    names, marks = trace(figure, "Pathways"), trace(figure, "Marks")
    pathway_at = dict(zip(zip(names["x"], names["y"], strict=True), names["customdata"], strict=True))
    drawn = zip(marks["x"], marks["y"], marks["marker"]["symbol"], marks["marker"]["color"], strict=True)
    return {pathway_at[x, y]: colour for x, y, shape, colour in drawn if shape == symbol}


def every_round(run):
    return [run.at(number) for number in range(len(run.rounds) + 1)]


@pytest.mark.parametrize("chart", CHARTS)
def test_charts_are_valid_figures_and_hold_no_markup(chart):
    for run in (planted_run(0), planted_run().at(0), planted_run()):
        figure = chart(run, dark=True)
        go.Figure(figure)
        assert "<img" not in json.dumps(figure, allow_nan=False)


def test_graph_turns_the_planted_pathways_from_undecided_to_enriched():
    run = planted_run()
    assert marked(graph_chart(run.at(0)), "circle") == dict.fromkeys(PLANTED, STATUS_COLOURS["open"])
    assert marked(graph_chart(run), "circle") == dict.fromkeys(PLANTED, STATUS_COLOURS["enriched"])
    assert any("&lt;img" in text for text in trace(graph_chart(run), "Pathways")["text"])


def test_a_crowded_run_always_shows_its_arm_and_its_dominating_set():
    for run in every_round(planted_run(30))[1::7]:
        graph, last = graph_chart(run), run.rounds[-1]
        assert list(marked(graph, "circle-open")) == [last.arm]
        squares = marked(graph, "square-open")
        beyond = trace(graph, "Sideline")["text"][0].strip()
        seated = {run.study.family.ids[pathway] for pathway in seating(run)}
        assert seated.intersection(last.advice.dominating) <= squares.keys() <= set(last.advice.dominating)
        assert int(beyond.split()[0] if beyond else 0) == len(set(last.advice.dominating) - seated)
        rows = intervals_chart(run)["data"][0]["customdata"]
        assert last.arm in rows
        assert len(rows) == ROWS


def test_no_pathway_moves_while_it_is_shown():
    seatings = [seating(run) for run in every_round(planted_run(30))]
    assert seatings[0].keys() != seatings[-1].keys()
    for before, after in pairwise(seatings):
        assert sorted(after.values()) == sorted(SEATS)
        assert all(after[pathway] == before[pathway] for pathway in before.keys() & after.keys())


def test_a_link_is_learned_when_two_pathways_are_named_together():
    run = first(played(planted_loop(Scripted("SET_0", "SET_1")), 5), "tilted")
    assert links_between(run.at(len(run.rounds) - 1), [0, 1, 2]) == []
    (link,) = links_between(run, [0, 1, 2])
    assert {link.source, link.target} == {0, 1}
    assert link.just_seen
    assert link.before < 0.05 < link.chance
    curve, seats = trace(graph_chart(run), "Links just seen"), seating(run)
    assert {(curve["x"][end], curve["y"][end]) for end in (0, 2)} == {seats[0], seats[1]}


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


def test_weights_follow_the_record_and_sum_to_one():
    run = planted_run(30)
    figure = weights_chart(run.at(10), span=len(run.rounds))
    graph, noise = (trace(figure, name)["y"] for name in ("Graph expert", "Noise expert"))
    assert noise == [0.5, *(each.noise_weight for each in run.rounds[:10])]
    assert graph == pytest.approx([1 - weight for weight in noise])
    assert figure["layout"]["xaxis"]["autorangeoptions"]["maxallowed"] >= len(run.rounds)


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.00023, "0.023%"), (0.05, "5%"), (0.0996, "10%"), (1, "100%")]
)
def test_a_small_chance_does_not_read_as_zero(share, text):
    assert percent(share) == text
