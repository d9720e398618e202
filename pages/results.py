from arise_core.dashboard.results.page import render

render()
