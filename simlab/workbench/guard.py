"""Who may talk to the workbench: only its page, at its address."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from simlab.games.rosters.spreadsheets import MAX_BYTES

_MOST_SENT = MAX_BYTES + 10_000
"""The largest upload, and the form around it."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every path. A cookie won't do: browsers send it to every port of this machine."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token = app, token.encode()
        self.hosts = {name + ("" if port == 80 else f":{port}") for name in ("127.0.0.1", "localhost")}

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host, length = headers.get("host"), headers.get("content-length", "0")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The workbench answers only its own page.", 403)
        if not secrets.compare_digest(scope["path"].removeprefix("/").partition("/")[0].encode(), self.token):
            return PlainTextResponse("Open the whole address that simlab workbench printed. It is new each time.", 403)
        if "transfer-encoding" in headers or int(length) > _MOST_SENT:
            return PlainTextResponse(f"An upload must state its size, which is at most {MAX_BYTES:,} bytes.", 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or (refusal := self._refusal(scope)) is None:
            await self.app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)
