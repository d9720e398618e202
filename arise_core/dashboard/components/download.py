"""A download button whose file is still there when the browser comes for it."""

from collections.abc import Callable
from threading import Timer
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit import runtime

_KEPT_SECONDS = 300


def download_button(
    label: str, build: Callable[[], bytes | str], file_name: str, mime: str, **options: Any
) -> None:
    """`build` runs when the button is pressed, and the page does not rerun. `options` are Streamlit's.

    Streamlit gives a file built on demand no owner, and drops it once any two scripts have ended, in any tab.
    A playing run ends four a second. So the same file is registered here with an owner, for a few minutes.
    """

    def build_and_keep() -> bytes:
        built = build()
        content = built.encode() if isinstance(built, str) else built
        files, owner = runtime.get_instance().media_file_mgr, uuid4().hex
        files.add(content, mime, owner, file_name, is_for_static_download=True)
        # An owner lets go of a file by taking another.
        release = Timer(_KEPT_SECONDS, files.add, (b"", mime, owner))
        release.daemon = True
        release.start()
        return content

    st.download_button(label, build_and_keep, file_name, mime, on_click="ignore", **options)
