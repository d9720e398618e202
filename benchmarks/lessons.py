"""How long the Learn page takes to answer a change that no visitor has made before."""

import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.dashboard.app import open_page

_DEPARTURES_OFF = [("toggle", name, False) for name in ("null", "list_check", "warm_start", "scale_atoms")]
# For each lesson: the kind of control, its key, and the value that it is set to.
CHANGES = {
    "ask-once": [("select_slider", "length", length) for length in (100, 150, 200, 300, 400, 500)],
    "genes": [("multiselect", "genes", ["LDHA", "PGK1", "ADM"]), ("slider", "query-size", 20)],
    "graph": [("slider", "together", 20), ("slider", "steps", 12), ("button", "draw", True)],
    "experts": [("radio", "world", "Mislabelled, then repaired halfway"), ("toggle", "forgiving", False)],
    "atoms": [("radio", "fault", fault) for fault in ("Erratic", "Fanciful", "Forgetful", "Misinformed")],
    "checks": [("slider", "hits", 10), ("slider", "confidence", 40), ("slider", "overlap", 4)],
    # The dearest change is a new planted list, with both sides playing every round.
    "fool-it": [
        *_DEPARTURES_OFF,
        ("radio", "list", "Three pathways planted"),
        *[("button", "another", True)] * 3,
    ],
    "one-cause": [("radio", "causes", 2), ("radio", "causes", 3), ("button", "select", True)],
    "every-experiment": [("select_slider", "leaning", "Strongly"), ("toggle", "plant", True)],
    "themes": [("select_slider", "stories", 5000), ("toggle", "split", True)],
    # Last, since its button for all seeds is timed afterwards.
    "study": [("radio", "reading", "First touches"), ("radio", "ranking", "Posterior mean")],
}


def measure(shared: Path) -> dict:
    """In a process of its own, so that every cache starts empty. The browser's drawing is not included."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure).result()


def _measure() -> dict:
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARISE_HOME"] = home
        app, lessons = open_page("learn", lesson="genes"), {}
        for slug, changes in CHANGES.items():
            app.query_params["lesson"] = slug
            opening = _timed(app)
            times = [
                _timed(getattr(app, kind)(f"learn-{key}").set_value(value)) for kind, key, value in changes
            ]
            lessons[slug] = {"opening": opening, "slowest_change": max(times, key=lambda t: t["seconds"])}
        all_seeds = _timed(app.button("learn-run-all").click())
    slowest = {
        clock: max(lesson["slowest_change"][clock] for lesson in lessons.values()) for clock in all_seeds
    }
    return {"target_seconds": 1, "slowest_change": slowest, "lessons": lessons, "run_all_seeds": all_seeds}


def _timed(changed) -> dict:
    wall, cpu = time.perf_counter(), time.process_time()
    if failures := changed.run().exception:
        raise RuntimeError(failures[0].message)
    return {
        "seconds": round(time.perf_counter() - wall, 3),
        "cpu_seconds": round(time.process_time() - cpu, 3),
    }
