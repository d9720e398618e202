"""The buttons, the slider and the speed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core.dashboard.components import timeline
from arise_core.dashboard.run.connection import with_changed_settings
from arise_core.dashboard.run.playback import SPEEDS, Playback
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run

_SPEED = "run-speed"


def controls(playback: Playback, run: Run, shown: int) -> None:
    worker = playback.worker

    def onward(action: Callable[[], None]) -> Callable[[], None]:
        return partial(with_changed_settings, worker, action)

    at_end = playback.cursor is None
    over = at_end and run.finished
    blocked = at_end and worker.needs_oracle
    calls = [played.number for played in run.rounds if any(c.status == "enriched" for c in played.changes)]
    with st.container(horizontal=True, vertical_alignment="center", key="run-controls"):
        # Two keys, so that a late click on Pause cannot start a replay.
        label, icon, key, action = (
            ("Pause", "pause", "run-pause", playback.pause)
            if playback.playing
            else (
                "Replay" if over else "Play",
                "replay" if over else "play_arrow",
                "run-play",
                onward(playback.play),
            )
        )
        st.button(
            label,
            icon=f":material/{icon}:",
            key=key,
            on_click=action,
            type="secondary" if over else "primary",
            disabled=blocked and not playback.playing,
            width=100,
        )
        for label, icon, key, action, disabled in (
            ("Back", "chevron_left", "run-back", playback.back, not shown),
            ("Step", "chevron_right", "run-step", onward(playback.step), over or blocked),
            ("Run to the end", "last_page", "run-run_to_end", onward(playback.run_to_end), over or blocked),
        ):
            st.button(
                label,
                icon=f":material/{icon}:",
                key=key,
                on_click=action,
                disabled=disabled,
            )
        timeline(
            shown,
            len(run.rounds),
            marks=calls,
            colour=STATUS_COLOURS["enriched"],
            key="run-timeline",
            on_seek=playback.seek,
        )
        st.session_state[_SPEED] = min(SPEEDS, key=lambda speed: abs(SPEEDS[speed] - worker.delay))
        st.segmented_control(
            "Speed",
            list(SPEEDS),
            key=_SPEED,
            required=True,
            label_visibility="collapsed",
            on_change=lambda: playback.set_speed(st.session_state[_SPEED]),
        )
