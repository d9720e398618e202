"""Regulators in figures, words and files."""

import io
import re
from functools import cache

import pandas as pd
import pytest

from arise_core import analyze, compare, load_run, plot, read_genes, regulators, save_run
from arise_core.exports.regulators import regulator_sheets, regulators_html, regulators_tsv
from arise_core.plot.regulator_grid import linked_regulator
from arise_core.text import regulators as words
from tests.regulators import planted


@cache
def both():
    lists = {"forward": planted.genes(), "only MYC": read_genes(planted.table(1, stat1=0, myc=4))}
    return compare(lists, planted.SETS, regulators=planted.network())


def test_the_function_gives_the_table_that_a_run_keeps_and_saves(tmp_path):
    save_run(planted.run(), tmp_path / "run.json")
    reopened = load_run(tmp_path / "run.json")
    table = regulators(planted.table(), network=planted.network())
    pd.testing.assert_frame_equal(reopened.study.regulators.table, table)
    assert plot.regulator_targets(reopened).to_json() == plot.regulator_targets(planted.run()).to_json()


def test_nothing_is_fetched_unasked(zenodo):
    analyze(planted.genes(), planted.SETS)
    regulators(planted.genes(), network=planted.network())
    assert not zenodo.requests
    assert regulators(planted.genes(), network="collectri")["regulator"].iloc[0] == "STAT1"
    assert zenodo.requests


def test_twins_are_drawn_under_their_call():
    bars = plot.regulators(planted.run()).data[0]
    assert list(bars.customdata) == ["STAT1", "TWIN", "MYC"]
    assert [score > 0 for score in bars.x] == [True, True, False]


@pytest.mark.parametrize(("name", "way"), [("STAT1", 1), ("MYC", -1)])
def test_each_target_is_drawn_at_its_change_in_the_row_of_its_sign(name, way):
    figure, changes = plot.regulator_targets(planted.run(), name), planted.table().set_index("gene")
    weights = planted.network().query(f"source == {name!r}").set_index("target")["weight"]
    dots = {
        re.match("<b>(.+?)<", note)[1]: (x, y, trace.name)
        for trace in figure.data
        for x, y, note in zip(trace.x, trace.y, trace.hovertext, strict=True)
    }
    assert set(dots) == {*weights.index, name}
    for gene, (x, y, legend) in dots.items():
        assert x == pytest.approx(changes.loc[gene, "log2FoldChange"])
        if gene != name:
            assert round(y) == (weights[gene] < 0)
            agrees = gene in planted.genes().genes and x * weights[gene] * way > 0
            assert legend.startswith("As ") == agrees


def test_a_plain_list_is_told_so_and_drawn_as_shares(caplog):
    genes = read_genes(planted.genes().genes, background=planted.GENES)
    regulators(genes, network=planted.network())
    assert "unsigned" in caplog.text
    run = analyze(genes, planted.SETS, regulators=planted.network())
    shares = plot.regulator_targets(run, "MYC").data[0].x
    listed = set(genes.genes)
    assert shares == (len(listed & set(planted.GENES[100:160])) / 60, len(listed) / len(planted.GENES))
    assert "unsigned" in regulators_html(run)
    assert "activated" not in words.headline(run.study.regulators)


def test_with_no_call_the_nearest_miss_is_not_called_activated():
    idle = planted.network()[lambda edges: edges["source"].str.startswith("IDLE")]
    found = analyze(planted.genes(), planted.SETS, regulators=idle).study.regulators
    assert "none is significant" in words.headline(found)
    assert ": not significant" in words.title(found, found.tested[0])


def test_the_heat_map_has_each_called_regulator_in_each_contrast():
    figure = plot.regulator_heatmap(both())
    scores = pd.DataFrame(figure.data[0].z, figure.layout.yaxis.ticktext, figure.layout.xaxis.ticktext)
    assert (scores / 3).astype(int).clip(-1, 1).to_dict("index") == {
        "STAT1": {"forward": 1, "only MYC": 0},
        "MYC": {"forward": -1, "only MYC": 1},
    }
    assert set(zip(figure.data[1].x, figure.data[1].y, strict=True)) == {(0, 0), (0, 1), (1, 1)}
    assert linked_regulator(both(), figure.data[0].customdata[1][1]) == ("only MYC", "MYC")


def test_the_files_hold_every_score_and_each_calls_targets():
    table = pd.read_csv(io.BytesIO(regulators_tsv(both())), sep="\t")
    calls = table.query("status == 'enriched'")[["contrast", "regulator", "activity"]]
    assert calls.to_numpy().tolist() == [
        ["forward", "STAT1", "activated"],
        ["forward", "MYC", "inhibited"],
        ["only MYC", "MYC", "activated"],
    ]
    sheets = regulator_sheets(planted.run())
    assert set(words.COLUMNS) == set(planted.run().study.regulators.table)
    assert sheets["Regulator targets"]["gene"].sort_values().tolist() == sorted(
        planted.GENES[:60] + planted.GENES[100:160]
    )
    assert "only MYC." in regulators_html(both())


def test_names_from_a_network_stay_text():
    names = {"STAT1": "</script><img src=x>", "MYC": "=1+1"}
    run = analyze(planted.genes(), planted.SETS, regulators=planted.network().replace({"source": names}))
    assert "<img" not in regulators_html(run)
    assert "<img" not in str(plot.regulator_targets(run).layout)
    assert b"\n'=1+1\t" in regulators_tsv(run)
