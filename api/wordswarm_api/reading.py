"""What the routes that list, and those that wait, have in common."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Annotated

from fastapi import Query, Request
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from wordswarm.errors import InputError
from wordswarm_api.incoming import Context

MAX_WAIT_SECONDS = 300
# How often a waiting client's job is read: soon at first, since a bot's ends within milliseconds.
FIRST_POLL_SECONDS, POLL_SECONDS = 0.015, 0.25

Wait = Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
Before = Annotated[int | None, Query(ge=0, lt=2**63, description="A page's `next`.")]


async def known_filters(request: Request) -> None:
    """Refuses a filter that would be ignored: a loop would go on to cancel all that is listed.

    A name that begins with an underscore is the usual way to get round a cache, and passes.
    """
    known = [field.alias for field in request.scope["route"].dependant.query_params]
    for name in request.query_params:
        if name not in known and not name.startswith("_"):
            raise InputError(f"unknown filter; give any of {', '.join(known)}", name[:60])
        if name in known and len(set(request.query_params.getlist(name))) > 1:
            raise InputError("give one value, and ask again for another", name)


def next_page(numbers: Sequence[int], limit: int) -> int | None:
    """Where the next page begins, given the rows' numbers with one more than a page holds."""
    return numbers[limit - 1] if len(numbers) > limit else None


async def polls(service: Context, seconds: float) -> AsyncIterator[None]:
    """Yields each time that the caller should look again, until the time is up."""
    began = time.monotonic()
    while not service.closing and (waited := time.monotonic() - began) < seconds:
        yield
        pause = min(max(FIRST_POLL_SECONDS, waited / 4), POLL_SECONDS)
        await asyncio.sleep(min(pause, seconds - waited))


async def until(service: Context, seconds: float, is_over: Callable[[], bool]) -> None:
    """Asks again and again, in a thread, until the answer is yes or the time is up."""
    async for _ in polls(service, seconds):
        if await run_in_threadpool(is_over):
            break


class UntilHangUp:
    """Gives up a GET of the API once its caller has gone. The server would let it wait on."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "/v1/" not in scope["path"]:
            return await self._app(scope, receive, send)
        # A GET has no body, so the route is given a `receive` that never returns.
        await unless_hung_up(receive, self._app(scope, asyncio.Future, send))


async def unless_hung_up(receive: Receive, work: Awaitable[None]) -> None:
    """Awaits the work, or cancels it when the caller hangs up."""

    async def hang_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        working.cancel()

    working, watching = asyncio.ensure_future(work), asyncio.create_task(hang_up())
    try:
        await working
    except asyncio.CancelledError:
        if not watching.done():
            raise
    finally:
        watching.cancel()
