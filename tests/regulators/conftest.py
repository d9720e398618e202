import pytest

from tests.regulators.zenodo import stand_in


@pytest.fixture(autouse=True)
def zenodo(monkeypatch):
    with stand_in() as server:
        monkeypatch.setenv("ARISE_COLLECTRI_URL", server.url)
        yield server
