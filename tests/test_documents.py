import gzip
import json
import tracemalloc
from contextlib import nullcontext
from pathlib import Path

import pytest
from pydantic import ValidationError

from arise_core import load_run
from arise_core.documents import Frozen, remove_drafts, unpack, write_files
from arise_core.errors import InputError

SAVED = Path(__file__).parent / "saved/format_1/model.json.gz"


@pytest.mark.parametrize("unit", [b"{},", b"[],", b"0,", b'"",', b" ", "\N{MICROBE}".encode()])
def test_a_small_file_that_unpacks_to_too_much_is_refused_before_it_is_held(tmp_path, unit):
    (tmp_path / "run.json").write_bytes(gzip.compress(unit * (2**20 // len(unit))) * 300)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"too much to open|over 256 MB"):
            load_run(tmp_path / "run.json")
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "run.json").open("wb") as file:
        file.truncate(7 * 2**30)
    with pytest.raises(InputError, match="over 256 MB"):
        load_run(tmp_path / "run.json")


def test_a_run_of_20_000_sets_and_5_000_rounds_is_within_the_limit():
    saved = json.loads(gzip.decompress(SAVED.read_bytes()))
    pathway = json.dumps(saved["pathways"][0] | {"genes": list(range(10_000, 10_200))}).encode()
    rounds = json.dumps(saved["rounds"]).encode() * (5000 // len(saved["rounds"]))
    assert len(unpack(pathway * 20_000 + rounds, "run.json")) > 40 * 2**20


def test_a_file_full_of_faults_gives_few_errors():
    class Part(Frozen):
        numbers: tuple[int, ...] = ()

    class Whole(Frozen):
        parts: tuple[Part, ...]

    for part in ({"numbers": ["x"] * 5000}, dict.fromkeys(map(str, range(5000)))):
        with pytest.raises(ValidationError) as raised:
            Whole.model_validate({"parts": [part] * 50})
        assert raised.value.error_count() == 1


@pytest.mark.parametrize("failing_move", range(5))
@pytest.mark.parametrize("fault", [PermissionError, KeyboardInterrupt])
def test_files_are_all_written_or_none(tmp_path, monkeypatch, failing_move, fault):
    write_files({tmp_path / name: b"old" for name in "ab"})
    moves, replace = iter(range(100)), Path.replace

    def fail_once(path, target):
        if next(moves) == failing_move:
            raise fault
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", fail_once)
    for expected in ({"a": b"old", "b": b"old"}, dict.fromkeys("abc", b"new")):
        with pytest.raises((InputError, KeyboardInterrupt)) if len(expected) == 2 else nullcontext():
            write_files({tmp_path / name: b"new" for name in "abc"})
        assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == expected


def test_only_the_drafts_of_a_killed_write_are_cleared(tmp_path):
    for name in ("a[1].tsv.0123abcd.partial", "a[1].tsv.mine.partial", "a[1].tsv"):
        (tmp_path / name).touch()
    remove_drafts(tmp_path / "a[1].tsv")
    assert len(list(tmp_path.iterdir())) == 2 and not list(tmp_path.glob("*0123*"))
