from arise_core.dashboard.learn.page import render

render()
