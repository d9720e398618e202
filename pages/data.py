from arise_core.dashboard.data.page import render

render()
