"""What happens to a request before Streamlit sees it."""

import re
import secrets
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arise_core.dashboard.limits import is_shared, limits

VISITOR_COOKIE = "arise_visitor"
_COOKIE_SECONDS = 90 * 24 * 3600


def new_visitor() -> str:
    return secrets.token_hex(16)


def is_visitor(token: object) -> bool:
    return isinstance(token, str) and re.fullmatch(r"[0-9a-f]{32}", token) is not None


class Gate:
    """Gives each browser a visitor cookie in shared mode, and turns away tabs that cannot be served."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._tabs = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not is_shared():
            # On one computer, compressing the chart library takes far longer than sending it.
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        if scope["type"] == "websocket":
            await self._connect(scope, receive, send)
        elif scope["type"] == "http" and is_shared() and _is_new_visitor(scope):
            await self._app(scope, receive, _with_cookie(send, secure=scope["scheme"] == "https"))
        else:
            await self._app(scope, receive, send)

    async def _connect(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._tabs >= limits().open_tabs or _is_from_another_site(Headers(scope=scope)):
            await send({"type": "websocket.close", "code": 1008})
            return
        self._tabs += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._tabs -= 1


def _is_from_another_site(headers: Headers) -> bool:
    """Streamlit refuses these too, but first asks a public service for this machine's address."""
    origin = headers.get("origin")
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return False
    return urlsplit(origin).netloc != headers.get("host")


def _is_new_visitor(scope: Scope) -> bool:
    request = HTTPConnection(scope)
    wants_page = "text/html" in request.headers.get("accept", "")
    return wants_page and not is_visitor(request.cookies.get(VISITOR_COOKIE))


def _with_cookie(send: Send, *, secure: bool) -> Send:
    cookie = f"{VISITOR_COOKIE}={new_visitor()}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"

    async def send_with_cookie(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).append("set-cookie", cookie + "; Secure" * secure)
        await send(message)

    return send_with_cookie
