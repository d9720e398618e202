import pytest
from playwright.sync_api import expect

from tests.browser.harness import CHROMIUM, PATIENCE_MS, Server, Visitor, open_browser

expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright is open, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def visitor(browser):
    with Visitor(browser) as visitor:
        yield visitor
    assert visitor.faults == []


@pytest.fixture
def page(visitor):
    """Fails the test on any request off loopback, or any exception shown by Streamlit."""
    return visitor.new_tab()
