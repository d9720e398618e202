"""The Streamlit server's settings, the same for `arise` and `streamlit run app.py`."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config

from arise_core.dashboard import preload
from arise_core.dashboard.gate import Gate
from arise_core.dashboard.limits import MB, is_shared, limits
from arise_core.dashboard.theme import THEME_OPTIONS

NAVIGATION = Path(__file__).with_name("navigation.py")
MIDDLEWARE = [Middleware(Gate)]
# A request changes threads dozens of times, and behind a busy thread each change waits this long.
_SWITCH_SECONDS = 0.0005
# Imports and runs make many lasting objects, which Python's usual 700 would walk again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    preload.start()
    yield


def configure() -> None:
    """Under `streamlit run`, fill in the options that the user has not set."""
    for name, value in _options(st.get_option("server.address")).items():
        if not config.is_manually_set(name):
            config.set_option(name, value)
    _load_for_a_class()


def run(host: str, port: int) -> None:
    fixed = {"server.address": host, "server.port": port, "logger.hideWelcomeMessage": True}
    _load_for_a_class()
    with suppress(KeyboardInterrupt):
        st.App(NAVIGATION, middleware=MIDDLEWARE, lifespan=lifespan).run(config=_options(host) | fixed)


def _load_for_a_class() -> None:
    """A class arrives all at once, and threads that import SciPy or pandas together can see half a module."""
    if is_shared():
        for module in ("api", "storage.runs", "plot.volcano_plot"):
            import_module(f"arise_core.{module}")


def _options(host: str | None) -> dict[str, Any]:
    options = THEME_OPTIONS | {
        "server.headless": True,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": limits().upload_bytes // MB,
        "browser.gatherUsageStats": False,
        "client.toolbarMode": "minimal",
        "client.showErrorLinks": False,
        "client.showErrorDetails": "none" if is_shared() else "full",
        "runner.magicEnabled": False,
        # A full collection after every tick of a live chart would stall all tabs.
        "runner.postScriptGC": False,
        # Send every message whole. On a slow link, the browser can drop a cached one that the server is
        # about to refer to, and the page then stops for good.
        "global.minCachedMessageSize": float(sys.maxsize),
    }
    if host in ("127.0.0.1", "localhost", "::1") and not is_shared():
        # Otherwise a web site could point a name of its own at this machine, and read the saved runs.
        options["server.allowedHosts"] = ["127.0.0.1", "localhost", "::1"]
    return options
