import socket

import pytest
from click.testing import CliRunner

from arise_core.cli import main, serve
from arise_core.dashboard import server
from arise_core.dashboard.limits import is_shared


@pytest.fixture(autouse=True)
def served(monkeypatch):
    """Where the server would have listened, and whether for a class."""
    calls = []
    monkeypatch.setenv("ARISE_SHARED", "")
    monkeypatch.setattr(server, "run", lambda host, port: calls.append((host, port, is_shared())))
    monkeypatch.setattr(serve, "_announce", lambda *_: None)
    return calls


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as other:
        yield other.getsockname()[1]


def test_a_busy_port_is_named(busy_port):
    result = CliRunner().invoke(main, ["--port", str(busy_port)])
    assert result.exit_code == 1 and f"Port {busy_port} is in use" in result.output


@pytest.mark.parametrize("flags", [[], ["--shared"]])
def test_with_no_port_it_takes_the_next_free_one_on_loopback(served, busy_port, monkeypatch, flags):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    monkeypatch.setattr(serve, "_USUAL_PORTS", [busy_port, free])
    assert CliRunner().invoke(main, flags).exit_code == 0
    assert served == [("127.0.0.1", free, bool(flags))]


def test_another_host_needs_shared_mode(served, monkeypatch):
    monkeypatch.setattr(serve, "_free_port", lambda host, port: port)
    flags = ["--host", "classroom.invalid", "--port", "9000"]
    refused = CliRunner().invoke(main, flags)
    assert refused.exit_code == 2 and "--shared" in refused.output and not served

    CliRunner().invoke(main, flags, env={"ARISE_SHARED": "1"})
    assert served == [("classroom.invalid", 9000, True)]
