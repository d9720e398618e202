from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from arise_core import load_run
from arise_core.cli import main
from arise_core.exports import figures
from tests.regulators import planted


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    planted.table().to_csv("table.csv", index=False)
    planted.network().to_csv("net.csv", index=False)
    Path("sets.gmt").write_text(
        "".join(f"{name}\tna\t" + "\t".join(genes) + "\n" for name, genes in planted.SETS.items())
    )


def arise(*flags):
    return CliRunner().invoke(main, ["run", "table.csv", "--library", "sets.gmt", "--out", "out", *flags])


def test_the_command_writes_regulators_the_workbook_and_figures(monkeypatch):
    # The drawing itself is tested with the worked example.
    monkeypatch.setattr(figures, "find_spec", lambda name: True)
    monkeypatch.setattr(
        figures, "draw", lambda named: {name: f.to_json().encode() for name, f in named.items()}
    )
    result = arise("--regulators", "net.csv", "--workbook", "--figures", "svg", "--figures", "PDF")
    assert result.exit_code == 0, result.output
    assert "STAT1 (activated" in result.stdout
    assert pd.read_csv("out/regulators.tsv", sep="\t")["regulator"].tolist()[:2] == ["STAT1", "MYC"]
    assert openpyxl.load_workbook("out/results.xlsx")["Regulators"]["A2"].value == "STAT1"
    assert 'id="regulators"' in Path("out/report.html").read_text()
    assert "First" in Path("out/figures/dot.svg").read_text()
    assert "MYC<" in Path("out/figures/regulator_targets_2.pdf").read_text().replace("\\u003c", "<")
    assert "regulators.tsv is older than this run" in arise().stderr


def test_regulators_can_be_added_to_a_finished_run(zenodo):
    assert arise().exit_code == 0
    assert not zenodo.requests
    assert arise("--resume", "--regulators", "collectri").exit_code == 0
    assert load_run("out/run.json").study.regulators.network == "CollecTRI"
    assert "Müller-Dott" in Path("out/report.html").read_text()


def test_a_missing_extra_or_a_wrong_network_stops_the_command_before_the_run(monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    for flags, message in [
        (["--figures", "png"], "[figures]"),
        (["--regulators", "table.csv"], "source, target"),
    ]:
        result = arise(*flags)
        assert result.exit_code == 1
        assert message in result.stderr
        assert not Path("out/results.tsv").exists()
