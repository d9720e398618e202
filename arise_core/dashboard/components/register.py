"""A component from the script and the style sheet that lie beside this file."""

from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer


def register(name: str) -> ComponentRenderer:
    """No shadow root: Plotly keeps its styles in the document's head."""
    script, style = (Path(__file__).with_name(f"{name}.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return st.components.v2.component(f"arise_{name}", js=script, css=style, isolate_styles=False)
