import streamlit as st


def render() -> None:
    st.title("Results")
