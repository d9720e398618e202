from arise_core.dashboard.compare.page import render

render()
