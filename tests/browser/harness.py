"""A real server and a real browser, for the tests and the benchmarks. Everything stays on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
# ARISE_COMMAND points the browser tests at an installed copy.
_CHECKOUT = [sys.executable, "-c", "from arise_core.cli import main; main(prog_name='arise')"]
ARISE = [os.environ["ARISE_COMMAND"]] if "ARISE_COMMAND" in os.environ else _CHECKOUT
PATIENCE_MS = 60_000
_PROVIDER_SETTINGS = ("_API_KEY", "_BASE_URL", "_CUSTOM_HEADERS", "_AUTH_TOKEN")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`arise` in a process of its own, which keeps its runs in `home` and sees none of the user's keys."""

    def __init__(self, home, *flags, environment=None):
        self.home, self.port = Path(home), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*ARISE, "--port", str(self.port), "--no-browser", *flags]
        self.log = self.home / "server.log"
        inherited = {name: v for name, v in os.environ.items() if not name.endswith(_PROVIDER_SETTINGS)}
        own = {"ARISE_HOME": str(home), "ARISE_SHARED": "", "HOME": str(home), "USERPROFILE": str(home)}
        self._environment = inherited | own | (environment or {})

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.home, env=self._environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
            except OSError:
                time.sleep(0.02)
            else:
                return self
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def add_run(self, run):
        """Save a run where the server finds it, and give the id for `?run=`."""
        from arise_core.storage.store import RunStore

        log = RunStore(self.home / "runs").new_log()
        log.save(run)
        return log.id


@contextmanager
def open_browser():
    with sync_playwright() as playwright:
        # Only loopback resolves, so a stray request is recorded but goes nowhere.
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """A browser profile with its own cookies. `faults` lists outside requests and exceptions on its pages."""

    _WATCH = """new MutationObserver(() => {
        const box = document.querySelector('[data-testid="stException"]');
        if (box && box.innerText && box !== window.reportedBox) {
            window.reportedBox = box;
            window.reportException(box.innerText);
        }
    }).observe(document, {childList: true, subtree: true});"""

    def __init__(self, browser, **options):
        self.faults = []
        self.context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("request", lambda request: self._check(request.url))
        self.context.expose_function("reportException", lambda text: self.faults.append(text))
        self.context.add_init_script(self._WATCH)

    def new_tab(self):
        page = self.context.new_page()
        page.on("websocket", lambda connection: self._check(connection.url))
        return page

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def _check(self, url):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != "127.0.0.1":
            self.faults.append(f"A request left the machine: {url}")


def run_example(page, key):
    """One click on the Data page, or on any page with no run."""
    page.locator(f".st-key-example-run-{key} button:visible").dispatch_event("click")


def run_to_the_end(page):
    page.get_by_role("button", name="Run to the end").click()


def finished_badge(page):
    return page.get_by_text("Finished", exact=True)
