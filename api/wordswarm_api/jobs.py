"""The routes under /v1/jobs."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Depends, Header, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import TypeAdapter

from wordswarm.errors import InputError, NotFoundError, WordswarmError
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.wordlist import WordList
from wordswarm.making import Making
from wordswarm.models import ACTIVE, Json, Request, State
from wordswarm.puzzles import PUZZLES, search_of
from wordswarm.service import (
    ARTEFACTS,
    AnyExtension,
    AnyRequest,
    History,
    Job,
    JobPage,
    JobSummary,
    Kind,
)
from wordswarm_api import replies
from wordswarm_api.incoming import (
    Context,
    Id,
    JsonBody,
    KeyHeader,
    Service,
    fields_in,
    json_body_of,
    keyed,
    storable,
)
from wordswarm_api.makings import WAIT_SECONDS
from wordswarm_api.problems import documented
from wordswarm_storage import jobs, views, wordlists
from wordswarm_storage.database import Database
from wordswarm_workers import searches

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

BODIES: dict[str, TypeAdapter[Any]] = {
    "Request": TypeAdapter(AnyRequest),
    "Extension": TypeAdapter(AnyExtension),
}
MAX_SAMPLES = 500
MAX_WAIT_SECONDS = 300
Wait = Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds.")]
POLL_SECONDS = 0.25  # how often a waiting client's job is read, once it has waited a little


@router.post(
    "",
    status_code=202,
    response_model=Job,
    responses=documented(413, 429),
    openapi_extra=json_body_of("Request"),
)
def submit(
    service: Service,
    body: JsonBody,
    response: Response,
    after: BackgroundTasks,
    idempotency_key: KeyHeader = None,
) -> Json:
    """Stores a job. Bad input is refused here, and makes none."""
    database = service.dispatcher.database
    fields = fields_in(body)
    if fields.get("kind") not in list(PUZZLES):
        raise InputError(f"give one of {', '.join(PUZZLES)}", "kind")
    search = search_of(fields["kind"])
    request = search.parse(fields, lambda request: _wordlist_of(request, database), strict=True)
    wordlist = _wordlist_of(request, database)
    job_id = jobs.submit(
        database,
        storable(search.prepare(request, wordlist)),
        wordlist,
        fleet=service.dispatcher.fleet,
        max_waiting=service.max_waiting_jobs,
        key=keyed(idempotency_key, request.model_dump(exclude_unset=True), wordlist.digest),
    )
    after.add_task(service.dispatcher.dispatch)
    response.headers["Location"] = f"{router.prefix}/{job_id}"
    return replies.job(database, job_id)


def _wordlist_of(request: Request, database: Database) -> WordList:
    if request.wordlist is None:
        return wordlist_of(request.words, strict=True)
    if request.words is not None:
        raise InputError("give a stored list or the words themselves, not both", "words")
    try:
        wordlists.describe(database, request.wordlist)  # `load` may remember a deleted list
        return wordlists.load(database, request.wordlist)
    except NotFoundError as error:
        raise InputError(str(error), "wordlist") from error


@router.get("", response_model=JobPage)
def list_jobs(
    service: Service,
    state: State | None = None,
    kind: Kind | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    before: Annotated[int | None, Query(ge=0, lt=2**63, description="A page's `next`.")] = None,
) -> Json:
    """Jobs without their results, newest first."""
    found = views.page(service.dispatcher.database, limit + 1, before, state=state, kind=kind)
    following = found[limit - 1].row.number if len(found) > limit else None
    return {"jobs": [replies.summary(*view) for view in found[:limit]], "next": following}


@router.get("/{job_id}", response_model=Job, responses=documented(404))
async def show(
    service: Service,
    job_id: Id,
    wait: Wait = 0,
) -> Json:
    """The job with its best answer so far. With `wait`, as soon as it ends or that time passes."""
    if wait:
        async for _ in _watch(service, job_id, wait):
            pass
    return await run_in_threadpool(replies.job, service.dispatcher.database, job_id)


def _must_have_news(
    service: Service, job_id: Id, last_event_id: Annotated[str | None, Header()] = None
) -> None:
    """Runs before the stream begins. A browser connects again and again until it gets a 204."""
    ended_at = views.job(service.dispatcher.database, job_id).row.ended_at
    if ended_at and last_event_id == _last_event_id(ended_at):
        raise HTTPException(204)


def _last_event_id(ended_at: float | None) -> str | None:
    """A job that is extended ends again, with another id."""
    return f"ended-{ended_at:.3f}" if ended_at else None


@router.get(
    "/{job_id}/events",
    response_class=EventSourceResponse,
    responses=documented(404) | {204: {"description": "`Last-Event-ID` is the last event's."}},
    dependencies=[Depends(_must_have_news)],
)
async def events(service: Service, job_id: Id) -> AsyncIterator[ServerSentEvent]:
    """An event for each change. Its data is the job, with the result in the last event alone."""
    last = None
    try:
        async for summary in _watch(service, job_id, math.inf):
            if summary != last:
                yield ServerSentEvent(data=JobSummary(**(last := summary)))
        job = await run_in_threadpool(replies.job, service.dispatcher.database, job_id)
    except WordswarmError as error:  # the client connects again, and is then told properly
        yield ServerSentEvent(comment=str(error))
    else:
        yield ServerSentEvent(data=Job(**job), id=_last_event_id(job["ended_at"]))


async def _watch(service: Context, job_id: str, seconds: float) -> AsyncIterator[Json]:
    """The job's summary, again and again until it ends. No connection is held between reads."""
    deadline, pause = time.monotonic() + seconds, 0.06
    while not service.closing and (left := deadline - time.monotonic()) > 0:
        view = await run_in_threadpool(views.job, service.dispatcher.database, job_id)
        if view.row.state not in ACTIVE:
            return
        yield replies.summary(*view)
        await asyncio.sleep(min(pause, left))
        pause = min(2 * pause, POLL_SECONDS)


