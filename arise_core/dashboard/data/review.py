"""The Data page once there is an input: what was read on the left, the choices on the right."""

import streamlit as st

from arise_core.api import start
from arise_core.dashboard import saved_runs, session, uploads
from arise_core.dashboard.data import gene_panel, questions, understood
from arise_core.dashboard.data.form import SOURCE, current_form
from arise_core.dashboard.data.library_panel import library_panel
from arise_core.dashboard.data.method_panel import method_panel
from arise_core.dashboard.data.oracle_panel import oracle_panel
from arise_core.dashboard.data.reading import heavy_work, inspect
from arise_core.dashboard.data.themes_panel import themes_panel
from arise_core.dashboard.obstacles import Obstacles
from arise_core.dashboard.text import plain, show_error
from arise_core.errors import AriseError
from arise_core.inputs import Inspection, Upload
from arise_core.oracles.language.config import PROVIDERS


def render(source: Upload) -> None:
    form = current_form()
    with st.container(horizontal=True, vertical_alignment="center", key="data-heading"):
        st.title(plain(source.name), width="stretch")
        st.button("Use other data", icon=":material/arrow_back:", on_click=uploads.forget, args=(SOURCE,))
        top_start = st.container(width="content")
    top_notice = st.container()
    left, right = st.columns([3, 2], gap="medium")
    gene_box, library_box, oracle_box, theme_box = (right.container(border=True) for _ in range(4))
    gene_box.subheader("Genes")
    thresholds, background_box = gene_box.container(), gene_box.container()

    # The reader needs the background and the user's own gene sets, so those controls are read first.
    with background_box:
        background = gene_panel.background_control(form)
    with library_box:
        pathways = library_panel()
    found: Inspection | None = None
    with left:
        try:
            found = inspect(source, **form.reader_options, background=background, library=pathways.gmt)
        except AriseError as error:
            show_error(error)
        if found:
            questions.ask(found, form)
            understood.show(found, form)
        with st.expander("Saved runs", icon=":material/history:"):
            saved_runs.render()
    with thresholds:
        gene_panel.thresholds(found, form)
    genes = found.genes if found else None

    obstacles = Obstacles([] if genes else ["First settle how the data is read."])
    attempt = obstacles.attempt
    with theme_box:
        themes = themes_panel(genes, st.session_state.get("oracle.name") in PROVIDERS)
    with library_box:
        themes_alone = themes and not pathways.keys and not pathways.hypotheses
        library = None if themes_alone else attempt(lambda: pathways.load(genes))
    with right.expander("Method settings", icon=":material/tune:"):
        method = attempt(method_panel)
    with oracle_box:
        make_oracle = attempt(
            lambda: oracle_panel(library, method and method.settings, [genes] if genes else [], **themes)
        )

    button = obstacles.start_button("Start the run")
    from_top = top_start.button(**button, key="data.start")
    from_bottom = right.button(**button, key="data.start_below", width="stretch")
    if genes and not obstacles and (from_top or from_bottom):
        with top_notice if from_top else right:
            try:
                with st.spinner("Setting up the run…"):
                    oracle = make_oracle()
                    with heavy_work:
                        loop = start(
                            genes,
                            library,
                            oracle,
                            **method.keywords,
                            **themes,
                            hypotheses=pathways.hypotheses,
                        )
                session.begin(loop)
            except AriseError as error:
                show_error(error)
