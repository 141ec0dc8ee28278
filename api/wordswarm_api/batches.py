"""The routes under /v1/batches."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, SkipValidation

from wordswarm.base.fields import Input, Json, Label, Url
from wordswarm.base.limits import MAX_BATCH
from wordswarm.batches.files import read_requests
from wordswarm.batches.preparing import prepare_all, result_names
from wordswarm.batches.table import BatchResults
from wordswarm.contract.models import Priority
from wordswarm.remote.replies import AnyExtension, AnyRequest, Batch, BatchPage, WrittenRequests
from wordswarm_api import replies
from wordswarm_api.incoming import (
    Changing,
    Id,
    JsonBody,
    KeyHeader,
    Service,
    fields_in,
    file_body,
    json_body_of,
    keyed,
    wordlist_finder,
)
from wordswarm_api.problems import documented
from wordswarm_api.reading import Before, Limit, Wait, known_filters, next_page, until
from wordswarm_storage import batches, reopening
from wordswarm_storage.tables import JobRow
from wordswarm_workers import searches

router = APIRouter(prefix="/v1/batches", tags=["batches"])

Fields = Annotated[
    Sequence[str], Query(description="Fields of the results to add, such as `words,count`.")
]


class BatchRequest(Input):
    """Many requests as one piece of work."""

    # `prepare_all` checks them, and names each fault's row.
    requests: Annotated[
        list[SkipValidation[AnyRequest]],
        Field(json_schema_extra={"minItems": 1, "maxItems": MAX_BATCH}),
    ]
    label: Label | None = Field(None, description="A name for the batch.")
    priority: Priority | None = Field(None, description="Null: the requests' own, or normal.")
    webhook: Url | None = Field(None, description="Gets a POST when all its jobs have ended.")


@router.post(
    "",
    status_code=202,
    response_model=Batch,
    responses=documented(413, 429),
    openapi_extra=json_body_of("BatchRequest"),
)
def submit_batch(
    service: Changing, body: JsonBody, response: Response, idempotency_key: KeyHeader = None
) -> Json:
    """Stores a job for each request. One bad request, named by its row and field, makes none."""
    database, fields = service.dispatcher.database, fields_in(body)
    key = keyed(idempotency_key, "batch", fields)
    if not (batch_id := batches.submitted_with(database, key)):
        asked = BatchRequest.parse(fields)
        service.webhooks.check(asked.webhook)
        lists = wordlist_finder(database)
        batch = prepare_all(asked.requests, lists, asked.priority, strict=True)
        for row, request in enumerate(batch.given, 1):
            service.webhooks.check(request.webhook, row)
        fleet, most = service.dispatcher.fleet, service.max_waiting_jobs
        batch_id = batches.submit(database, batch, asked.label, fleet, most, key, asked.webhook)
    response.headers["Location"] = f"{router.prefix}/{batch_id}"
    return replies.batch(service, batch_id)


@router.post("/read", responses=documented(413), openapi_extra=file_body())
def read_batch(body: JsonBody) -> WrittenRequests:
    """The requests in a sweep, CSV, a workbook or JSON Lines. Nothing is stored."""
    notices: list[str] = []
    requests = [it._asdict() for it in read_requests(body, notices.append)]
    return WrittenRequests.model_validate({"requests": requests, "notices": notices})


@router.get("", response_model=BatchPage, dependencies=[Depends(known_filters)])
def list_batches(
    service: Service, label: Label | None = None, limit: Limit = 50, before: Before = None
) -> Json:
    """Batches without their jobs' ids, newest first."""
    found = batches.page(service.dispatcher.database, limit + 1, before, label)
    return {
        "batches": [replies.batch_summary(service, view) for view in found[:limit]],
        "next": next_page([view.row.number for view in found], limit),
    }


@router.get("/{batch_id}", response_model=Batch, responses=documented(404))
async def show_batch(service: Service, batch_id: Id, wait: Wait = 0) -> Json:
    """The batch. With `wait`, as soon as all its jobs have ended or that time passes."""
    await until(service, wait, partial(batches.has_ended, service.dispatcher.database, batch_id))
    return await run_in_threadpool(replies.batch, service, batch_id)


@router.get("/{batch_id}/results", responses=documented(404))
def results(service: Service, batch_id: Id, fields: Fields = ()) -> BatchResults:
    """Where each request stands, in order, at any time."""
    database = service.dispatcher.database
    if not (text := ",".join(fields)):
        return BatchResults.of(*batches.standings(database, batch_id))
    names = result_names(text, batches.kinds(database, batch_id))

    def picked(row: JobRow) -> Json:
        result = replies.result(row, row.seconds) or {}
        return {name: result.get(name) for name in names}

    return BatchResults.of(*batches.standings(database, batch_id, picked), names)


_CSV: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/csv": {"schema": {"type": "string"}}}}
}


@router.get("/{batch_id}/results.csv", response_class=Response, responses=_CSV | documented(404))
def results_csv(service: Service, batch_id: Id, fields: Fields = ()) -> Response:
    """The same for a spreadsheet. Text that it would misread stands behind an apostrophe."""
    table = results(service, batch_id, fields).to_csv()
    saved_as = {"Content-Disposition": f'attachment; filename="{batch_id}.csv"'}
    return Response(table, headers=saved_as, media_type="text/csv")


@router.post("/{batch_id}/cancel", response_model=Batch, responses=documented(404))
def cancel_batch(service: Changing, batch_id: Id) -> Json:
    """Stops the unfinished jobs, which keep their best answers."""
    batches.cancel(service.dispatcher.database, batch_id)
    return replies.batch(service, batch_id)


@router.post(
    "/{batch_id}/extend",
    response_model=Batch,
    responses=documented(404, 409, 413),
    openapi_extra=json_body_of("Extension"),
)
def extend_batch(
    service: Changing, batch_id: Id, body: JsonBody, idempotency_key: KeyHeader = None
) -> Json:
    """Adds to the budget of every job that can be extended so. The others stay as they are."""
    dispatcher, more = service.dispatcher, AnyExtension.parse(fields_in(body), strict=True)
    key = keyed(idempotency_key, batch_id, more.model_dump())
    extended = partial(searches.extended, more)
    reopening.extend_batch(dispatcher.database, batch_id, extended, dispatcher.fleet, key)
    return replies.batch(service, batch_id)


@router.post("/{batch_id}/retry", response_model=Batch, responses=documented(404, 409))
def retry_batch(service: Changing, batch_id: Id, idempotency_key: KeyHeader = None) -> Json:
    """Runs its failed jobs again, each from all that it had found."""
    dispatcher, key = service.dispatcher, keyed(idempotency_key, "retry", batch_id)
    reopening.retry_batch(dispatcher.database, batch_id, dispatcher.fleet, key)
    return replies.batch(service, batch_id)


@router.delete("/{batch_id}", status_code=204, responses=documented(404, 409))
def delete_batch(service: Service, batch_id: Id) -> None:
    """Removes a batch that has ended, with its jobs."""
    batches.remove(service.dispatcher.database, batch_id)
