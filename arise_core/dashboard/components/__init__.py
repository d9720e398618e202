"""Stand-ins for those of Streamlit's elements that cannot keep up with a playing run."""

from arise_core.dashboard.components.download import download_button
from arise_core.dashboard.components.panel import live_panel
from arise_core.dashboard.components.plot import is_narrow, live_plot, load_scripts
from arise_core.dashboard.components.timeline import timeline

__all__ = ["download_button", "is_narrow", "live_panel", "live_plot", "load_scripts", "timeline"]
