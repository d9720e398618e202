"""The Streamlit dashboard. No other package imports Streamlit."""
