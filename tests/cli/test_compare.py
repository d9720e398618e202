from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from arise_core import load_comparison
from arise_core.cli import main
from tests.comparing.markers import marker_table
from tests.planted_list import planted_genes

# Enough for one of the two runs.
BUDGET = 16_000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("markers.csv").write_bytes(marker_table())
    Path("a.txt").write_text("\n".join(planted_genes()))
    Path("b.txt").write_text("\n".join(planted_genes()[::-1][5:]))


def arise(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments, "--out", "out"], catch_exceptions=False)


def called(contrast):
    results = pd.read_csv("out/results.tsv", sep="\t")
    return set(results.loc[(results["contrast"] == contrast) & (results["status"] == "enriched"), "pathway"])


def test_clusters_are_named_by_their_up_markers_renamed_and_reordered():
    done = arise("markers.csv", "--library", "celltypes", "--only", "2", "--only", "0=liver")
    assert done.exit_code == 0, done.output
    names = pd.read_csv("out/cell_types.tsv", sep="\t")
    assert names[["cluster", "cell_type"]].to_numpy().tolist() == [["2", "unclear"], ["liver", "Hepatocyte"]]
    assert load_comparison("out/comparison.zip").runs["liver"].study.genes.down == []
    assert "Hepatocyte" in Path("out/report.html").read_text() and "Too few genes" in done.output


def test_cell_types_are_suggested_and_an_unknown_contrast_lists_the_choices():
    assert "--library celltypes" in arise("markers.csv", "--estimate").output
    refused = arise("markers.csv", "--only", "7")
    assert refused.exit_code == 1 and "one of: 0, 1, 2" in refused.output
