import json
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from arise_core import plot
from arise_core.plot.call_network import links, places
from arise_core.plot.gene_map_plot import leading_genes
from arise_core.text.findings import calls
from tests.plot import small_runs
from tests.plot.small_runs import DOWN, GENES, UP

ONE_PATHWAY = ["running_sum", "fold_changes", "shared_genes", "list_null", "answer_null", "p_history"]
ONE_PATHWAY += ["interval_history", "robustness"]


def marked(figure):
    """The genes that each row marks."""
    rows = defaultdict(set)
    for trace in figure.data:
        rows[trace.name] |= set(trace.hovertext or ())
    return {name: genes for name, genes in rows.items() if genes}


def test_the_picture_puts_every_gene_of_the_list_in_its_call_or_in_what_is_left():
    # G51 is a down gene in an up call.
    run = small_runs.on_sets({"A": [*UP[1:], "G51"], "B": DOWN[1:], "C": GENES[500:520]})
    for narrow in (False, True):
        assert marked(plot.explanation(run, narrow=narrow)) == {
            "A": set(UP[1:]),
            "B": set(DOWN[1:]),
            "In calls of the other direction": {"G51"},
            "Unexplained": {"=1+1", "&lt;b&gt;G1&lt;/b&gt;", *GENES[2:120]} - {*UP[1:], *DOWN[1:], "G51"},
        }
    named = [note for note in plot.explanation(run).layout.annotations if note.textangle]
    assert [note.text for note in named[1:4]] == ["<i>G2</i>", "<i>G4</i>", "<i>G6</i>"]


def test_a_covered_pathway_shows_which_call_takes_its_genes():
    run = small_runs.on_sets({"All": UP[1:], "Part": [*UP[5:15], "G100"]})
    assert marked(plot.shared_genes(run, "Part")) == {"All": set(UP[5:15]), "Left to it": {"G100"}}


def test_the_running_sum_peaks_at_the_score_and_has_the_sign_of_the_side():
    run = small_runs.planted()
    for pathway, sign in (("UP", 1), ("DOWN", -1)):
        curve = plot.running_sum(run, pathway).data[0]
        assert max(curve.y, key=abs) == pytest.approx(run.explain(pathway).row["enrichment_score"])
        assert sign * max(curve.y, key=abs) > 0.8
        assert (curve.y[0], curve.y[-1]) == pytest.approx((0, 0))


@pytest.mark.parametrize("name", ONE_PATHWAY)
def test_a_saved_figure_names_its_pathway(name):
    assert "HYPERLINK" in getattr(plot, name)(small_runs.planted(), "DOWN").layout.title.text


def test_dots_stand_at_the_fold_enrichment_counted_by_hand():
    dots = {t.customdata[0]: t.x[0] for t in plot.dot(small_runs.planted()).data if t.customdata}
    assert dots == pytest.approx({"UP": 25 / (30 * 60 / 2000), "DOWN": 20 / (35 * 60 / 2000)})


@pytest.mark.parametrize("draw", [plot.dot, plot.network, plot.gene_map])
def test_long_names_keep_their_room_and_their_start_on_a_phone(draw):
    sets = {f"Negative regulation of {'long ' * 30}{n}": GENES[n : n + 20] for n in range(30)}
    figure = draw(small_runs.on_sets(sets, rounds=1), list(sets), narrow=True)
    labels = figure.layout.yaxis.ticktext or [text for trace in figure.data for text in trace.text or ()]
    assert [text.startswith("Negative regulation") for text in labels] == [True] * 30
    assert max(len(line) for text in labels for line in text.split("<br>")) <= 22
    assert figure.layout.height > 1400
    json.dumps(figure.to_plotly_json(), allow_nan=False)


def test_no_two_nodes_share_a_place_and_linked_ones_are_neighbours():
    rows = pd.DataFrame({"genes": [[f"{n % 20}a", f"{n % 20}b"] for n in range(40)]})
    joined = links(rows)
    assert {(link.first, link.second) for link in joined} == {(n, n + 20) for n in range(20)}
    at = places(40, joined)
    assert len({tuple(place) for place in at}) == 40
    assert max(np.linalg.norm(at[link.first] - at[link.second]) for link in joined) <= 2


def test_the_map_fills_exactly_the_members_and_gives_each_pathway_a_turn():
    run = small_runs.planted()
    rows = calls(run).sort_values("pathway", ascending=False)
    assert leading_genes(rows, 4) == [GENES[0], GENES[2], GENES[1], GENES[3]]
    signs = [
        [cell and np.sign(cell) for cell in row]
        for row in plot.gene_map(run, ["UP", "DOWN"], most_genes=4).data[1].z
    ]
    assert signs == [[1, 1, None, None], [None, None, -1, -1]]


def test_a_plain_lists_null_is_hypergeometric():
    chances, observed, weighted = small_runs.plain().explain("NEAR").list_null
    assert (observed, weighted) == (4, False)
    assert chances == pytest.approx(hypergeom.pmf(np.arange(31), 2000, 120, 30), abs=1e-9)


@pytest.mark.parametrize(("make", "tests"), [(small_runs.planted, 3), (small_runs.extended, 6)])
def test_the_drawn_tail_is_the_reported_p_value(make, tests):
    chances, observed, _ = make().explain("UP").list_null
    reported = make().explain("UP").row["p_list"]
    assert tests * chances[observed:].sum() == pytest.approx(reported, rel=1e-6, abs=0)


def test_the_oracles_genes_are_hatched():
    run = small_runs.extended()
    bars = plot.fold_changes(run, "UP").data
    assert {bar.marker.pattern.shape: len(bar.x) for bar in bars} == {"": 12, "/": 13}


def test_markup_never_reaches_plotly_unescaped():
    run = small_runs.hostile()
    figures = [
        draw(run) for draw in (plot.explanation, plot.dot, plot.network, plot.gene_map, plot.classical)
    ]
    figures += [getattr(plot, name)(run, "UP") for name in ONE_PATHWAY]
    figures += [draw(run, "DOWN") for draw in (plot.robustness, plot.fold_changes, plot.running_sum)]
    for figure in figures:
        text = str(figure.to_plotly_json())
        assert "&lt;" in text
        assert not any(tag in text for tag in ("<img", "<a ", "<u>", "<b><b>", "'<b>G1</b>'"))


def test_a_saved_figure_carries_its_cautions():
    run = small_runs.published()
    stamp = plot.dot(run).layout.title.text.replace("<br>", " ")
    assert all(word in stamp for word in ("Exploratory", "as published", "Simulated"))
    assert plot.dot(small_runs.planted()).layout.title.text is None
