import gc
import os
import weakref
from dataclasses import replace
from threading import Event

import pytest

from arise_core import api as analysis
from arise_core.dashboard import limits
from arise_core.dashboard.workspace import Workspace
from arise_core.errors import AriseError, OracleError, Stopped
from arise_core.stepping import Loop
from tests.dashboard.tables import lasting_loop


class Hindered:
    """The run's own oracle, which calls `hinder` before each answer."""

    def __init__(self, oracle, hinder):
        self.info, self.reverse = oracle.info, oracle.reverse
        self._oracle, self._hinder = oracle, hinder

    def forward(self, queries, stop):
        self._hinder(stop)
        return self._oracle.forward(queries, stop)


@pytest.fixture(scope="module")
def whole():
    return lasting_loop().finish()


@pytest.fixture
def add():
    workers = []

    def add(hinder=lambda stop: None, visitor=None, **settings):
        loop = lasting_loop(**settings)
        worker = Workspace(visitor).add(loop.run, Loop(loop.study, Hindered(loop.oracle, hinder)))
        workers.append(weakref.ref(worker))
        return worker

    yield add
    for worker in filter(None, (held() for held in workers)):
        worker.pause()
        worker.wait()


@pytest.fixture
def classroom(monkeypatch):
    monkeypatch.setenv("ARISE_SHARED", "1")
    return lambda **bounds: monkeypatch.setattr(limits, "CLASSROOM", replace(limits.CLASSROOM, **bounds))


def until_stopped(stop):
    stop.wait()
    raise Stopped("stopped")


def finish(worker):
    worker.run_to_end()
    worker.wait()
    return worker.run


def test_steps_then_the_rest_give_the_run_that_the_library_gives(add, whole):
    worker = add()
    worker.step()
    worker.step()
    worker.wait()
    assert (worker.state, worker.busy, worker.active, len(worker.run.rounds)) == ("paused", False, False, 2)

    worker.delay = 3600
    assert finish(worker).rounds == whole.rounds
    assert worker.state == "finished"
    assert Workspace().store.open(worker.id)[0].rounds == whole.rounds


def test_pause_interrupts_a_waiting_oracle_and_the_round_is_played_again(add, whole):
    asked = Event()

    def hang_once(stop):
        if not asked.is_set():
            asked.set()
            until_stopped(stop)

    worker = add(hang_once)
    worker.play()
    asked.wait()
    assert (worker.state, worker.busy) == ("playing", True)
    worker.pause()
    worker.wait()
    assert (worker.state, worker.message, worker.run.rounds) == ("paused", None, ())
    assert finish(worker).rounds == whole.rounds


@pytest.mark.parametrize(
    ("fault", "message"), [(OracleError("Bad key."), "Bad key."), (KeyError(), "KeyError")]
)
def test_a_fault_pauses_with_a_message_and_loses_nothing(add, whole, fault, message):
    calls = iter(range(10**6))

    def fail_once(stop):
        if next(calls) == 4:
            raise fault

    worker = add(fail_once)
    finish(worker)
    assert worker.state == "paused" and message in worker.message
    assert finish(worker).rounds == whole.rounds
    assert worker.message is None


def test_a_disk_that_refuses_pauses_once_and_the_run_is_saved_later(add, whole):
    blocker = Workspace().store.folder
    blocker.touch()
    worker = add()
    assert "cannot be saved" in worker.unsaved and "cannot be saved" in worker.message
    assert finish(worker).rounds == whole.rounds

    blocker.unlink()
    worker.save()
    assert worker.unsaved is None
    assert Workspace().store.open(worker.id)[0].rounds == whole.rounds


def test_two_tabs_share_a_worker_and_a_deleted_run_stays_deleted(add):
    worker = add()
    assert Workspace().open(worker.id) is worker
    worker.run_to_end()
    Workspace().delete(worker.id)
    worker.wait()
    worker.step()
    worker.wait()
    assert Workspace().store.summaries() == []


def test_a_language_model_named_in_a_file_is_not_contacted_unasked(whole):
    study = whole.study
    disguised = study.oracle.model_copy(update={"name": "local"})
    worker = Workspace().add(replace(whole.at(2), study=replace(study, oracle=disguised)))
    worker.play()
    assert not worker.active and "Check the connection" in worker.message


def test_visitors_cannot_open_or_delete_each_others_runs(add, classroom):
    worker = add(visitor="ann")
    Workspace("bob").delete(worker.id)
    with pytest.raises(AriseError, match="no saved run"):
        Workspace("bob").open(worker.id)
    assert [len(Workspace(name).store.summaries()) for name in ("ann", "bob", None)] == [1, 0, 0]


def test_playing_runs_are_bounded_for_each_visitor_and_for_the_server(add, classroom):
    classroom(playing_runs_each=1, playing_runs=2)
    workers = [add(until_stopped, name) for name in ("ann", "ann", "bob", "cy")]
    for worker in workers:
        worker.play()
    assert [worker.state for worker in workers] == ["paused", "playing", "playing", "paused"]
    assert "started another" in workers[0].message and "as many runs" in workers[3].message


def test_an_abandoned_run_pauses_leaves_memory_and_reopens(add, classroom, whole):
    classroom(unwatched_seconds=0, runs_in_memory=0)
    worker = add(visitor="ann")
    worker.play()
    worker.wait()
    assert "no tab was watching" in worker.message
    held = weakref.ref(worker.run)
    add(visitor="bob")
    gc.collect()
    assert held() is None

    classroom(unwatched_seconds=3600)
    assert len(worker.run.rounds) == 1
    assert finish(worker).rounds == whole.rounds


def test_saved_runs_rounds_and_disk_are_bounded(add, classroom):
    classroom(saved_runs_each=1, runs_in_memory=0)
    for name in ("ann", "bob", "cy"):
        add(visitor=name)
    with pytest.raises(AriseError, match="Delete one"):
        add(visitor="ann")
    with pytest.raises(AriseError, match="fewer rounds"):
        add(visitor="dee", rounds=10**6)

    def remaining():
        return [name for name in ("ann", "bob", "cy") if Workspace(name).store.summaries()]

    for path in Workspace("bob").folder.rglob("*"):
        os.utime(path, (0, 0))
    add(visitor="dee")
    assert remaining() == ["ann", "cy"]

    classroom(disk_bytes=2.5 * sum(path.stat().st_size for path in Workspace("cy").folder.rglob("*")))
    add(visitor="eve")
    assert remaining() == ["cy"]


def test_a_prepared_run_plays_no_round_and_is_rebuilt_only_once(whole, monkeypatch):
    rebuilt, began, resume = [], Event(), analysis.resume

    def watched(run, oracle):
        rebuilt.append(len(run.rounds))
        began.set()
        return resume(run, oracle)

    monkeypatch.setattr(analysis, "resume", watched)
    worker = Workspace().add(whole.at(5))
    worker.prepare()
    assert began.wait(60) and (worker.state, len(worker.run.rounds)) == ("paused", 5)
    worker.run_to_end()
    worker.wait()
    assert rebuilt == [5] and worker.run.rounds == whole.rounds
