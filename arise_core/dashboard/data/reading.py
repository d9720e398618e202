"""The reader's work, kept between the many reruns of a page."""

from threading import BoundedSemaphore
from typing import Any

import streamlit as st

from arise_core.inputs import Inspection, Upload, inspect_source

# Reading a table or setting up a run takes far more memory than holding one.
heavy_work = BoundedSemaphore(2)


def fingerprint(upload: Upload) -> tuple[str, int, int]:
    """Python remembers the hash of bytes, so a large file is read through only once."""
    return upload.name, len(upload.data), hash(upload.data)


@st.cache_resource(max_entries=16, ttl=900, hash_funcs={Upload: fingerprint}, show_spinner="Reading…")
def inspect(source: Upload, **options: Any) -> Inspection:
    with heavy_work:
        return inspect_source(source, **options)
