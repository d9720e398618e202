"""A download button whose file is still there when the browser comes for it."""

from collections.abc import Callable
from copy import copy
from threading import Thread, Timer
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

_KEPT_SECONDS = 300


def download_button(
    label: str, build: Callable[[], bytes | str], file_name: str, mime: str, **options: Any
) -> None:
    """`build` runs when the button is pressed, and the page does not rerun. `options` are Streamlit's.

    Streamlit gives a file built on demand to no session, and drops it once two scripts have ended in any tab.
    A playing run ends four a second. So the same file is given to a made-up session, for a few minutes.
    """
    context: Any = get_script_run_ctx()

    def build_and_keep() -> bytes:
        built = build()
        content = built.encode() if isinstance(built, str) else built
        files, owner = runtime.get_instance().media_file_mgr, copy(context)
        owner.session_id = uuid4().hex
        adding = Thread(target=files.add, args=(content, mime, "download", file_name, True))
        add_script_run_ctx(adding, owner).start()
        adding.join()
        release = Timer(_KEPT_SECONDS, files.clear_session_refs, [owner.session_id])
        release.daemon = True
        release.start()
        return content

    st.download_button(label, build_and_keep, file_name, mime, on_click="ignore", **options)
