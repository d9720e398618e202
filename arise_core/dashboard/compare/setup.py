"""Setting a comparison up: its contrasts on the left, the choices for all of them on the right."""

import streamlit as st

from arise_core.comparing import start_comparison
from arise_core.dashboard import compare_inputs, session, uploads
from arise_core.dashboard.compare import contrast_editor, reading
from arise_core.dashboard.data.library_panel import library_panel
from arise_core.dashboard.data.method_panel import method_panel
from arise_core.dashboard.data.oracle_panel import oracle_panel
from arise_core.dashboard.obstacles import Obstacles
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError
from arise_core.inputs import Upload
from arise_core.inputs.options import listed


def render(files: list[Upload]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="data-heading"):
        st.title(plain(listed((file.name for file in files), 1)), width="stretch")
        st.button("Use other data", icon=":material/arrow_back:", on_click=compare_inputs.clear)
        start_box = st.container(width="content")
    notice = st.container()
    left, right = st.columns([3, 2], gap="medium")
    library_box, gene_box, oracle_box = (right.container(border=True) for _ in range(3))
    obstacles = Obstacles()
    attempt = obstacles.attempt

    with gene_box:
        reading.thresholds()
        with st.expander("Your own background", expanded=compare_inputs.BACKGROUND in st.session_state):
            background = uploads.kept_upload("Every gene that was measured", key=compare_inputs.BACKGROUND)
    with library_box:
        pathways = library_panel()
    with left:
        st.subheader("Contrasts")
        found = reading.read(files, background=background, library=pathways.gmt)
        editor_box = st.container()
        with st.expander("Add more files", icon=":material/add:"):
            compare_inputs.uploader("More tables")
    if found is None:
        obstacles.append("First settle how the data is read.")
    with library_box:
        library = attempt(lambda: pathways.load(next(iter(found.lists.values()), None) if found else None))
    with editor_box:
        chosen = attempt(lambda: contrast_editor.render(found, library)) if found else None
    with right.expander("Method settings", icon=":material/tune:"):
        method = attempt(method_panel)
    with oracle_box:
        runnable = chosen.runnable if chosen else []
        make_oracle = attempt(lambda: oracle_panel(library, method and method.settings, runnable))

    pressed = start_box.button(**obstacles.start_button("Start the comparison"), key="compare.start")
    if pressed and chosen and not obstacles:
        with notice:
            try:
                with st.spinner("Setting up the comparison…"):
                    loop = start_comparison(
                        chosen.lists, library, make_oracle(), unread=chosen.unread, **method.keywords
                    )
                    session.begin_comparison(loop.comparison, loop.oracle)
            except AriseError as error:
                show_error(error)
