"""A component from the scripts and the style sheets that lie beside this file."""

from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer


def register(*parts: str) -> ComponentRenderer:
    """Named after its last part. No shadow root: Plotly keeps its styles in the document's head."""
    script, style = (
        "\n".join(Path(__file__).with_name(f"{part}.{kind}").read_text("utf-8") for part in parts)
        for kind in ("js", "css")
    )
    return st.components.v2.component(f"arise_{parts[-1]}", js=script, css=style, isolate_styles=False)
