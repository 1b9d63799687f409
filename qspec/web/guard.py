"""Keeps other sites, open in the same browser, from using the studio."""

from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_RESPONSE_HEADERS = Headers(
    {
        "Content-Security-Policy": (
            "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'none'"
        ),
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }
).raw


class Guard:
    """A foreign Host is how DNS rebinding looks, and a foreign Origin how a forged request does."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._names = {*LOOPBACK_NAMES, host.lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_RESPONSE_HEADERS]
            await send(message)

        reason = self._refusal(scope) if scope["type"] == "http" else None
        respond = PlainTextResponse(reason, 403) if reason else self._app
        await respond(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        reached_at = scope["server"][0]
        if _name_in(host) not in (*self._names, reached_at):
            return "The studio answers only under the address that `qspec serve` printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        is_json = headers.get("content-type", "").partition(";")[0] == "application/json"
        if scope["method"] == "POST" and not is_json:  # another site's form cannot send JSON
            return "The studio takes only application/json."
        return None


def _name_in(host: str) -> str | None:
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        if parts.netloc == host and "@" not in host:
            return parts.hostname
    return None
