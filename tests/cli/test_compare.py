from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from arise_core import load_comparison
from arise_core.cli import main
from arise_core.genesets.library import load_library
from tests.comparing.markers import marker_table
from tests.planted_list import PLANTED, planted_genes
from tests.stand_in_server import KEY, MODEL, StandInServer

# Too little for two runs.
BUDGET = 10_000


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


def test_a_model_has_one_estimate_and_one_budget_which_a_resume_raises(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with StandInServer.knowing(load_library("hallmark"), key=KEY) as server:
        model = ["--oracle", "openai", "--model", MODEL, "--base-url", server.base_url("openai")]
        paused = arise("a.txt", "b.txt", *model, "--token-budget", str(BUDGET))
        assert paused.exit_code == 1 and paused.output.count("Expect about") == 1
        assert "budget" in paused.output and not Path("out/results.tsv").exists()
        halfway = load_comparison("out/comparison.in-progress.zip")
        assert not halfway.finished and halfway.usage.tokens <= BUDGET
        assert arise("--resume", *model).exit_code == 1
        assert arise("--resume", *model, "--token-budget", "500000").exit_code == 0
    assert called("a") >= set(PLANTED) <= called("b")
    assert not Path("out/comparison.in-progress.zip").exists()
