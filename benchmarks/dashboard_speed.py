"""How long a step and a page switch take to show in a real browser, on the tumour example and four libraries.

A step is timed on the default run, and again around round 300 of a run that a forgetful oracle keeps going.
Each time runs from the click to the first frame with the script finished and every chart drawn. The CPU time
beside it, of the server plus the page's main thread, is less affected by other load on the machine.
"""

import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from arise_core import read_genes
from arise_core.api import start
from arise_core.genesets.library import PATHWAY_LIBRARIES
from arise_core.inputs.examples import EXAMPLES
from arise_core.oracles.simulated import Simulation
from arise_core.results.run import Run
from tests.browser.harness import Server, Visitor, open_browser

FIRST_ROUND, STEPS, LAPS = 290, 15, 5
# Each page, with something that only it shows.
PAGES = {
    "Results": ".st-key-results-tab",
    "Explain": ".st-key-explain-tab",
    "Learn": ".st-key-learn-next",
    "Data": "[data-testid=stFileUploader]",
    "Run": "[data-chart=weights] .main-svg",
}
_CLICK_AND_WAIT = """(element, {selector, round}) => new Promise((resolve, reject) => {
    const began = performance.now();
    const shown = () => document.querySelector(selector)
        && document.querySelector('[data-test-script-state="notRunning"]')
        && (!round || document.querySelector(selector).closest(".js-plotly-plot").data[0].y.length > round)
        && [...document.querySelectorAll(".arise-plot")]
            .every((plot) => plot.querySelector(".main-svg") || !plot.clientWidth);
    const look = () => {
        if (performance.now() - began > 60000) reject(new Error(`${selector} did not show`));
        else if (shown()) requestAnimationFrame(() => resolve(performance.now() - began));
        else setTimeout(look, 10);
    };
    element.click();
    look();
})"""


def measure(shared: Path) -> dict:
    with (
        tempfile.TemporaryDirectory() as home,
        Server(home) as server,
        open_browser() as browser,
        Visitor(browser) as visitor,
    ):
        page = visitor.new_tab()
        watch = _Stopwatch(page, server.process.pid)
        step = page.locator(".st-key-run-step button:visible")

        def timed_steps(run: Run) -> list[tuple[float, float, float]]:
            page.goto(f"{server.url}/run?run={server.add_run(run)}")
            page.wait_for_selector(PAGES["Run"])
            return [watch.click(step, PAGES["Run"], len(run.rounds) + done + 1) for done in range(STEPS + 1)]

        steps = timed_steps(_run_at(0, "offline"))
        late_steps = timed_steps(_run_at(FIRST_ROUND, Simulation(misses=0.5), rounds=400, patience=12))
        switches = defaultdict(list)
        for _ in range(LAPS + 1):
            for name, selector in PAGES.items():
                link = page.get_by_test_id("stTopNavLink").filter(has_text=name).first
                switches[name].append(watch.click(link, selector))
            # So that no page can answer from what it worked out in the last lap.
            played = FIRST_ROUND + len(late_steps) + len(switches["Run"])
            watch.click(step, PAGES["Run"], played)
        if visitor.faults:
            raise RuntimeError(visitor.faults)
    return {
        "rounds": [FIRST_ROUND + 1, played],
        "step": _summary(steps),
        "late_step": _summary(late_steps),
        "switch": {name: _summary(times) for name, times in switches.items()},
    }


def _run_at(number: int, oracle: str | Simulation, **settings: int) -> Run:
    tumours = next(example for example in EXAMPLES if example.key.startswith("tcga"))
    loop = start(read_genes(tumours.path), list(PATHWAY_LIBRARIES), oracle, **settings)
    for _ in range(number + STEPS + LAPS + 2):
        if loop.step() is None:
            raise RuntimeError(f"The run ended after {len(loop.run.rounds)} rounds, too soon to be timed.")
    return loop.run.at(number)


def _summary(times: list[tuple[float, float, float]]) -> dict[str, int]:
    """The first is apart: it imports a page's modules, or rebuilds the loop of the reopened run."""
    wall, server, browser = zip(*times[1:], strict=True)
    return {
        "first_ms": round(times[0][0]),
        "first_cpu_ms": round(sum(times[0][1:])),
        "median_ms": round(median(wall)),
        "slowest_ms": round(max(wall)),
        "median_server_cpu_ms": round(median(server)),
        "median_browser_cpu_ms": round(median(browser)),
    }


class _Stopwatch:
    def __init__(self, page: Page, server: int) -> None:
        self._page, self._server = page, server
        self._devtools = page.context.new_cdp_session(page)
        self._devtools.send("Performance.enable")

    def click(self, target: Locator, selector: str, number: int = 0) -> tuple[float, float, float]:
        """Milliseconds on the clock, of the server's CPU and of the browser's."""
        self._page.wait_for_timeout(400)
        handle = target.element_handle()
        server, browser = self._cpu()
        wall = handle.evaluate(_CLICK_AND_WAIT, {"selector": selector, "round": number})
        server_after, browser_after = self._cpu()
        return wall, 1000 * (server_after - server), 1000 * (browser_after - browser)

    def _cpu(self) -> tuple[float, float]:
        """Linux only."""
        user, system = Path(f"/proc/{self._server}/stat").read_text().rpartition(")")[2].split()[11:13]
        metrics = {m["name"]: m["value"] for m in self._devtools.send("Performance.getMetrics")["metrics"]}
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), metrics["ThreadTime"]
