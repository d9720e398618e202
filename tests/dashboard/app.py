"""The whole dashboard under AppTest."""

from streamlit.testing.v1 import AppTest

from arise_core.dashboard.server import NAVIGATION
from arise_core.dashboard.session import script
from arise_core.dashboard.workspace import Workspace


def open_page(page="data", saved=None, **params):
    """`saved` is a run to show. The other keywords go into the address."""
    app = AppTest.from_file(NAVIGATION, default_timeout=60)
    # Any secret here hides the developer's own secrets file.
    app.secrets["TESTING"] = "yes"
    if page != "data":
        app.run().switch_page(str(script(page)))
    if saved is not None:
        params["run"] = Workspace().add(saved).id
    app.query_params.update(params)
    return app.run()
