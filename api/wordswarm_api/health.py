"""The routes that tell how the service is: fleet, status and probes."""

from typing import Annotated

from fastapi import APIRouter, Depends

from wordswarm.base.fields import Json
from wordswarm.errors import UnavailableError
from wordswarm.remote.replies import Backlog, Fleet, Status
from wordswarm_api import replies
from wordswarm_api.guards import is_read_only
from wordswarm_api.incoming import Service
from wordswarm_api.problems import documented
from wordswarm_storage import demand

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
