"""The routes under /v1/jobs."""

import math
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import (
    APIRouter,
    BackgroundTasks,
    Depends,
    Header,
    HTTPException,
    Query,
    Request,
    Response,
)
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from wordswarm.base.fields import Json, Label
from wordswarm.contract.models import ACTIVE, State
from wordswarm.errors import InputError, WordswarmError
from wordswarm.remote.replies import AnyExtension, History, Job, JobPage, JobSummary
from wordswarm.runtime.parsing import parse, unknown_kind
from wordswarm.runtime.registry import PUZZLES, search_of
from wordswarm_api import replies
from wordswarm_api.incoming import (
    Changing,
    Context,
    Id,
    JsonBody,
    KeyHeader,
    Service,
    fields_in,
    json_body_of,
    keyed,
    wordlist_finder,
)
from wordswarm_api.problems import documented
from wordswarm_api.reading import (
    Before,
    Limit,
    Wait,
    known_filters,
    next_page,
    polls,
    unless_hung_up,
    until,
)
from wordswarm_storage import jobs, reopening, views
from wordswarm_workers import searches

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

MAX_SAMPLES = 500
UNKEPT_SLACK_SECONDS = 5.0  # past its wait, before a sweep takes a job's API to have died


@router.post(
    "",
    status_code=202,
    response_model=Job,
    responses=documented(413, 429) | {200: {"model": Job, "description": "It ended in the wait."}},
    openapi_extra=json_body_of("Request"),
)
async def submit(
    service: Service,
    body: JsonBody,
    call: Request,
    response: Response,
    after: BackgroundTasks,
    idempotency_key: KeyHeader = None,
    wait: Wait = 0,
    keep: Annotated[bool, Query(description="If not, the job goes when this call ends.")] = True,
) -> Json:
    """Stores a job, and with `wait` awaits its end. Bad input is refused here, and makes none."""
    if not (keep or wait):
        raise InputError("a job that is not kept lasts only for its call; give a wait", "keep")
    # Nothing stays of such a job, so a repeated call has nothing to find by its key.
    terms = (idempotency_key, None) if keep else (None, wait + UNKEPT_SLACK_SECONDS)
    dispatcher, job_id = service.dispatcher, await run_in_threadpool(_store, service, body, *terms)
    try:
        if wait:
            await run_in_threadpool(dispatcher.dispatch)
            await unless_hung_up(call.receive, _until_ended(service, job_id, wait))
        else:
            after.add_task(dispatcher.dispatch)
        job = await run_in_threadpool(_job, service, job_id)
    finally:
        if not keep:
            await run_in_threadpool(jobs.discard, dispatcher.database, job_id)
    if keep:
        response.headers["Location"] = f"{router.prefix}/{job_id}"
    response.status_code = 200 if wait and job["ended_at"] else 202
    return job


def _store(service: Context, body: bytes, key: str | None, lasting_seconds: float | None) -> str:
    database = service.dispatcher.database
    wordlist_of = wordlist_finder(database)
    request = parse(fields_in(body), wordlist_of, strict=True)
    search, wordlist = search_of(request.kind), wordlist_of(request)
    service.webhooks.check(request.webhook)
    if request.webhook and lasting_seconds:
        raise InputError("a job that is not kept answers its own call alone", "webhook")
    asked = request.model_dump(exclude_unset=True), wordlist.digest
    return jobs.submit(
        database,
        search.prepare(request, wordlist),
        wordlist,
        fleet=service.dispatcher.fleet,
        max_waiting=service.max_waiting_jobs,
        key=keyed(key, *asked, *filter(None, [request.webhook])),
        given=request,
        lasting_seconds=lasting_seconds,
    )


async def _until_ended(service: Context, job_id: str, seconds: float) -> None:
    await until(service, seconds, partial(views.has_ended, service.dispatcher.database, job_id))


