"""The list of saved runs: reopen, download, delete, upload."""

import time
from functools import partial

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.components import download_button
from arise_core.dashboard.limits import is_shared, limits
from arise_core.dashboard.text import plain, show_error
from arise_core.dashboard.uploads import take_upload
from arise_core.dashboard.worker import Worker
from arise_core.dashboard.workspace import Workspace
from arise_core.errors import AriseError
from arise_core.storage.store import Summary

_SHOWN_AT_FIRST = 5


def render() -> None:
    workspace = session.workspace()
    summaries = workspace.store.summaries()
    if is_shared():
        st.caption(f"Only this browser sees your runs. The server keeps them for {limits().kept_days} days.")
    elif not summaries:
        st.caption("Every run is saved here as it goes, so closing the tab loses nothing.")
    show_all = len(summaries) > _SHOWN_AT_FIRST and st.toggle(f"Show all {len(summaries)}", key="saved.all")
    for summary in summaries if show_all else summaries[:_SHOWN_AT_FIRST]:
        _row(workspace, summary)
    with st.expander("Open a run from a file", icon=":material/folder_open:"):
        _upload(workspace)


def unsaved_notice(worker: Worker) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(worker.unsaved), icon=":material/save:")
        st.button("Save again", on_click=worker.save)
        _download(session.workspace(), worker.id, "Download the run")


def _row(workspace: Workspace, summary: Summary) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(summary.source)}** {_badges(summary)}  \n{_details(summary)}", width="stretch")
        opened = st.button("Open", key=f"saved.open.{summary.id}")
        _download(workspace, summary.id, "Download")
        with st.popover("Delete"):
            st.markdown("Delete this run for good?")
            if st.button("Yes, delete it", key=f"saved.delete.{summary.id}", type="primary"):
                workspace.delete(summary.id)
                if session.keep_run_in_address() == summary.id:
                    session.select(None)
                st.rerun()
    if opened:
        try:
            _show(workspace.open(summary.id))
        except AriseError as error:
            show_error(error)


def _badges(summary: Summary) -> str:
    if not summary.library:
        return ""
    progress = (
        f":{'green' if summary.enriched else 'gray'}-badge[{summary.enriched} enriched]"
        if summary.finished
        else f":gray-badge[Unfinished, round {summary.rounds}]"
    )
    return progress + " :orange-badge[Exploratory]" * summary.exploratory


def _details(summary: Summary) -> str:
    parts = filter(None, [summary.library, summary.oracle, _ago(time.time() - summary.saved)])
    return f":small[:gray[{plain(' · '.join(parts))}]]"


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


def _upload(workspace: Workspace) -> None:
    upload = take_upload("A run downloaded from here, or the run.json of `arise run`", key="saved.file")
    if upload is None:
        return
    from arise_core.storage.runs import parse_run

    try:
        _show(workspace.add(parse_run(upload.data, upload.name)))
    except AriseError as error:
        show_error(error)


def _show(worker: Worker) -> None:
    session.select(worker.id)
    session.go("results" if worker.state == "finished" else "run")
