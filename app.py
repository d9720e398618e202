"""For `streamlit run app.py`. The `arise` command serves the same dashboard."""

import streamlit as st

from arise_core.dashboard import server

server.configure()
app = st.App(server.NAVIGATION, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
