"""The list of saved runs and comparisons: reopen, name, download, delete and bring back, upload."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.components import download_button
from arise_core.dashboard.limits import is_shared, limits
from arise_core.dashboard.text import plain, show_error
from arise_core.dashboard.uploads import take_upload
from arise_core.dashboard.worker import Worker
from arise_core.dashboard.workspace import Workspace
from arise_core.documents import unpack
from arise_core.errors import AriseError
from arise_core.storage.comparison_store import ComparisonSummary
from arise_core.storage.store import LONGEST_NAME, UNDO_SECONDS, RunStore, Summary

if TYPE_CHECKING:
    from arise_core.inputs import Upload

_SHOWN_AT_FIRST = 5
# The row that is being named or deleted, the runs that this tab deleted, and the last action's failure.
_EDITING, _DELETED, _PROBLEM = "saved.editing", "saved.deleted", "saved.problem"


def render() -> None:
    workspace = session.workspace()
    summaries = workspace.summaries()
    if problem := st.session_state.pop(_PROBLEM, None):
        show_error(problem)
    if is_shared():
        st.caption(f"Only this browser sees your runs. The server keeps them for {limits().kept_days} days.")
    elif not summaries:
        st.caption("Every run is saved here as it goes, so closing the tab loses nothing.")
    show_all = len(summaries) > _SHOWN_AT_FIRST and st.toggle(f"Show all {len(summaries)}", key="saved.all")
    shown = summaries if show_all else summaries[:_SHOWN_AT_FIRST]
    deleted = _recently_deleted(summaries)
    # A deleted run keeps its row, so that a second click cannot land on the next run.
    for summary in sorted([*shown, *deleted], key=lambda summary: -summary.saved):
        row = _deleted_row if summary in deleted else _row
        key = f"saved.row.{summary.id}"
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=key):
            row(workspace, summary)
    with st.expander("Open a run from a file", icon=":material/folder_open:"):
        _upload()


def unsaved_notice(worker: Worker) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(worker.unsaved), icon=":material/save:")
        st.button("Save again", on_click=worker.save)
        _download(session.workspace(), worker.id, "Download the run")


def _row(workspace: Workspace, summary: Summary) -> None:
    editing = st.session_state.get(_EDITING)
    if editing == ("delete", summary.id):
        st.markdown(f"Delete {_title(summary)}?  \n{_details(summary)}", width="stretch")
        _button("Yes, delete it", "delete", summary, partial(_delete, workspace, summary), type="primary")
        _button("Keep it", "keep", summary, lambda: None)
    elif editing == ("name", summary.id):
        _name_form(workspace, summary)
    else:
        st.markdown(f"{_title(summary)} {_badges(summary)}  \n{_details(summary)}", width="stretch")
        opened = st.button("Open", key=f"saved.open.{summary.id}")
        _button("Rename", "rename", summary, partial(_edit, "name", summary))
        if isinstance(summary, ComparisonSummary):
            build, name = partial(_zip_of, workspace, summary.id), f"arise-comparison-{summary.id[:6]}.zip"
            download_button("Download", build, name, "application/zip", key=f"saved.Download.{summary.id}")
        else:
            _download(workspace, summary.id, "Download")
        _button("Delete", "ask", summary, partial(_edit, "delete", summary))
        if opened and isinstance(summary, ComparisonSummary):
            session.show_comparison(summary.id)
        elif opened:
            try:
                _show(workspace.open(summary.id))
            except AriseError as error:
                show_error(error)


def _name_form(workspace: Workspace, summary: Summary) -> None:
    key = f"saved.name.{summary.id}"
    with (
        st.form(f"saved.naming.{summary.id}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(f"A name for {plain(summary.source)}", summary.name, max_chars=LONGEST_NAME, key=key)
        save = partial(_act, lambda: _store(workspace, summary).rename(summary.id, st.session_state[key]))
        st.form_submit_button("Save", type="primary", key=f"saved.save.{summary.id}", on_click=save)
        st.form_submit_button("Cancel", on_click=_act, args=[lambda: None])


def _deleted_row(workspace: Workspace, summary: Summary) -> None:
    st.markdown(f":material/delete: Deleted {_title(summary)}  \n{_details(summary)}", width="stretch")
    undo = partial(workspace.restore, summary.id, _store(workspace, summary))
    _button("Undo", "undo", summary, undo, icon=":material/undo:")


def _store(workspace: Workspace, summary: Summary) -> RunStore:
    return workspace.comparisons if isinstance(summary, ComparisonSummary) else workspace.store


def _button(label: str, name: str, summary: Summary, action: Callable[[], None], **options: Any) -> None:
    st.button(label, key=f"saved.{name}.{summary.id}", on_click=_act, args=[action], **options)


def _act(action: Callable[[], None]) -> None:
    """Any button closes the row that was open."""
    st.session_state.pop(_EDITING, None)
    try:
        action()
    except AriseError as error:
        st.session_state[_PROBLEM] = str(error)


def _edit(what: str, summary: Summary) -> None:
    st.session_state[_EDITING] = what, summary.id


def _delete(workspace: Workspace, summary: Summary) -> None:
    shown = session.keep_run_in_address() or ""
    is_shown = summary.id in (shown, workspace.comparisons.holding(shown))
    (workspace.delete_comparison if isinstance(summary, ComparisonSummary) else workspace.delete)(summary.id)
    st.session_state.setdefault(_DELETED, {})[summary.id] = summary, time.time()
    session.forget_comparison(summary.id)
    if is_shown:
        session.select(None)


def _recently_deleted(present: list[Summary]) -> list[Summary]:
    ids, oldest = {summary.id for summary in present}, time.time() - UNDO_SECONDS
    deleted = st.session_state.get(_DELETED, {}).values()
    return [summary for summary, when in deleted if summary.id not in ids and when > oldest]


def _title(summary: Summary) -> str:
    return f"**{plain(summary.name or summary.source)}**"


def _badges(summary: Summary) -> str:
    if not summary.library:
        return ""
    if isinstance(summary, ComparisonSummary):
        progress = f":blue-badge[Comparison of {summary.contrasts}]"
        progress += f" :gray-badge[Unfinished, {summary.settled} done]" * (not summary.finished)
    elif summary.finished:
        progress = f":{'green' if summary.enriched else 'gray'}-badge[{summary.enriched} enriched]"
    else:
        progress = f":gray-badge[Unfinished, round {summary.rounds}]"
    return progress + " :orange-badge[Exploratory]" * summary.exploratory


def _details(summary: Summary) -> str:
    size = f"{summary.genes:,} genes" if summary.genes else ""
    if summary.up or summary.down:
        size += f" ({summary.up:,} up, {summary.down:,} down)"
    parts = [summary.name and summary.source, summary.comparison, size, summary.library, summary.oracle]
    return f":small[:gray[{plain(' · '.join(filter(None, [*parts, _ago(time.time() - summary.saved)])))}]]"


def _ago(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"


def _download(workspace: Workspace, run_id: str, label: str) -> None:
    build, name = partial(_file_of, workspace, run_id), f"arise-run-{run_id[:6]}.json"
    download_button(label, build, name, "application/json", key=f"saved.{label}.{run_id}")


def _file_of(workspace: Workspace, run_id: str) -> bytes:
    from arise_core.storage.runs import dump_run

    return dump_run(workspace.open(run_id).run)


def _zip_of(workspace: Workspace, comparison_id: str) -> bytes:
    from arise_core.storage.comparisons import dump_comparison

    return dump_comparison(workspace.open_comparison(comparison_id).comparison)


def _upload() -> None:
    about = "A run or a comparison, downloaded from here or written by `arise run` or `arise compare`"
    if (upload := take_upload(about, key="saved.file")) is not None:
        try:
            open_saved_file(upload)
        except AriseError as error:
            show_error(error)


def open_saved_file(upload: "Upload") -> None:
    """Add a downloaded run or comparison to the saved ones, and go to it."""
    from arise_core.storage.comparisons import parse_comparison
    from arise_core.storage.runs import parse_run

    workspace, memory = session.workspace(), limits().document_memory
    if upload.data.startswith(b"PK"):
        comparison = parse_comparison(upload.data, upload.name, most_memory=memory)
        session.show_comparison(workspace.add_comparison(comparison).id)
    _show(workspace.add(parse_run(unpack(upload.data, upload.name, memory), upload.name)))


def _show(worker: Worker) -> None:
    session.select(worker.id)
    session.go("results" if worker.state == "finished" else "run")
