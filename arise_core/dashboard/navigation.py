"""The script that Streamlit runs for every page."""

import streamlit as st

from arise_core.dashboard import preload, session
from arise_core.dashboard.text import show_error
from arise_core.dashboard.theme import ICON, apply_theme
from arise_core.errors import AriseError

# The pages have no icons: the browser would fetch each from Google for the tab.
_PAGES = ("data", "run", "results", "explain", "compare", "learn")

page = st.navigation(
    [st.Page(session.script(name), title=name.title(), default=name == "data") for name in _PAGES],
    position="top",
)
with preload.drawing():
    st.set_page_config(page_title=f"{page.title} · ARISE", page_icon=str(ICON), layout="wide")
    apply_theme()
    session.keep_run_in_address()
    session.import_page(page.title.lower())
    try:
        page.run()
    except AriseError as error:
        show_error(error)