@router.get("", response_model=JobPage, dependencies=[Depends(known_filters)])
def list_jobs(
    service: Service,
    state: State | None = None,
    kind: Annotated[Label | None, Query(description="A puzzle, even if removed.")] = None,
    batch: Annotated[Label | None, Query(description="A batch's id.")] = None,
    label: Annotated[Label | None, Query(description="The job's own, whole.")] = None,
    limit: Limit = 50,
    before: Before = None,
) -> Json:
    """Jobs without their results, newest first."""
    database = service.dispatcher.database
    if kind is not None and kind not in PUZZLES and not views.page(database, 1, kind=kind):
        raise unknown_kind()
    wanted = {"state": state, "kind": kind, "batch_id": batch, "label": label}
    found = views.page(database, limit + 1, before, **wanted)
    return {
        "jobs": [replies.summary(view, service.why_stalled) for view in found[:limit]],
        "next": next_page([view.row.number for view in found], limit),
    }


@router.get("/{job_id}", response_model=Job, responses=documented(404))
async def show(service: Service, job_id: Id, wait: Wait = 0) -> Json:
    """The job with its best answer so far. With `wait`, as soon as it ends or that time passes."""
    await _until_ended(service, job_id, wait)
    return await run_in_threadpool(_job, service, job_id)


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
        async for summary in _watch(service, job_id):
            if summary != last:
                yield ServerSentEvent(data=JobSummary(**(last := summary)))
        job = await run_in_threadpool(_job, service, job_id)
    except WordswarmError as error:  # the client connects again, and is then told properly
        yield ServerSentEvent(comment=str(error))
    else:
        yield ServerSentEvent(data=Job(**job), id=_last_event_id(job["ended_at"]))


async def _watch(service: Context, job_id: str) -> AsyncIterator[Json]:
    """The job's summary, again and again until it ends. No connection is held between reads."""
    async for _ in polls(service, math.inf):
        if (summary := await run_in_threadpool(_summary, service, job_id))["state"] not in ACTIVE:
            return
        yield summary


def _summary(service: Context, job_id: str) -> Json:
    return replies.summary(views.job(service.dispatcher.database, job_id), service.why_stalled)


def _job(service: Context, job_id: str) -> Json:
    return replies.job(service.dispatcher.database, job_id, service.why_stalled)


@router.get("/{job_id}/history", response_model=History, responses=documented(404))
def history(service: Service, job_id: Id) -> Json:
    """How the answer and its bound moved, and what each worker did."""
    samples, shares = views.history(service.dispatcher.database, job_id)
    thinned = [*samples[: -1 : len(samples) // MAX_SAMPLES + 1], *samples[-1:]]  # with both ends
    return {"samples": thinned, "workers": shares}


@router.post("/{job_id}/cancel", response_model=Job, responses=documented(404))
def cancel(service: Changing, job_id: Id) -> Json:
    """Stops the job and keeps its best answer. A job that has ended stays as it is."""
    jobs.cancel(service.dispatcher.database, job_id)
    return _job(service, job_id)


@router.post(
    "/{job_id}/extend",
    response_model=Job,
    responses=documented(404, 409, 413),
    openapi_extra=json_body_of("Extension"),
)
def extend(
    service: Changing, job_id: Id, body: JsonBody, idempotency_key: KeyHeader = None
) -> Json:
    """Adds to the budget of a job that is running, cancelled or out of budget."""
    dispatcher, extension = service.dispatcher, AnyExtension.parse(fields_in(body), strict=True)
    key = keyed(idempotency_key, job_id, extension.model_dump())
    searches.extend(dispatcher.database, job_id, extension, dispatcher.fleet, key)
    return _job(service, job_id)


@router.post("/{job_id}/retry", response_model=Job, responses=documented(404, 409))
def retry(service: Changing, job_id: Id, idempotency_key: KeyHeader = None) -> Json:
    """Runs a failed job again, from all that it had found."""
    dispatcher, key = service.dispatcher, keyed(idempotency_key, "retry", job_id)
    reopening.retry_job(dispatcher.database, job_id, dispatcher.fleet, key)
    return _job(service, job_id)


@router.delete("/{job_id}", status_code=204, responses=documented(404, 409))
def delete(service: Service, job_id: Id) -> None:
    """Removes a job that has ended."""
    jobs.remove(service.dispatcher.database, job_id)
