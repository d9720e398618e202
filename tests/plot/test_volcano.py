from dataclasses import replace

import numpy as np
import pytest

from arise_core.inputs import read_genes
from arise_core.plot.volcano_plot import has_volcano, volcano
from tests.dashboard.tables import planted_genes, planted_table


def changed(**columns):
    return replace(planted_genes(), table=planted_genes().table.assign(**columns))


def test_the_chosen_genes_are_coloured_by_side_and_counted():
    rest, down, up = volcano(replace(planted_genes(), conditions=("hypoxia", "air")), dark=False).data
    assert (up.name, down.name) == ("Higher in hypoxia (60)", "Lower in hypoxia (20)")
    assert (up.x[0], up.y[0], up.text[0]) == (2.5, pytest.approx(30), planted_table()["gene"][0])
    assert max(rest.y) < 2


def test_zero_p_and_infinite_changes_stay_on_the_chart_and_markup_stays_text():
    genes = changed()
    genes.table.loc[0, ["gene", "p", "log2fc"]] = ["<b>X</b>", 0.0, np.inf]
    figure = volcano(genes, dark=True)
    up = figure.data[-1]
    assert max(up.x[1:]) < up.x[0] < 3 and max(up.y[1:]) < up.y[0] < 35
    assert up.text[0] == "&lt;b&gt;X&lt;/b&gt; (off the scale)"
    assert not any("<" in note.text for note in figure.layout.annotations)


def test_a_ranking_is_drawn_by_rank_and_a_plain_list_not_at_all():
    layout = volcano(changed(p=np.nan, padj=np.nan), dark=False).layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("Rank", "log₂ fold change")
    assert not has_volcano(read_genes(["TP53", "MDM2", "CDKN1A"]))


def test_names_stand_apart_however_close_their_genes_are():
    figure = volcano(changed(p=1e-30, padj=1e-20))
    for edge in ("left", "right"):
        levels = sorted(note.ay for note in figure.layout.annotations if note.xanchor == edge)
        assert len(levels) == 6
        assert min(np.diff(levels)) > 0.07
