import errno
import gzip
from dataclasses import replace
from pathlib import Path

import pytest

from arise_core.api import resume
from arise_core.errors import InputError
from arise_core.storage.runs import dump_round
from arise_core.storage.store import RunStore, SaveError
from tests.dashboard.tables import lasting_loop


@pytest.fixture(scope="module")
def whole():
    return lasting_loop(30).finish()


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path / "runs")


def save_rounds(store, run, count):
    log = store.new_log()
    for rounds in range(count + 1):
        log.save(run.at(rounds))
    return log, store.folder / log.id


def test_each_round_adds_one_line_and_the_run_reopens(store, whole):
    log, folder = save_rounds(store, whole, len(whole.rounds))

    assert len((folder / "rounds.jsonl").read_bytes().splitlines()) == len(whole.rounds)
    assert store.open(log.id)[0].results.equals(whole.results)
    [summary] = store.summaries()
    assert summary.finished and summary.rounds == len(whole.rounds)
    assert summary.enriched == (whole.results["status"] == "enriched").sum() > 0


@pytest.mark.parametrize("lost_bytes", [1, 2, 200])
def test_a_torn_line_loses_one_round_and_the_run_ends_the_same(store, whole, lost_bytes):
    log, folder = save_rounds(store, whole, 5)
    lines = folder / "rounds.jsonl"
    lines.write_bytes(lines.read_bytes()[:-lost_bytes])

    run, log = store.open(log.id)
    assert run.rounds == whole.rounds[:4]
    log.save(resume(run).finish())
    assert store.open(log.id)[0].rounds == whole.rounds


def test_a_full_disk_is_a_message_and_the_next_save_catches_up(store, whole, monkeypatch):
    log, folder = save_rounds(store, whole, 2)
    real_open = Path.open

    def fill_up(path, *args, **options):
        line = dump_round(whole.rounds[2])
        with real_open(path, "ab") as file:
            file.write(line + b"\n" + line[:30])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fill_up)
        with pytest.raises(SaveError, match="No space left"):
            log.save(whole.at(4))
    log.save(whole.at(6))
    assert store.open(folder.name)[0].rounds == whole.rounds[:6]


def test_a_second_server_cannot_garble_a_run(store, whole):
    first, _ = save_rounds(store, whole, 2)
    run, second = store.open(first.id)
    first.save(whole.at(6))

    with pytest.raises(SaveError, match="Another ARISE"):
        second.save(replace(run, rounds=whole.rounds[:3]))
    assert store.open(first.id)[0].rounds == whole.rounds[:6]


def test_new_oracle_settings_are_saved_and_survive_a_crash_halfway(store, whole):
    log, folder = save_rounds(store, whole, 3)
    old_lines = (folder / "rounds.jsonl").read_bytes()
    log.save(replace(whole.at(3), study=replace(whole.study, oracle_settings={"misses": 0.25})))
    (folder / "rounds.jsonl").write_bytes(old_lines)

    run, log = store.open(log.id)
    assert run.study.oracle_settings == {"misses": 0.25}
    log.save(replace(run, rounds=whole.rounds[:5]))
    assert store.open(log.id)[0].rounds == whole.rounds[:5]


def test_a_folder_removed_in_mid_run_is_written_again(store, whole):
    log, _ = save_rounds(store, whole, 2)
    store.delete(log.id)
    assert store.summaries() == []
    log.save(whole.at(3))
    assert len(store.open(log.id)[0].rounds) == 3


def newer(start):
    return gzip.compress(gzip.decompress(start).replace(b'"format_version":2', b'"format_version":99'))


@pytest.mark.parametrize(
    ("name", "harm", "message"),
    [
        ("start.json.gz", lambda data: data[:500], "damaged"),
        ("start.json.gz", newer, "newer ARISE"),
        ("rounds.jsonl", lambda data: b"x" + data, "line 1"),
        ("rounds.jsonl", lambda data: data.split(b"\n", 1)[1], "round 1 is missing"),
    ],
)
def test_a_harmed_run_is_listed_and_says_what_is_wrong(store, whole, name, harm, message):
    log, folder = save_rounds(store, whole, 3)
    (folder / name).write_bytes(harm((folder / name).read_bytes()))
    (folder / "summary.json").write_text("{")

    assert [summary.id for summary in store.summaries()] == [log.id]
    with pytest.raises(InputError, match=message):
        store.open(log.id)


@pytest.mark.parametrize("run_id", ["", ".", "..", "../runs", "{id}/", "../runs/{id}", "{id}\n", "a" * 5000])
def test_an_id_is_never_a_path(store, whole, run_id):
    log, folder = save_rounds(store, whole, 0)
    for act in (store.open, store.delete):
        with pytest.raises(InputError, match="no saved run"):
            act(run_id.format(id=log.id))
    assert folder.exists()


def test_a_stale_copy_cannot_rewrite_a_run_with_fewer_rounds(store, whole):
    first, _ = save_rounds(store, whole, 2)
    stale, second = store.open(first.id)
    reconnected = replace(stale, study=replace(stale.study, oracle_settings={"misses": 0.25}))
    for newer_run in (whole.at(6), replace(whole.at(8), study=replace(whole.study))):
        first.save(newer_run)
        with pytest.raises(SaveError, match="Another ARISE"):
            second.save(reconnected)
        assert store.open(first.id)[0].rounds == newer_run.rounds


def test_a_deleted_run_comes_back_with_its_name_until_it_is_forgotten(store, whole, monkeypatch):
    log, _ = save_rounds(store, whole, 2)
    store.rename(log.id, "  My\nrun ")
    store.delete(log.id)
    assert store.summaries() == []
    store.restore(log.id)
    assert [(summary.name, summary.rounds) for summary in store.summaries()] == [("My run", 2)]

    store.delete(log.id)
    monkeypatch.setattr("arise_core.storage.store.UNDO_SECONDS", -1)
    store.summaries()
    with pytest.raises(InputError, match="too long ago"):
        store.restore(log.id)
