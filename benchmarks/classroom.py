"""A class on one shared-mode server: each visitor, in a browser profile of their own, runs an example.

All start together, watch the run at its usual speed, and open the results. The browsers share the machine
with the server, so the time is an upper bound. Needs Linux, for the server's peak memory.
"""

import re
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Error as BrowserError

from arise_core.inputs.examples import EXAMPLES
from arise_core.storage.store import RunStore
from tests.browser.harness import Server, Visitor, open_browser, run_example

TARGET_PEAK_MB = 2000
_PATIENCE_MS = 300_000


def measure(shared: Path, visitors: int = 20) -> dict:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(Server(home, "--shared"))
        browser = stack.enter_context(open_browser())
        people = [stack.enter_context(Visitor(browser)) for _ in range(visitors)]
        pages = [person.new_tab() for person in people]
        for page in pages:
            page.set_default_timeout(_PATIENCE_MS)
            page.goto(server.url)
            page.get_by_text("Open a run from a file").wait_for()

        began, errors, saw_results = time.monotonic(), [], 0
        for page, example in zip(pages, cycle(EXAMPLES)):
            run_example(page, example.key)
        for page in pages:
            try:
                page.get_by_role("button", name="See the results").dispatch_event("click")
                page.locator(".st-key-results-tab").wait_for(state="attached")
                saw_results += 1
            except BrowserError as error:
                errors.append(error.message.partition("\n")[0])
        seconds = time.monotonic() - began

        errors += [fault for person in people for fault in person.faults]
        errors += ["A traceback in the server's log"] * server.log.read_text().count("Traceback")
        runs = [run for folder in home.glob("visitors/*/runs") for run in RunStore(folder).summaries()]
        return {
            "visitors": visitors,
            "finished_runs": sum(run.finished for run in runs),
            "saw_results": saw_results,
            "errors": errors,
            "seconds": round(seconds, 1),
            "server_peak_mb": _peak_mb(server.process.pid),
            "target_peak_mb": TARGET_PEAK_MB,
        }


def _peak_mb(pid: int) -> int:
    [kilobytes] = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return round(int(kilobytes) / 1024)
