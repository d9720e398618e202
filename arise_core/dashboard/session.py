"""Which run this tab shows. The address holds its id, so that a reload or a link finds it again."""

from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NoReturn
from urllib.parse import urlencode

import streamlit as st

from arise_core.dashboard.gate import VISITOR_COOKIE, is_visitor, new_visitor
from arise_core.dashboard.limits import is_shared
from arise_core.dashboard.worker import Worker
from arise_core.dashboard.workspace import Workspace
from arise_core.errors import AriseError
from arise_core.paths import PAGES

if TYPE_CHECKING:
    from arise_core.oracles.protocol import Oracle
    from arise_core.results.comparison import Comparison
    from arise_core.stepping import Loop

_RUN = "run"
_RUN_ID, _PROBLEM, _VISITOR = "session.run", "session.problem", "session.visitor"
_COMPARISON, _COMPARISON_ID = "comparison", "session.comparison"
_importing = Lock()


def workspace() -> Workspace:
    if not is_shared():
        return Workspace()
    cookie = st.context.cookies.get(VISITOR_COOKIE)
    # A browser that refuses cookies keeps its runs for as long as the tab lives.
    return Workspace(st.session_state.setdefault(_VISITOR, cookie if is_visitor(cookie) else new_visitor()))


def keep_run_in_address() -> str | None:
    """The menu drops the address's parameters. This puts the run back, and gives its id."""
    run_id = st.query_params.get(_RUN) or st.session_state.get(_RUN_ID)
    st.session_state[_RUN_ID] = run_id
    if run_id and _RUN not in st.query_params:
        st.query_params[_RUN] = run_id
    return run_id


def current() -> Worker | None:
    if not (run_id := keep_run_in_address()):
        return None
    try:
        return workspace().open(run_id)
    except AriseError as error:
        st.session_state[_PROBLEM] = str(error)
        select(None)
        return None


def problem_with_address() -> str | None:
    """Why the run that the address named could not be opened. Told once."""
    current()
    return st.session_state.pop(_PROBLEM, None)


def begin(loop: "Loop") -> NoReturn:
    """Make this the tab's run, set it playing and show it."""
    worker = workspace().add(loop.run, loop)
    if not worker.unsaved:
        worker.play()
    select(worker.id)
    go("run")


def select(run_id: str | None) -> None:
    st.session_state[_RUN_ID] = run_id
    if run_id:
        st.query_params[_RUN] = run_id
    else:
        st.query_params.pop(_RUN, None)


def keep_comparison_in_address() -> str | None:
    select_comparison(st.query_params.get(_COMPARISON) or st.session_state.get(_COMPARISON_ID))
    return st.session_state[_COMPARISON_ID]


def select_comparison(comparison_id: str | None) -> None:
    st.session_state[_COMPARISON_ID] = comparison_id
    if not comparison_id:
        st.query_params.pop(_COMPARISON, None)
    elif st.query_params.get(_COMPARISON) != comparison_id:
        st.query_params[_COMPARISON] = comparison_id


def forget_comparison(comparison_id: str) -> None:
    if st.session_state.get(_COMPARISON_ID) == comparison_id:
        select_comparison(None)


def show_comparison(comparison_id: str) -> NoReturn:
    go("compare", **{_COMPARISON: comparison_id})


def begin_comparison(comparison: "Comparison", oracle: "Oracle | None" = None) -> NoReturn:
    """Save it, set it playing and show it."""
    worker = workspace().add_comparison(comparison)
    worker.play(oracle)
    show_comparison(worker.id)


def go(page: str, **params: str) -> NoReturn:
    st.switch_page(script(page), query_params=_with_run(params))


def address(page: str, **params: str) -> str:
    query = urlencode(_with_run(params))
    return ("./" if page == "data" else page) + (query and f"?{query}")


def script(page: str) -> Path:
    return PAGES / f"{page}.py"


def import_page(page: str) -> None:
    """One at a time: after a restart all open tabs come back at once, each to its own page."""
    with _importing:
        import_module(f"arise_core.dashboard.{page}.page")


def _with_run(params: dict[str, str]) -> dict[str, str]:
    run_id = st.session_state.get(_RUN_ID)
    return ({_RUN: run_id} if run_id else {}) | params
