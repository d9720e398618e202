import asyncio

import pytest

from arise_core.dashboard import limits
from arise_core.dashboard.gate import Gate
from arise_core.inputs.files.sources import MAX_FILE_BYTES

HERE = "127.0.0.1:8501"


async def pass_through(gate, kind, **headers):
    sent = []

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in (headers | {"host": HERE}).items()]
    await gate({"type": kind, "scheme": "http", "headers": pairs}, None, send)
    return sent[0]


async def app(scope, receive, send):
    await send({"type": "http.response.start" if scope["type"] == "http" else "accepted", "headers": []})
    await asyncio.sleep(0)


def cookie(**headers):
    return (
        dict(asyncio.run(pass_through(Gate(app), "http", **headers))["headers"])
        .get(b"set-cookie", b"")
        .decode()
    )


def test_only_a_new_visitor_of_a_class_gets_a_cookie(monkeypatch):
    assert cookie(accept="text/html") == ""
    monkeypatch.setenv("ARISE_SHARED", "1")
    given = cookie(accept="text/html")
    assert "HttpOnly" in given and given != cookie(accept="text/html")
    assert cookie(accept="text/html", cookie=given.partition(";")[0]) == ""
    assert cookie(accept="text/html", cookie="arise_visitor=garbled")


@pytest.mark.parametrize(("origin", "outcome"), [(HERE, "accepted"), ("127.0.0.1:9", "websocket.close")])
def test_a_page_of_another_site_cannot_connect(origin, outcome):
    assert asyncio.run(pass_through(Gate(app), "websocket", origin=f"http://{origin}"))["type"] == outcome


def test_open_tabs_are_bounded_and_a_closed_one_makes_room(monkeypatch):
    monkeypatch.setattr(limits, "PERSONAL", limits.Limits(open_tabs=2))
    gate = Gate(app)

    async def three_at_once():
        return [m["type"] for m in await asyncio.gather(*(pass_through(gate, "websocket") for _ in range(3)))]

    for _ in range(2):
        assert asyncio.run(three_at_once()) == ["accepted", "accepted", "websocket.close"]


def test_the_upload_limit_is_the_readers():
    assert limits.PERSONAL.upload_bytes == MAX_FILE_BYTES
