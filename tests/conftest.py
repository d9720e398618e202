import os
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def real_main_module(main=sys.modules["__main__"]):
    """Streamlit leaves its script in this place, and a process started later would run that again."""
    yield
    sys.modules["__main__"] = main


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's saved runs, keys or provider addresses."""
    monkeypatch.setenv("ARISE_HOME", str(tmp_path_factory.mktemp("home")))
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_CUSTOM_HEADERS", "_AUTH_TOKEN")):
            monkeypatch.delenv(name)
