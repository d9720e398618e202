"""Stand-ins for those of Streamlit's elements that cannot keep up with a playing run."""

from arise_core.dashboard.components.board import live_board
from arise_core.dashboard.components.download import download_button
from arise_core.dashboard.components.plot import chart_input, is_narrow, live_plot, load_scripts
from arise_core.dashboard.components.timeline import timeline

__all__ = [
    "chart_input",
    "download_button",
    "is_narrow",
    "live_board",
    "live_plot",
    "load_scripts",
    "timeline",
]
