"""Small JavaScript wrappers that update in place, where Streamlit's own elements would be rebuilt."""

from arise_core.dashboard.components.panel import live_panel
from arise_core.dashboard.components.plot import live_plot, load_scripts
from arise_core.dashboard.components.timeline import timeline

__all__ = ["live_panel", "live_plot", "load_scripts", "timeline"]
