"""Files as each format wrote them, beside the results that they showed. Never write them again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from arise_core import analyze, load_run, save_run
from arise_core.api import resume
from arise_core.genesets.priors import load_priors
from arise_core.storage.store import RunStore
from tests import worlds

FILES = Path(__file__).with_name("format_1")
RUN_ID = "0123456789abcdef"
# Sentences may be reworded.
WORDING = ["reason", "versus_classical", "note"]
LISTS = ["genes", "genes_added", "alternatives"]


def texts(column):
    return ["" if pd.isna(value) else value for value in column]


def assert_shows(run, name, folder=FILES):
    expected = pd.read_csv(folder / f"{name}.tsv", sep="\t").drop(columns=WORDING, errors="ignore")
    shown = run.results.assign(**{name: run.results[name].map(" ".join) for name in LISTS})[expected.columns]
    for column in expected:
        if pd.api.types.is_numeric_dtype(shown[column]):
            assert shown[column].tolist() == pytest.approx(
                expected[column].tolist(), abs=0, rel=1e-6, nan_ok=True
            )
        else:
            assert texts(shown[column]) == texts(expected[column])


def test_an_offline_run_keeps_its_results_and_its_inputs():
    run = load_run(FILES / "offline.json.gz")
    assert_shows(run, "offline")
    assert (len(run.rounds), run.finished) == (16, True)
    assert (run.study.genes.conditions, run.study.genes.notes) == (("treated", "control"), ("A note",))
    assert run.study.priors.title == "Three tables"


@pytest.mark.parametrize("name", ["offline", "model"])
def test_a_run_replays_the_same_also_after_it_is_saved_again(name, tmp_path):
    run = load_run(FILES / f"{name}.json.gz")
    save_run(run, tmp_path / "run.json")
    again = load_run(tmp_path / "run.json")
    assert_shows(again, name)
    assert again.rounds == run.rounds
    replay = pd.read_csv(FILES / "replay.tsv", sep="\t", keep_default_na=False).query("run == @name")
    for expected in replay.iloc[::3].itertuples():
        shown = again.at(expected.round).results
        statuses = (shown["pathway"] + ":" + shown["status"])[shown["status"] != "not_enriched"]
        assert (" ".join(statuses), shown["times_named"].sum()) == (expected.statuses, expected.times_named)
        assert shown["ci_low"].sum() == pytest.approx(expected.ci_low, abs=1e-8)


def test_a_run_with_a_model_keeps_its_results_and_its_cost():
    run = load_run(FILES / "model.json.gz")
    assert_shows(run, "model")
    assert (len(run.rounds), run.usage.tokens) == (37, 16098)
    assert any(played.failed for played in run.rounds)


def test_a_dashboard_run_is_listed_opens_and_goes_on(tmp_path):
    shutil.copytree(FILES / RUN_ID, tmp_path / RUN_ID)
    store = RunStore(tmp_path)
    assert [(summary.id, summary.rounds) for summary in store.summaries()] == [(RUN_ID, 6)]
    run, log = store.open(RUN_ID)
    assert_shows(run, "unfinished")
    finished = resume(run).finish()
    log.save(finished)
    assert store.open(RUN_ID)[0].results.equals(finished.results)
    assert finished.rounds[:6] == run.rounds
    assert {"S1", "S2"} <= worlds.with_status(finished)


def test_priors_keep_their_counts_and_serve_a_run():
    priors = load_priors(FILES / "priors.json")
    assert (priors.tables, priors.occurrences) == (["A", "B", "C"], {"S0": [0, 1], "S1": [0]})
    assert priors.gene_counts == {"S0": {"G0": 9, "G2500": 3}, "S1": {"G0": 5, "G2500": 3}}
    run = analyze(worlds.planted(), worlds.library(), priors=FILES / "priors.json")
    assert run.study.priors.title == "Three tables"


def test_a_format_2_run_keeps_its_verdicts_themes_regulators_and_bill():
    folder = FILES.with_name("format_2")
    run = load_run(folder / "run.json.gz")
    assert_shows(run, "run", folder)
    assert run.study.themes.ids == ("A theme", "A failed theme")
    assert {call.name for call in run.study.regulators.calls} == {"STAT1", "MYC"}
    assert (run.usage.tokens, run.usage.unconfirmed_tokens) == (950, 20)
