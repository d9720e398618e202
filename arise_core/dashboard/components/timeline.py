"""A slider over the rounds. Streamlit's own is rebuilt whenever its end moves, even during a drag."""

from collections.abc import Callable

import streamlit as st

from arise_core.dashboard.components.register import register

_timeline = register("timeline")


def timeline(
    shown: int, last: int, *, marks: list[int], colour: str, key: str, on_seek: Callable[[int | None], None]
) -> None:
    """`on_seek` gets a round, or None for the far end, which may have moved on. `marks` get a tick."""
    _timeline(
        key=key,
        data={"shown": shown, "last": last, "marks": marks, "colour": colour},
        on_seek_change=lambda: on_seek(st.session_state[key]["seek"]["round"]),
    )
