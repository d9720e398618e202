import io

import openpyxl
import pandas as pd
import pytest

from arise_core import analyze
from arise_core.exports.tables import results_tsv, tsv
from arise_core.exports.workbook import results_xlsx
from tests.plot import small_runs
from tests.plot.small_runs import FORMULA, IDS, UP

CONTRACT = (
    *("pathway", "name", "status", "reason", "direction", "overlap", "n_up", "n_down", "set_size"),
    *("fold_enrichment", "p_list", "q_list", "q_library", "p_answers", "ci_low", "ci_high", "base_rate"),
    "genes",
)


def read(run):
    table = io.BytesIO(results_tsv(run))
    exact = dict.fromkeys(["p_list", "q_list", "fold_enrichment"], float)
    return pd.read_csv(table, sep="\t", keep_default_na=False, converters=exact)


@pytest.mark.parametrize("make", small_runs.EVERY_KIND)
def test_the_tsv_is_a_plain_table_of_every_pathway_at_full_precision(make):
    run, table = make(), read(make())
    assert tuple(table.columns[: len(CONTRACT)]) == CONTRACT
    assert set(run.results) <= set(table)
    for column in ("pathway", "status", "p_list", "q_list", "fold_enrichment"):
        assert table[column].tolist() == run.results[column].tolist()
    lines = results_tsv(run).decode().splitlines()
    assert [line.count("\t") for line in lines] == [len(table.columns) - 1] * (len(table) + 1)


def test_up_and_down_genes_stand_apart_with_the_users_ids():
    table = read(small_runs.planted()).set_index("pathway")
    assert table.loc["NEAR", ["genes", "genes_up", "genes_down", "input_ids_down"]].tolist() == [
        "G100;G101;G102;G103",
        "G100;G102",
        "G101;G103",
        "id101;id103",
    ]
    assert table.loc["UP", "input_ids"] == "'" + ";".join(IDS[0:50:2])
    assert table.loc["UP", "direction_in_words"] == "higher in treated"
    assert table.loc["PART", "covered_by"] == "UP"


def test_the_oracles_genes_are_named():
    table = read(small_runs.extended()).set_index("pathway")
    assert table.loc["UP", "genes_from_oracle"].split(";") == UP[12:]


def test_every_row_carries_the_runs_cautions():
    table = read(small_runs.published())
    assert table["exploratory"].all()
    assert table["oracle"].str.contains("not a language model").all()
    assert table["warnings"].str.contains("Do not report its calls").all()
    assert not read(small_runs.unstarted())["finished"].any()
    assert set(read(small_runs.planted())["warnings"]) == {""}


def test_text_is_no_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"text": ["=A1", "+1", "-1", "@x", "\t=A1", "a-b"], "number": -2.5})
    cells = [line.split("\t") for line in tsv(table).decode().splitlines()[1:]]
    assert [text for text, _ in cells] == ["'=A1", "'+1", "'-1", "'@x", "' =A1", "a-b"]
    assert {number for _, number in cells} == {"-2.5"}


@pytest.mark.parametrize("make", [small_runs.hostile, small_runs.nothing, small_runs.awkward])
def test_the_workbook_equals_the_results_and_holds_no_formula(make):
    data = io.BytesIO(results_xlsx(make()))
    book = openpyxl.load_workbook(data)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    sheet = pd.read_excel(data, "Pathways", engine="calamine")
    assert list(sheet) == list(read(make()))
    assert sheet["q_list"].tolist() == pytest.approx(make().results["q_list"].tolist(), rel=1e-14, abs=0)


@pytest.mark.parametrize("engine", ["calamine", "openpyxl"])
def test_an_id_that_looks_like_an_escape_comes_back_whole(engine):
    ids = ["A_x0041_B", "_x000D__x005F_"]
    run = small_runs.on_sets(dict(zip(ids, (UP, small_runs.DOWN), strict=True)))
    assert set(pd.read_excel(io.BytesIO(results_xlsx(run)), engine=engine)["pathway"]) == set(ids)


def test_the_workbook_names_the_unexplained_genes():
    run = analyze(["ALB", "INS", "OPN1SW"])
    sheet = pd.read_excel(io.BytesIO(results_xlsx(run)), "Unexplained genes", engine="calamine")
    assert sheet.set_index("gene").loc["ALB", "name"] == "albumin"


def test_the_workbook_has_the_genes_and_the_settings():
    sheets = pd.read_excel(io.BytesIO(results_xlsx(small_runs.planted())), None, engine="calamine")
    assert FORMULA in sheets["Pathways"]["name"].tolist()
    assert sheets["Genes"].loc[1, ["gene", "input_id", "direction"]].tolist() == ["<b>G1</b>", "@id1", "down"]
    assert sheets["Genes"].loc[1, "log2fc"] == pytest.approx(-4 / 1.025)
    assert (len(sheets["Genes"]), len(sheets["Background"])) == (120, 2000)
    assert sheets["Genes by pathway"]["pathway"].value_counts().to_dict() == {
        "UP": 25,
        "DOWN": 20,
        "PART": 10,
    }
    assert set(sheets["Calls"]["pathway"]) == {"UP", "DOWN"}
    assert sheets["Unexplained genes"]["input_id"].tolist()[:2] == ["id41", "id43"]
    assert sheets["Settings"].set_index("setting").loc["alpha", "value"] == 0.05
    assert set(sheets["Columns"]["column"]) == set(sheets["Pathways"])
