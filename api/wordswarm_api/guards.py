"""Who may use the API."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from wordswarm.web import is_loopback
from wordswarm_api.problems import problem

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def token_check(token: str) -> Callable[[Credentials], Awaitable[None]]:
    """A dependency that refuses a request without the token."""

    async def check(credentials: Credentials) -> None:
        given = credentials.credentials if credentials else ""
        if not hmac.compare_digest(given.encode(), token.encode()):
            detail = "this service needs its token, as `Authorization: Bearer …` or WORDSWARM_TOKEN"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    return check


class OwnPagesOnly:
    """Keeps other sites' pages from driving an API that has no token.

    A browser names the calling page in Origin. A site that points its own name at loopback passes
    that check, but then shows its name in Host.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (problem(403, refusal) if refusal else self._app)(scope, receive, send)


def _refusal(headers: Headers) -> str | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname)
    except ValueError:
        local = False
    if not local:
        return f"without a token this service answers at localhost alone, not at {host!r}"
    if origin not in (None, f"http://{host}", f"https://{host}"):
        return f"without a token this service answers its own pages alone, not those of {origin!r}"
    return None
