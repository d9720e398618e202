"""Figures of a run. No Streamlit here."""
