"""The time of `arise --help`, and from launch to the first page in a browser that is already open."""

import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from tests.browser.harness import ARISE, Server, Visitor, open_browser

TARGET_FIRST_PAGE_SECONDS = 3


def measure(shared: Path, repeats: int = 5) -> dict:
    helps = [{"help_seconds": _help()} for _ in range(repeats)]
    with open_browser() as browser:
        launches = [_launch(browser) for _ in range(repeats)]
    medians = {
        name: round(median(t[name] for t in times), 2) for times in (helps, launches) for name in times[0]
    }
    return medians | {"repeats": repeats, "target_first_page_seconds": TARGET_FIRST_PAGE_SECONDS}


def _help() -> float:
    began = time.monotonic()
    subprocess.run([*ARISE, "--help"], check=True, capture_output=True)
    return time.monotonic() - began


def _launch(browser: Browser) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home, Visitor(browser) as visitor:
        page = visitor.new_tab()
        began = time.monotonic()
        with Server(home) as server:
            times = {"listening_seconds": time.monotonic() - began}
            page.goto(server.url, wait_until="commit")
            for name, text in [("first_page", "Upload a table"), ("whole_page", "Open a run from a file")]:
                page.wait_for_function(
                    "text => document.body?.innerText.includes(text)", arg=text, polling=20
                )
                times[f"{name}_seconds"] = time.monotonic() - began
            return times
