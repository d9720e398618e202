from io import BytesIO
from threading import Event

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from arise_core import analyze, plot
from arise_core.comparing import compare, start_comparison
from arise_core.errors import InputError, Stopped
from arise_core.exports.comparison_files import comparison_html, comparison_xlsx
from arise_core.genesets.library import load_library
from arise_core.plot.comparison_plots import linked_cell
from tests.comparing.study import EARLY, FLIPPED, SHARED, compared, lists
from tests.worlds import gene_list, library, random_genes


def test_each_contrast_is_an_ordinary_run_and_a_short_one_stops_no_other():
    both = compared()
    assert list(both.runs) == ["early", "late"] and "3 genes" in both.left_out["tiny"]
    alone = analyze(lists()["late"], library()).results
    stacked = both.results.query("contrast == 'late'").drop(columns="contrast").reset_index(drop=True)
    pd.testing.assert_frame_equal(stacked, alone)


def test_planted_relations_get_their_verdicts():
    rows = compared().pathways.set_index("pathway")
    assert rows["verdict"].to_dict() == {"S0": "shared", "S1": "opposite", "S2": "specific", "S3": "specific"}
    assert rows.loc["S2", "significant_in"] == ["early"] and rows.loc["S2", "weaker_in"] == ["late"]


def test_an_opposite_row_quotes_the_q_value_of_its_reversal():
    both = compare(lists() | {"unclear": gene_list(FLIPPED[:2] + SHARED[:10])}, library())
    row, cells = both.pathways.set_index("pathway").loc["S1"], both.cells.query("pathway == 'S1'")
    assert row["verdict"] == "opposite" and row["q_difference"] <= 0.05 < cells["q_weaker"].max()


def test_passing_a_threshold_in_one_contrast_alone_is_not_specific():
    weak = {
        "a": gene_list(SHARED + EARLY[:12], noise=100),
        "b": gene_list(SHARED + EARLY[:4], noise=100, seed=1),
    }
    row = compare(weak, library()).pathways.set_index("pathway").loc["S2"]
    assert (row["significant_in"], row["verdict"]) == (["a"], "undecided")


def test_every_cell_has_its_own_evidence_called_or_not():
    both = compared()
    own = both.results.set_index(["pathway", "contrast"])
    cells = both.cells.set_index(["pathway", "contrast"])
    assert len(cells) == 8 and cells["q_list"].equals(own["q_list"].loc[cells.index])
    assert cells.loc[("S1", "early"), "score"] > 0 > cells.loc[("S1", "late"), "score"]
    assert cells.loc[("S2", "late"), "called_as"] == ""


def test_twins_that_two_contrasts_chose_are_one_row():
    sets = library(TWIN=[*range(45), *range(1900, 1915)])
    pair = {
        "a": gene_list([*range(30), *range(50, 56)], noise=50),
        "b": gene_list([*range(30), *range(1900, 1908)]),
    }
    both = compare(pair, sets)
    assert [run.calls["pathway"].tolist() for run in both.runs.values()] == [["S0"], ["TWIN"]]
    [row] = both.pathways.itertuples()
    assert (row.called_in, row.verdict, {row.pathway, *row.twins}) == (["a", "b"], "shared", {"S0", "TWIN"})


def test_rows_that_rise_together_are_neighbours():
    sets = {"a": (0, 2, 4), "b": (1, 3, 5)}
    pair = {name: gene_list([60 * s + g for s in held for g in range(20 + s)]) for name, held in sets.items()}
    assert compare(pair, library()).pathways["strongest_in"].tolist() == ["a"] * 3 + ["b"] * 3


def test_overlap_and_sign_agreement_match_a_count_of_sets():
    first, second = lists()["early"], lists()["late"]
    [pair] = compared().overlaps.itertuples()
    same = len({*first.up} & {*second.up}) + len({*first.down} & {*second.down})
    shared = len({*first.genes} & {*second.genes})
    assert (pair.shared, pair.same_sign, pair.opposite_sign) == (shared, same, shared - same)
    assert pair.expected == pytest.approx(len(first.genes) * len(second.genes) / 4000)
    assert compared().genes.loc[f"G{FLIPPED[0]}"].tolist() == ["up", "down"]


def test_contrasts_can_be_renamed_and_picked_afterwards():
    both = compared().renamed({"early": " 12  h", "late": "48"})
    assert both.pathways.set_index("pathway").loc["S2", "weaker_in"] == ["48"]
    assert list(both.only([48, "12 h"]).runs) == ["48", "12 h"]
    for names, message in [({"early": "late"}, "name of its own"), ({"noon": "x"}, "no contrast called")]:
        with pytest.raises(InputError, match=message):
            compared().renamed(names)


def test_a_stopped_comparison_goes_on_to_the_same_result():
    loop, stop = start_comparison(lists(), library()), Event()
    with pytest.raises(Stopped):
        loop.finish(lambda _: stop.set(), stop)
    assert not loop.comparison.finished and loop.comparison.runs["early"].finished
    pd.testing.assert_frame_equal(loop.finish().results, compared().results)


@pytest.mark.parametrize(
    ("contrasts", "message"),
    [
        ({}, "nothing to compare"),
        ({str(n): None for n in range(201)}, "at most 200"),
        ({1: None, "1": None}, "name of its own"),
        ({"a": gene_list(range(3))}, "No contrast can be analysed. a: Too few genes"),
        ([gene_list(range(30))], "Give each gene list a name"),
        ({"a": "absent.csv"}, "a: There is no file"),
    ],
)
def test_what_cannot_be_compared_is_refused(contrasts, message):
    with pytest.raises(InputError, match=message):
        compare(contrasts, library())


