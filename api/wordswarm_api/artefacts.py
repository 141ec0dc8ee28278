"""The routes for what a job offers beside its result. Workers make whatever takes long."""

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from wordswarm.errors import NotReadyError, UnavailableError
from wordswarm.remote.replies import ARTEFACT_TYPES, ARTEFACTS
from wordswarm_api.incoming import Context, Id, Service
from wordswarm_api.problems import documented
from wordswarm_api.reading import Wait, polls
from wordswarm_workers.artefacts import Order, artefact

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

WAIT_SECONDS = 50  # within the minute that proxies commonly allow


async def until_made(service: Context, order: Order, seconds: float) -> None:
    """Places the order and waits for it. The work goes on whether or not anyone does."""
    view = await run_in_threadpool(order.place, service.dispatcher)
    async for _ in polls(service, 0 if view.row.ended_at else seconds):
        if (view := await run_in_threadpool(order.place, service.dispatcher)).row.ended_at:
            break
    if view.row.ended_at:
        return
    name = order.making.name
    if view.no_worker:
        why = await run_in_threadpool(service.why_stalled, view.row.kind)
        raise UnavailableError(f"the {name} waits for a worker: {why}")
    raise NotReadyError(f"the {name} has had a worker for {view.seconds:.0f} s so far; ask again")


def _offer(name: str, about: str) -> None:
    answers = documented(404, 409, 429) | {200: {"model": ARTEFACT_TYPES.get(name)}}

    @router.get(f"/{{job_id}}/{name}", name=name, description=about, responses=answers)
    async def offered(service: Service, job_id: Id, wait: Wait = WAIT_SECONDS) -> Response:
        database = service.dispatcher.database
        value = await run_in_threadpool(artefact, database, job_id, name)
        if not isinstance(value, Order):
            return await run_in_threadpool(JSONResponse, value)
        await until_made(service, value, wait)
        text = await run_in_threadpool(value.made, database)
        return Response(text, media_type=JSONResponse.media_type)


for _artefact in ARTEFACTS.items():
    _offer(*_artefact)