@router.get("/{job_id}/history", response_model=History, responses=documented(404))
def history(service: Service, job_id: Id) -> Json:
    """How the answer and its bound moved, and what each worker did."""
    samples, shares = views.history(service.dispatcher.database, job_id)
    thinned = [*samples[: -1 : len(samples) // MAX_SAMPLES + 1], *samples[-1:]]  # with both ends
    return {"samples": thinned, "workers": shares}


def _offer(name: str, about: str) -> None:
    @router.get(f"/{{job_id}}/{name}", name=name, description=about, responses=documented(404, 409))
    async def artefact(service: Service, job_id: Id, wait: Wait = WAIT_SECONDS) -> JSONResponse:
        value = await run_in_threadpool(
            searches.artefact, service.dispatcher.database, job_id, name
        )
        if isinstance(value, Making):
            value = await service.makings.made(value, wait)
        return await run_in_threadpool(JSONResponse, value)


for _artefact in ARTEFACTS.items():
    _offer(*_artefact)


@router.post("/{job_id}/cancel", response_model=Job, responses=documented(404))
def cancel(service: Service, job_id: Id, after: BackgroundTasks) -> Json:
    """Stops the job and keeps its best answer. A job that has ended stays as it is."""
    jobs.cancel(service.dispatcher.database, job_id)
    after.add_task(service.dispatcher.dispatch)
    return replies.job(service.dispatcher.database, job_id)


@router.post(
    "/{job_id}/extend",
    response_model=Job,
    responses=documented(404, 409, 413),
    openapi_extra=json_body_of("Extension"),
)
def extend(
    service: Service,
    job_id: Id,
    body: JsonBody,
    after: BackgroundTasks,
    idempotency_key: KeyHeader = None,
) -> Json:
    """Adds to the budget of a job that is running, cancelled or out of budget."""
    dispatcher, extension = service.dispatcher, AnyExtension.parse(fields_in(body), strict=True)
    key = keyed(idempotency_key, job_id, extension.model_dump())
    searches.extend(dispatcher.database, job_id, extension, dispatcher.fleet, key)
    after.add_task(dispatcher.dispatch)
    return replies.job(dispatcher.database, job_id)


@router.delete("/{job_id}", status_code=204, responses=documented(404, 409))
def delete(service: Service, job_id: Id) -> None:
    """Removes a job that has ended."""
    jobs.remove(service.dispatcher.database, job_id)