def test_an_empty_list_stops_no_other_and_own_sets_let_other_ids_through(caplog):
    ids = [f"AT1G{number:05}" for number in range(10, 6010, 10)]
    sets = {f"set {number}": ids[30 * number :][:30] for number in range(20)}
    both = compare({"root": ids[:25], "leaf": []}, sets)
    assert both.runs["root"].calls["pathway"].tolist() == ["set 0"]
    assert list(both.left_out) == ["leaf"] and "leaf was not analysed" in caplog.text


def test_clusters_are_named_by_textbook_markers_or_left_unclear():
    markers = {
        "0": "PPBP PF4 GNG11 NRGN TUBB1 CLU GP9 ITGA2B SPARC RGS18 CAVIN2 TREML1",
        "1": "ALB APOA1 APOA2 TTR APOC3 FGB FGA CYP2E1 SERPINA1 AHSG ORM1 HP",
        "2": "GFAP AQP4 SLC1A2 SLC1A3 ALDH1L1 GJA1 S100B SOX9 AGT ATP1A2 CLU GLUL",
        "3": "OR4F5 OR2T1 ZNF12 ZNF600 WDR5 POLR2A SF3B1 COPB1 NUP98 EIF3A PSMD1 VPS35",
        "4": "CD3D CD3E",
    }
    found = compare({name: genes.split() for name, genes in markers.items()}, "celltypes").cell_types
    assert found["cell_type"].tolist()[1:] == ["Hepatocyte", "Astrocyte", "unclear", "unclear"]
    assert set(found.loc[0, ["cell_type", "runner_up"]]) == {"Platelet", "Megakaryocyte"}
    assert "ALB" in found.loc[1, "markers"]
    assert found.loc[1, "url"] == "http://purl.obolibrary.org/obo/CL_0000182"


def test_a_type_is_not_beaten_by_a_neighbour_that_shares_its_markers():
    markers = {
        "NK cell": "GNLY NKG7 GZMB PRF1 FGFBP2 KLRD1 SPON2 KLRF1 CST7 GZMA CTSW FCGR3A CLIC3 CD247 XCL2",
        "Microglia": "C1QA C1QB CX3CR1 P2RY12 HEXB CTSS CSF1R TYROBP TMEM119 TREM2 SELPLG GPR34 LAPTM5 AIF1",
        "Müller glia": "RLBP1 GLUL CLU APOE SLC1A3 CRABP1 DKK3 TF WIF1 VIM SOX9 AQP4 CA2 RGR",
        "Muscle satellite cell or myoblast": "PAX7 MYF5 CHODL DLK1 MEG3 CALCR VCAM1 CD82 FGFR4 CDH15 MYOD1",
    }
    found = compare({name: genes.split() for name, genes in markers.items()}, "celltypes").cell_types
    assert found["cell_type"].tolist() == list(markers)


def test_a_mixture_of_two_lineages_is_unclear():
    sets = {each.name: each.genes for each in load_library("celltypes").sets}
    [row] = compare(
        {"doublets": [*sets["Hepatocyte"], *sets["Platelet"]]}, "celltypes"
    ).cell_types.itertuples()
    assert row.cell_type == "unclear" and "Hepatocyte" in row.note and "Platelet" in row.note


def test_a_figures_points_lead_to_their_cells():
    both = compared()
    dots = [link for trace in plot.comparison_dot(both).data for link in trace.customdata or ()]
    tiles = np.ravel(plot.comparison_heatmap(both).data[0].customdata)
    cells = sorted(zip(both.cells["contrast"], both.cells["pathway"], strict=True))
    assert sorted(linked_cell(both, link) for link in dots) == cells
    assert sorted(linked_cell(both, link) for link in tiles if link) == cells


def test_a_figure_takes_rows_by_name_fits_a_phone_and_carries_its_cautions():
    figure = plot.comparison_dot(compared(), ["S2", "S0"], narrow=True)
    verdicts = ["Specific to early", "Shared by all"]
    assert all(verdict in row for verdict, row in zip(verdicts, figure.layout.yaxis.ticktext, strict=True))
    assert figure.layout.title.text is None
    simulated = compare({"early": lists()["early"]}, library(), "simulated", rounds=2)
    assert plot.list_overlap(simulated).layout.title.text == "Simulated oracle"
    with pytest.raises(InputError, match="No contrast calls 'S9'"):
        plot.comparison_heatmap(compared(), "S9")


def test_names_stay_text_in_the_report_and_the_workbook():
    both = compare(dict(zip(["<b>x</b></script>", "name", "=1+1"], lists().values(), strict=True)), library())
    assert "<b>x</b>" not in comparison_html(both) and "Not analysed" in comparison_html(both)
    cells = [cell for sheet in load_workbook(BytesIO(comparison_xlsx(both))) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_a_comparison_with_no_call_still_has_its_files():
    both = compare({"a": random_genes(1), "b": random_genes(2)}, library())
    assert both.pathways.empty and both.cells.empty
    assert "No pathway is called" in comparison_html(both) and comparison_xlsx(both).startswith(b"PK")


def test_a_large_comparison_lets_go_of_its_tables_and_shows_the_same(monkeypatch):
    monkeypatch.setattr("arise_core.results.comparison._MOST_ROWS_HELD", 0)
    large = compare(lists(), library())
    pd.testing.assert_frame_equal(large.cells, compared().cells)
    assert not any({"tally", "_table"} & vars(run).keys() for run in large.runs.values())
