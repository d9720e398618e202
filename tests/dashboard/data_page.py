"""Working the Data page under AppTest."""

from arise_core.dashboard.workspace import Workspace
from tests.dashboard.app import open_page
from tests.dashboard.tables import csv, planted_table


def upload(app, label, content, name="table.csv"):
    uploader = next(widget for widget in app.file_uploader if widget.label.startswith(label))
    uploader.set_value((name, content, "application/octet-stream")).run()
    assert not app.exception
    return app


def with_table(content=None, name="table.csv"):
    app = open_page()
    # The four libraries of the default would take most of each test's time.
    app.session_state["data.libraries"] = ["hallmark"]
    return upload(app, "A differential", content or csv(planted_table()), name)


def button(app, label):
    return next(widget for widget in app.button if widget.label == label)


def figure(app, label):
    return next(metric.value for metric in app.metric if metric.label == label)


def said(app):
    """All the page's prose, as it reads."""
    kinds = (app.markdown, app.caption, app.info, app.success, app.warning, app.error)
    return "\n".join(element.value for kind in kinds for element in kind).replace("\\", "")


def workspace_of(app):
    return Workspace(app.session_state.get("session.visitor"))


def started(app):
    """Start the run, and give its worker, paused."""
    app.button(key="data.start").click().run()
    assert not app.exception and not app.error, said(app)
    worker = workspace_of(app).open(app.session_state["session.run"])
    worker.pause()
    worker.wait()
    return worker
