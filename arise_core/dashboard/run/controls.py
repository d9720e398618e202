"""The buttons, the slider and the speed."""

import streamlit as st

from arise_core.dashboard.components import timeline
from arise_core.dashboard.run.playback import SPEEDS, Playback
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run

_SPEED = "run-speed"


def controls(playback: Playback, run: Run, shown: int) -> None:
    worker = playback.worker
    at_end = playback.cursor is None
    over = at_end and run.finished
    blocked = at_end and worker.needs_oracle
    calls = [played.number for played in run.rounds if any(c.status == "enriched" for c in played.changes)]
    with st.container(horizontal=True, vertical_alignment="center", key="run-controls"):
        # Two keys, so that a late click on Pause cannot start a replay.
        label, icon, key, action = (
            ("Pause", "pause", "run-pause", playback.pause)
            if playback.playing
            else ("Replay" if over else "Play", "replay" if over else "play_arrow", "run-play", playback.play)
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
        for label, icon, action, disabled in (
            ("Back", "chevron_left", playback.back, not shown),
            ("Step", "chevron_right", playback.step, over or blocked),
            ("Run to the end", "last_page", playback.run_to_end, over or blocked),
        ):
            st.button(
                label,
                icon=f":material/{icon}:",
                key=f"run-{action.__name__}",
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
