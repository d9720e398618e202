from arise_core.dashboard.explain.page import render

render()
