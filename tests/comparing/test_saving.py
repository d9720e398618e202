import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from arise_core.comparing import ComparisonLoop, start_comparison
from arise_core.errors import InputError
from arise_core.storage.comparisons import dump_comparison, load_comparison, parse_comparison
from tests.comparing.study import compared, lists
from tests.regulators import planted
from tests.worlds import library

SAVED = Path(__file__).parent / "format_1.zip"


def rewritten(change):
    file = io.BytesIO()
    with zipfile.ZipFile(SAVED) as old, zipfile.ZipFile(file, "w") as new:
        entries = {name: json.loads(old.read(name)) for name in old.namelist()}
        change(entries)
        for name, content in entries.items():
            new.writestr(name, json.dumps(content))
    return file.getvalue()


def test_a_comparison_opens_as_it_was_saved():
    again = parse_comparison(dump_comparison(compared()), "saved.zip")
    assert again.left_out == compared().left_out
    for table in ("results", "pathways", "cells", "overlaps"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(compared(), table))


def test_one_that_was_saved_before_any_run_finishes_alike():
    data = dump_comparison(start_comparison(lists(), library()).comparison)
    finished = ComparisonLoop(parse_comparison(data, "saved.zip")).finish()
    pd.testing.assert_frame_equal(finished.results, compared().results)


def test_the_runs_that_are_yet_to_start_keep_their_network():
    loop = start_comparison({"a": planted.genes()}, planted.SETS, regulators=planted.network())
    saved = parse_comparison(dump_comparison(loop.comparison), "saved.zip")
    again = parse_comparison(dump_comparison(ComparisonLoop(saved).finish()), "saved.zip")
    assert again.runs["a"].study.regulators == planted.run().study.regulators


def test_format_1_opens_and_its_last_contrast_can_still_be_run():
    saved = load_comparison(SAVED)
    assert (list(saved.runs), list(saved.left_out), saved.unsettled) == (["early"], ["tiny"], [2])
    verdicts = ComparisonLoop(saved).finish().pathways.set_index("pathway")["verdict"]
    assert verdicts.to_dict() == {"S0": "shared", "S1": "opposite", "S2": "specific", "S3": "specific"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda entries: entries.pop("comparison.json"), "not a saved ARISE comparison"),
        (lambda entries: entries.pop("runs/1.json"), "contrast 1 is missing"),
        (lambda entries: entries.pop("library.json"), "gene sets are missing"),
        (lambda entries: entries["comparison.json"].update(format_version=2), "newer ARISE"),
        (lambda entries: entries["comparison.json"].update(settings={"alpha": 7}), "damaged"),
        (lambda entries: entries["lists/3.json"]["table"]["rank"].pop(), "do not fit"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        parse_comparison(rewritten(change), "saved.zip")


def test_a_file_cut_short_or_too_large_is_refused():
    with pytest.raises(InputError, match="cut short"):
        parse_comparison(SAVED.read_bytes()[:5000], "saved.zip")
    with pytest.raises(InputError, match="too much"):
        parse_comparison(SAVED.read_bytes(), "saved.zip", most_memory=1000)
