"""Who may use the API."""

import hmac
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from wordswarm.remote.web import is_loopback
from wordswarm_api.problems import problem

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def token_check(token: str, read_token: str | None) -> Callable[..., Awaitable[None]]:
    """A dependency that refuses a request without a token, and a change with the read token."""

    async def check(request: Request, credentials: Credentials) -> None:
        given = (credentials.credentials if credentials else "").encode()
        if hmac.compare_digest(given, token.encode()):
            return
        if not (read_token and hmac.compare_digest(given, read_token.encode())):
            detail = "this service needs its token, as `Authorization: Bearer …` or WORDSWARM_TOKEN"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if request.method not in ("GET", "HEAD"):
            raise HTTPException(403, "this token may only look; a change needs the full token")
        request.state.read_only = True

    return check


def is_read_only(request: Request) -> bool:
    return getattr(request.state, "read_only", False)


class OwnPagesOnly:
    """Keeps other sites' pages from driving an API that has no token.

    A browser names the calling page in Origin. A site that points its own name at loopback passes
    that check, but then shows its name in Host.
    """

    def __init__(self, app: ASGIApp, allowed: Sequence[str]) -> None:
        self._app, self._allowed = app, allowed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope), self._allowed) if scope["type"] == "http" else None
        await (problem(403, refusal) if refusal else self._app)(scope, receive, send)


def _refusal(headers: Headers, allowed: Sequence[str]) -> str | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname)
    except ValueError:
        local = False
    if not local:
        return f"without a token this service answers at localhost alone, not at {host!r}"
    if origin not in (None, f"http://{host}", f"https://{host}", *allowed):
        whose = "its own pages and those of WORDSWARM_CORS_ORIGINS"
        return f"without a token this service answers {whose} alone, not those of {origin!r}"
    return None
