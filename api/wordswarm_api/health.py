"""The routes that tell how the service is: fleet, status, probes and metrics."""

from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Gauge, generate_latest

from wordswarm.base.fields import Json
from wordswarm.contract.models import State
from wordswarm.errors import UnavailableError
from wordswarm.remote.replies import Backlog, Fleet, Status
from wordswarm_api import replies
from wordswarm_api.guards import is_read_only
from wordswarm_api.incoming import Service
from wordswarm_api.problems import documented
from wordswarm_storage import demand, views

router = APIRouter(tags=["service"])
probes = APIRouter(tags=["service"])

UNWELL_WAIT_SECONDS = 60.0


@probes.get("/healthz")
async def alive() -> dict[str, bool]:
    """The process answers."""
    return {"ok": True}


@probes.get("/readyz", responses=documented(503))
def ready(service: Service) -> dict[str, bool]:
    """The database answers, and has this release's schema."""
    try:
        service.dispatcher.database.check()
    except UnavailableError as error:  # its text names hosts, and this route needs no token
        raise UnavailableError("the database cannot be used; /v1/status says why") from error
    return {"ok": True}


@router.get("/v1/workers")
def workers(service: Service) -> Fleet:
    """The live workers, what each is running, and what waits."""
    return replies.fleet(service.dispatcher.database)


@router.get("/v1/status")
def status(service: Service, read_only: Annotated[bool, Depends(is_read_only)]) -> Status:
    """The database, Redis, the workers and the backlog, with whatever is wrong."""
    dispatcher = service.dispatcher
    problems = [problem] if (problem := dispatcher.sender.problem()) else []
    known: Json = {"redis": not problem, "read_only": read_only}
    try:
        dispatcher.database.check()
        fleet = replies.fleet(dispatcher.database, backlog := demand.backlog(dispatcher.database))
    except UnavailableError as error:
        problems.append(str(error))
        return Status(database=False, workers=0, longest_wait_seconds=0, problems=problems, **known)
    if not (able := sum(not worker.leaving for worker in fleet.workers)):
        problems.append(f"no worker {'can take work' if fleet.workers else 'is running'}")
    if backlog.longest_turn_seconds > UNWELL_WAIT_SECONDS:  # a long batch is no illness
        problems.append(f"work has waited {backlog.longest_turn_seconds:.0f} s for a worker")
    known |= fleet.model_dump(include=set(Backlog.model_fields))
    return Status(database=True, workers=able, problems=problems, **known)


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: Service) -> Response:
    """Prometheus gauges. They come from the database, so every API process gives the same."""
    database = service.dispatcher.database
    fleet, (states, recorded, retried) = replies.fleet(database), views.totals(database)
    registry = CollectorRegistry()
    jobs = Gauge("wordswarm_jobs", "Stored jobs.", ["state"], registry=registry)
    for state in get_args(State):
        jobs.labels(state).set(states.get(state, 0))
    busy = sum(worker.slice is not None for worker in fleet.workers)
    for name, meaning, value in (
        ("workers", "Live workers.", len(fleet.workers)),
        ("workers_busy", "Workers that run a slice.", busy),
        ("workers_wanted", "Workers for an autoscaler to aim for.", fleet.workers_wanted),
        ("jobs_waiting", "Unfinished jobs that have no worker now.", fleet.jobs_waiting),
        ("slices_waiting", "Slices that wait for a worker.", fleet.slices_waiting),
        ("slices_recorded", "Slices recorded for the stored jobs.", recorded),
        ("slices_retried", "Slices of the stored jobs that were sent again.", retried),
        ("longest_wait_seconds", "The oldest wait for a worker.", fleet.longest_wait_seconds),
    ):
        Gauge(f"wordswarm_{name}", meaning, registry=registry).set(value)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
