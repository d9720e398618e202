"""Themes with no key: two prompts to copy to a chat assistant, and a box for each reply."""

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.data.themes_panel import experiment_box
from arise_core.dashboard.text import plain, show_error
from arise_core.dashboard.worker import Worker
from arise_core.enrichment.split import can_split
from arise_core.errors import AriseError
from arise_core.inputs.options import counted
from arise_core.loop.themes import theme_request
from arise_core.oracles.proposals import Proposal, ThemeRequest
from arise_core.oracles.themes import pasted
from arise_core.oracles.themes.prompts import proposal_for_chat
from arise_core.oracles.themes.replies import Suggested
from arise_core.results.run import Run
from arise_core.text import themes as words
from arise_core.text.findings import explains_little

_BOX_HEIGHT = 170
# The code box's own `height` would clip the copy button, which stands above it.
_STYLE = f'<style>[class*="st-key-copyable-prompt"] pre {{ max-height: {_BOX_HEIGHT}px; }}</style>'


def themes_offer(worker: Worker, run: Run) -> None:
    """On a finished run that can still take themes. It stands out when the run explains little."""
    earlier = words.proposal_of(run.study)
    if not run.finished or not pasted.can_follow(earlier):
        return
    is_wanted = earlier is None and explains_little(run)
    if not can_split(run.study.genes):
        if is_wanted:
            st.caption(f"This list is too short to ask a chat assistant for themes. {words.TOO_SHORT}")
        return
    label = (
        "Try more themes from a chat assistant"
        if earlier
        else "Ask a chat assistant for themes (no key needed)"
    )
    if is_wanted:
        label = "**A chat assistant may see what no library lists.** Ask one for themes: no key is needed."
    key = f"themes.{worker.id}.{len(earlier.exchanges) if earlier else 0}"
    box = st.expander(
        label, icon=":material/lightbulb:" if is_wanted else ":material/forum:", key=key, on_change="rerun"
    )
    if box.open:
        with box:
            _exchange(worker, run, earlier, key)


def _exchange(worker: Worker, run: Run, earlier: Proposal | None, key: str) -> None:
    st.html(_STYLE)
    st.markdown(words.ABOUT)
    st.info(words.FRESH_CHAT, icon=":material/visibility_off:")
    if earlier and earlier.themes:
        st.warning(words.TRYING_AGAIN, icon=":material/warning:")
    if run.study.themes:
        request = run.study.themes.request
    else:
        request = theme_request(run.study.genes, run.study.settings.seed, experiment_box(f"{key}.experiment"))
    first = _step(1, "Copy this into a new chat", proposal_for_chat(request), f"{key}.first")
    try:
        if first.strip():
            suggested = pasted.read_proposal(request, first)
            _finish(worker, request, earlier, first, suggested, key)
    except AriseError as error:
        show_error(error)


def _finish(
    worker: Worker,
    request: ThemeRequest,
    earlier: Proposal | None,
    first: str,
    suggested: Suggested,
    key: str,
) -> None:
    if not suggested.themes:
        st.info("The assistant saw no theme in these genes. That is an answer too.", icon=":material/info:")
        if earlier is None and st.button("Keep this answer in the run", key=f"{key}.keep"):
            _test(worker, pasted.read_exchange(request, first), request)
        return
    names = "; ".join(suggested.names)
    st.success(plain(f"Read {counted(len(suggested.themes), 'theme')}: {names}."), icon=":material/check:")
    _warn(suggested.faults)
    second = _step(3, "Copy this into another new chat", pasted.second_prompt(suggested), f"{key}.second")
    if not second.strip():
        return
    read = pasted.read_exchange(request, first, second)
    counts = "; ".join(f"{len(theme.genes)} for {theme.name}" for theme in read.themes if theme.genes)
    st.success(plain(f"Read their genes: {counts}."), icon=":material/check:")
    _warn(read.faults[len(suggested.faults) :])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        assistant = st.text_input(
            "Which assistant and version? (optional, for the methods)",
            max_chars=100,
            key=f"{key}.by",
            width=420,
        )
        if st.button("Test these themes", type="primary", icon=":material/play_arrow:", key=f"{key}.test"):
            latest = pasted.read_exchange(request, first, second, assistant)
            _test(worker, pasted.after_earlier(earlier, latest), request)


def _step(number: int, title: str, prompt: str, key: str) -> str:
    copy, paste = st.columns(2)
    with copy.container(gap="xsmall"):
        st.markdown(f"**{number}. {title}**")
        # The page's style for this key keeps the copy button in view, as a touch screen needs.
        st.container(key=f"copyable-prompt-{number}").code(prompt, language=None, wrap_lines=True)
    with paste.container(gap="xsmall"):
        st.markdown(f"**{number + 1}. Paste its whole reply**")
        reply = st.text_area(
            f"The reply to prompt {number // 2 + 1}",
            height=_BOX_HEIGHT,
            label_visibility="collapsed",
            key=key,
            persist_state="session",
        )
        # A click anywhere sends the box's text. The button is a place to click.
        st.button("Read the reply", key=f"{key}.read")
    return reply


def _warn(faults: tuple[str, ...]) -> None:
    if faults:
        st.warning(plain(" ".join(faults)), icon=":material/warning:")


def _test(worker: Worker, proposal: Proposal, request: ThemeRequest) -> None:
    from arise_core.api import with_themes

    worker.reopen(lambda run: with_themes(run, proposal, request.experiment))
    if worker.needs_oracle:
        worker.play()
        session.go("run")
    with st.spinner("Testing the themes on the unseen genes…"):
        worker.run_to_end()
        worker.wait()
    st.rerun()
