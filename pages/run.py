from arise_core.dashboard.run.page import render

render()
