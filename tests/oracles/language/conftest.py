import pytest

from arise_core.oracles.language import sender
from tests.oracles.language.small_world import SETS
from tests.stand_in_server import StandInServer


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(sender, "BACKOFF_SECONDS", (0.001, 0.002, 0.004))


@pytest.fixture
def server():
    with StandInServer(SETS) as running:
        yield running


@pytest.fixture(params=["anthropic", "openai"])
def provider(request):
    return request.param
