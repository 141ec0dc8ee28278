"""What an API process does between requests. Any number of them may do it at once."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool

from wordswarm.errors import UnavailableError
from wordswarm_storage import hidden, jobs, tallies

log = logging.getLogger(__name__)

SEND_SECONDS, TIDY_SECONDS = 0.25, 2.0
PRUNE_SECONDS = 60.0  # each deletion prunes too, unless its process dies first


@asynccontextmanager
async def doing_chores(app: FastAPI) -> AsyncIterator[None]:
    service = app.state.context
    database = service.dispatcher.database
    chores = [_every(SEND_SECONDS, partial(service.webhooks.send_due, database))]
    for tidy in (tallies.gather, jobs.discard_expired):
        chores.append(_every(TIDY_SECONDS, partial(run_in_threadpool, tidy, database)))
    chores.append(_every(PRUNE_SECONDS, partial(run_in_threadpool, hidden.prune, database)))
    tasks = list(map(asyncio.create_task, chores))
    yield
    for task in tasks:
        task.cancel()


async def _every(seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
    while True:
        try:
            await chore()
        except UnavailableError:
            pass  # the probes and the status tell of an outage
        except Exception:
            log.exception("a chore failed")
        await asyncio.sleep(seconds)
