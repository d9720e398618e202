"""The Learn page: one lesson at a time, chosen by `?lesson=`."""

import streamlit as st

from arise_core.dashboard.components import live_plot, load_scripts
from arise_core.dashboard.learn.controls import CONTROLS
from arise_core.dashboard.session import go
from arise_core.dashboard.text import is_dark
from arise_core.lessons import world
from arise_core.lessons.course import LESSONS, Lesson
from arise_core.lessons.panels import Panel
from arise_core.plot.layout import styled

_PARAMETER = "lesson"
_PICKER = "learn-lesson"
_SLUGS = [lesson.slug for lesson in LESSONS]
# Prose is hard to read across a wide screen.
_TEXT_WIDTH = 900
# Streamlit keeps the scroll position, which would open the next lesson at its end.
# The name of the lesson makes the script run once for each.
_TO_TOP = "<script>/* {} */ document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)</script>"


def render() -> None:
    place = _place_in_address()
    lesson = LESSONS[place]
    _picker(lesson)
    if not place:
        st.caption(
            "How ARISE works, in eleven lessons and about forty-five minutes. You need no data and no key."
        )
    st.title(lesson.title)
    st.markdown(lesson.text, width=_TEXT_WIDTH)
    _experiment(lesson)
    with st.container(width=_TEXT_WIDTH):
        st.markdown(f"**Think it through.** {lesson.question}")
        # The keys fold both away again in the next lesson.
        with st.expander("Show the answer", icon=":material/lightbulb:", key=f"learn-answer-{lesson.slug}"):
            st.markdown(lesson.answer)
        with st.expander("The formula", icon=":material/function:", key=f"learn-formula-{lesson.slug}"):
            st.markdown(lesson.formula)
    _footer(place)
    st.html(_TO_TOP.format(lesson.slug), unsafe_allow_javascript=True)
    load_scripts()


def _place_in_address() -> int:
    """A lesson goes by its name or its number. Anything else opens the first."""
    asked = st.query_params.get(_PARAMETER, "").strip().lower()
    return next((place for place, slug in enumerate(_SLUGS) if asked in (slug, str(place + 1))), 0)


def _open(slug: str) -> None:
    st.query_params[_PARAMETER] = slug


def _picker(lesson: Lesson) -> None:
    st.session_state[_PICKER] = lesson.slug
    labels = {each.slug: f"{number}. {each.label}" for number, each in enumerate(LESSONS, start=1)}
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.segmented_control(
            "Lesson",
            _SLUGS,
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            on_change=lambda: _open(st.session_state[_PICKER]),
            key=_PICKER,
        )
        with st.popover("The toy world", icon=":material/public:"):
            _toy_world()


def _toy_world() -> None:
    st.markdown(
        f"Twelve Hallmark pathways, trimmed to well-known genes, in a background of {world.BACKGROUND:,} "
        "genes. They overlap, as real pathways do."
    )
    for theme, pathways in world.THEMES.items():
        st.markdown(f"##### {theme}")
        for name in pathways:
            st.markdown(f"**{name}** :small[:gray[{', '.join(world.members(name))}]]")


def _experiment(lesson: Lesson) -> None:
    with st.container(border=True):
        controls, display = st.columns([1, 3.2], gap="medium")
        with controls:
            st.markdown(f"**Try it.** {lesson.task}")
            outcome = CONTROLS[lesson.slug]()
        with display:
            panels = outcome.panels()
            for number, (column, panel) in enumerate(
                zip(st.columns(len(panels)), panels, strict=True), start=1
            ):
                with column:
                    _draw(panel, f"lesson-{lesson.slug}-{number}")
            st.info(outcome.reading, icon=":material/insights:")


def _draw(panel: Panel, key: str) -> None:
    st.markdown(f"**{panel.title}**", help=panel.help)
    live_plot(styled(panel.figure, is_dark()), key=key, height=panel.height, filename=key)


def _footer(place: int) -> None:
    with st.container(horizontal=True):
        if place:
            st.button(
                "Back",
                icon=":material/arrow_back:",
                on_click=_open,
                args=[_SLUGS[place - 1]],
                key="learn-back",
            )
        if place + 1 < len(LESSONS):
            following = LESSONS[place + 1]
            st.button(
                f"Next: {following.title}",
                type="primary",
                on_click=_open,
                args=[following.slug],
                key="learn-next",
            )
        elif st.button("Now try it on real data", type="primary", key="learn-done"):
            go("data")
    st.caption(
        "Every figure is computed by the engine that analyses your data. The model in these lessons is "
        "simulated: it is not a language model."
    )
