"""Imports what the pages will need while the server has nothing else to do."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Condition, Event, Thread

# These fit into the time that the browser takes to load its own scripts.
_FOR_THE_FIRST_PAGE = ("arise_core.dashboard.data.page", "PIL.Image", "arise_core.dashboard.data.examples")
# In small steps, because a page waits for the one in hand.
_FOR_LATER = (
    "scipy.sparse",
    "scipy.special",
    "arise_core.api",
    "arise_core.storage.runs",
    "arise_core.dashboard.data.review",
    *(f"arise_core.dashboard.{page}.page" for page in ("run", "results", "explain", "compare", "learn")),
)
# The browser is still fetching parts of the first page when its script ends.
_GRACE_SECONDS = 0.7

_turn = Condition()
_drawing = 0
_drawn = Event()


def start() -> None:
    Thread(target=_load_all, name="arise-preload", daemon=True).start()


@contextmanager
def drawing() -> Iterator[None]:
    """Nothing is preloaded meanwhile: threads that import SciPy or pandas together can see half a module."""
    global _drawing
    with _turn:
        _drawing += 1
    try:
        yield
    finally:
        with _turn:
            _drawing -= 1
            _turn.notify_all()
        _drawn.set()


def _load_all() -> None:
    _load(_FOR_THE_FIRST_PAGE)
    # Modules stay for good, so no later collection need walk them.
    gc.freeze()
    _drawn.wait()
    time.sleep(_GRACE_SECONDS)
    _load(_FOR_LATER)


def _load(modules: tuple[str, ...]) -> None:
    for module in modules:
        with _turn:
            _turn.wait_for(lambda: not _drawing)
            import_module(module)
        # Lets a waiting page take the lock.
        time.sleep(0.002)
