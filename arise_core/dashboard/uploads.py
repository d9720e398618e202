"""Uploaded files, held by the server within a limit.

Streamlit's own uploader forgets a file when the page changes, yet keeps its bytes while the tab is open.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from arise_core.dashboard.limits import limits
from arise_core.dashboard.text import plain

if TYPE_CHECKING:
    from arise_core.inputs import Upload

# By digest, least recently used first.
_held: OrderedDict[str, bytes] = OrderedDict()
_lock = Lock()


def take_upload(label: str, *, key: str, help: str | None = None) -> "Upload | None":
    """An uploader that gives a file once, in the run after it arrives, and is then empty again."""
    return _uploader(label, key, help, several=False)


def take_uploads(label: str, *, key: str, help: str | None = None) -> "list[Upload]":
    """As `take_upload`, for any number of files at once."""
    return _uploader(label, key, help, several=True) or []


def _uploader(label: str, key: str, help: str | None, several: bool) -> Any:
    taken = st.session_state.pop(f"{key}.taken", None)
    widget = f"{key}.{st.session_state.get(f'{key}.count', 0)}"
    options: dict[str, Any] = {"accept_multiple_files": several, "on_change": _take, "args": (key, widget)}
    st.file_uploader(label, key=widget, help=help, **options)
    return taken


def hand_over(key: str, use: Callable[[Any], None]) -> None:
    """Pass on the file, or the list of files, that has just arrived.

    It waits until `use` is done, as a rerun may cut that short.
    """
    if taken := st.session_state.get(f"{key}.taken"):
        use(taken)
        forget(f"{key}.taken")


def kept_upload(label: str, *, key: str, help: str | None = None) -> "Upload | None":
    """An uploader whose file stays until the user removes it."""
    hand_over(key, lambda taken: keep(key, taken))
    if (upload := kept(key)) is None:
        return take_upload(label, key=key, help=help)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":small[:gray[{label}]]  \n**{plain(upload.name)}**", width="stretch")
        st.button("Remove", key=f"{key}.remove", on_click=forget, args=(key,))
    return upload


def keep(key: str, upload: "Upload") -> None:
    st.session_state[key] = (upload.name, _hold(upload.data))


def kept(key: str) -> "Upload | None":
    if key not in st.session_state:
        return None
    from arise_core.inputs import Upload

    name, digest = st.session_state[key]
    if (data := _fetch(digest)) is None:
        forget(key)
        st.info(f"The server needed room and let go of {plain(name)}. Upload it again.")
        return None
    return Upload(name, data)


def forget(key: str) -> None:
    st.session_state.pop(key, None)


def _take(key: str, widget: str) -> None:
    from arise_core.inputs import Upload

    if not (arrived := st.session_state.get(widget)):
        return
    files = arrived if isinstance(arrived, list) else [arrived]
    taken = [Upload(file.name, file.getvalue()) for file in files]
    st.session_state[f"{key}.taken"] = taken if isinstance(arrived, list) else taken[0]
    st.session_state[f"{key}.count"] = st.session_state.get(f"{key}.count", 0) + 1
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def _hold(data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    with _lock:
        _held[digest] = data
        _held.move_to_end(digest)
        while len(_held) > 1 and sum(map(len, _held.values())) > limits().held_upload_bytes:
            _held.popitem(last=False)
    return digest


def _fetch(digest: str) -> bytes | None:
    with _lock:
        if digest in _held:
            _held.move_to_end(digest)
        return _held.get(digest)
