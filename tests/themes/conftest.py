import pytest

from arise_core.oracles.language import sender
from tests import worlds


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(sender, "BACKOFF_SECONDS", (0.001, 0.002, 0.004))


@pytest.fixture(scope="session")
def genes():
    """S0 and half of the hidden response are up, and S2 is down."""
    return worlds.gene_list([*range(30), *range(1900, 1950)], range(120, 150), noise=100)
