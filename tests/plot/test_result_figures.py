import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from arise_core.plot import evidence, pathway_genes
from arise_core.plot.call_network import call_network, links, places
from arise_core.plot.classical import classical_plot
from arise_core.plot.dot_plot import dot_plot
from arise_core.plot.gene_map import gene_map, leading_genes
from arise_core.text.findings import calls
from tests.plot import small_runs
from tests.plot.small_runs import GENES


def hundred_calls():
    rng, first = np.random.default_rng(0), calls(small_runs.planted()).iloc[[0] * 100]
    return first.reset_index(drop=True).assign(
        pathway=[f"P{n}" for n in range(100)],
        name="Positive regulation of " * 20,
        q_list=[0.0, 1e-300, *np.logspace(-200, -2, 98)],
        genes=[[GENES[n] for n in sorted(rng.choice(120, 20, replace=False))] for _ in range(100)],
    )


def test_dots_stand_at_the_fold_enrichment_counted_by_hand():
    run = small_runs.planted()
    dots = {t.customdata[0]: t.x[0] for t in dot_plot(run, calls(run)).data if t.customdata}
    assert dots == pytest.approx({"UP": 25 / (30 * 60 / 2000), "DOWN": 20 / (35 * 60 / 2000)})


@pytest.mark.parametrize("draw", [dot_plot, call_network, gene_map])
def test_a_hundred_long_names_with_tiny_q_values_keep_their_room(draw):
    figure = draw(small_runs.planted(), hundred_calls())
    labels = figure.layout.yaxis.ticktext or [text for trace in figure.data for text in trace.text or ()]
    assert len(labels) == 100
    assert max(len(line) for text in labels for line in text.split("<br>")) < 60
    assert figure.layout.height > 1500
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
    signs = [[cell and np.sign(cell) for cell in row] for row in gene_map(run, rows, most_genes=4).data[1].z]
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
    bars = pathway_genes.fold_changes(run, run.explain("UP").genes).data
    assert {bar.marker.pattern.shape: len(bar.x) for bar in bars} == {"": 12, "/": 13}


def test_markup_never_reaches_plotly_unescaped():
    run = small_runs.hostile()
    down = run.explain("DOWN")
    figures = [draw(run, calls(run)) for draw in (dot_plot, call_network, gene_map)]
    figures += [classical_plot(run), evidence.robustness(run, down)]
    figures += [draw(run, down.genes) for draw in (pathway_genes.fold_changes, pathway_genes.ranking)]
    for figure in figures:
        text = str(figure.to_plotly_json())
        assert "&lt;" in text
        assert not any(tag in text for tag in ("<img", "<a ", "<u>", "<b><b>", "'<b>G1</b>'"))


def test_a_saved_figure_carries_its_cautions():
    run = small_runs.published()
    stamp = dot_plot(run, run.results).layout.title.text
    assert all(word in stamp for word in ("Exploratory", "as published", "Simulated"))
    assert dot_plot(small_runs.planted(), run.results).layout.title.text is None
