import pytest

from arise_core.dashboard import session


@pytest.fixture
def stay_on_page(monkeypatch):
    """Starting a run does not move on to the Run page. The browser tests follow it there."""
    monkeypatch.setattr(session, "go", lambda page: None)
