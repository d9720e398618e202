import gzip
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arise_core import AriseError, analyze, load_run, save_run
from arise_core.api import resume, with_more_rounds
from arise_core.oracles.simulated import Simulation
from arise_core.storage.runs import dump_run, parse_run
from tests import worlds

KNOWING = Simulation(knowledge={"S0": tuple(worlds.GENES[:60])}, favourites=("S9",), misses=0.2)
RUN = analyze(worlds.planted(), worlds.library(S0=range(20, 60)), KNOWING, batch_size=4)
SAVED = dump_run(RUN)


def test_a_run_comes_back_whole(tmp_path):
    genes = worlds.planted(conditions=("treated", "control"), notes=("a note",))
    odd = np.resize([np.inf, -np.inf, np.nan, 0.1], 4000)
    genes = replace(genes, table=genes.table.assign(log2fc=odd, expression=np.arange(4000.0) % 7))
    run = analyze(genes, worlds.library())
    save_run(run, tmp_path / "run.json")
    loaded = load_run(tmp_path / "run.json")
    pd.testing.assert_frame_equal(loaded.results, run.results)
    pd.testing.assert_frame_equal(loaded.study.genes.table, genes.table)
    assert loaded.study.genes.conditions == ("treated", "control")
    assert dump_run(loaded) == dump_run(run)


def test_the_saved_verdicts_outrank_a_later_way_of_ordering(monkeypatch):
    order = RUN.results["pathway"].tolist()
    monkeypatch.setattr(
        "arise_core.results.verdicts.best_first", lambda tally, scores: np.arange(len(scores))[::-1]
    )
    loaded = parse_run(SAVED, "run.json")
    assert loaded.results["pathway"].tolist() == order
    assert replace(loaded, saved_verdicts=None).results["pathway"].tolist() != order


@pytest.mark.parametrize("setting", [{"graph_rate": np.inf}, {"atom_weights": (1, 1, np.nan, 1)}])
def test_a_setting_that_could_not_be_saved_is_refused(setting):
    with pytest.raises(AriseError, match="finite"):
        analyze(worlds.planted(), worlds.library(), **setting)


def test_a_run_resumes_from_any_round_to_the_same_end():
    loaded = parse_run(gzip.compress(SAVED), "run.json.gz")
    for rounds in (0, 1, 4, 6, 11, len(RUN.rounds) - 1, len(RUN.rounds)):
        assert resume(loaded.at(rounds)).finish().rounds == RUN.rounds


def test_a_run_that_ended_at_its_budget_goes_on_as_if_it_had_had_more():
    def run(rounds):
        return analyze(worlds.planted(), worlds.library(), "simulated", rounds=rounds)

    assert run(5).stop_reason == "budget"
    assert resume(with_more_rounds(run(5), 295)).finish().rounds == run(300).rounds


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "damaged"),
        (SAVED[: len(SAVED) // 2], "cut short"),
        (gzip.compress(SAVED)[:900], "cut short"),
        (b"[1, 2]", "not a saved ARISE run"),
        (SAVED.replace(b'"format_version":2', b'"format_version":3'), "newer ARISE"),
        (SAVED.replace(b'"arm":"S1"', b'"arm":"S99"'), "does not fit"),
        (SAVED.replace(b'"url":""', b'"url":"javascript:alert(1)"'), "url"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(data, message):
    with pytest.raises(AriseError, match=message):
        parse_run(data, "run.json")


@settings(max_examples=30)
@given(st.randoms(use_true_random=False), st.sampled_from([None, -1, 10**7, "text", [], {}, 0.5]))
def test_any_one_changed_value_gives_a_message_or_a_run_that_can_be_read(random, value):
    document = json.loads(SAVED)
    parent, key = document, random.choice([*document, "rounds", "rounds", "pathways"])
    while isinstance(parent[key], dict | list) and parent[key] and random.random() < 0.9:
        parent = parent[key]
        key = random.choice(list(parent)) if isinstance(parent, dict) else random.randrange(len(parent))
    parent[key] = value
    try:
        run = parse_run(json.dumps(document).encode(), "run.json")
    except AriseError as error:
        assert "run.json" in str(error)
    else:
        assert run.explain("S1").row["name"] in set(run.results["name"])
