"""Small JavaScript wrappers that update in place, where Streamlit's own elements would be rebuilt."""

from arise_core.dashboard.components.plot import live_plot, load_scripts

__all__ = ["live_plot", "load_scripts"]
