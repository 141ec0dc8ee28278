"""Turns every error into an RFC 9457 problem document."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from wordswarm.base.faults import input_error
from wordswarm.errors import Fault, NotReadyError, WordswarmError
from wordswarm.remote.web import NOT_READY, STATUS_CODES
from wordswarm.remote.web import PROBLEM_MEDIA_TYPE as MEDIA_TYPE
from wordswarm_api.methods import allowed

RETRY_AFTER_SECONDS = 5


class Problem(BaseModel):
    """What went wrong, and the way out."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = Field(None, description="The part of the request at fault, if one is.")
    row: int | None = Field(None, description="In a batch, the request at fault, from 1.")
    errors: list[dict[str, str | int | None]] = Field(
        [], description="Each fault's `field` and `detail`, and in a batch its `row`."
    )


def problem(
    status: int,
    detail: str,
    faults: Sequence[Fault] = (),
    headers: Mapping[str, str] | None = None,
    kind: str = "about:blank",
) -> Response:
    document = Problem(type=kind, title=HTTPStatus(status).phrase, status=status, detail=detail)
    if faults:
        document.field, _, document.row = faults[0]
        document.errors = [
            {"field": field, "detail": sentence} | ({"row": row} if row else {})
            for field, sentence, row in faults
        ]
    retry = {"Retry-After": str(RETRY_AFTER_SECONDS)} if status in (429, 503) else {}
    return Response(
        json.dumps(document.model_dump()), status, {**retry, **(headers or {})}, MEDIA_TYPE
    )


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """OpenAPI's entries for a route's errors."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {code: {"description": HTTPStatus(code).phrase, "content": content} for code in statuses}


def install(app: FastAPI) -> None:
    @app.exception_handler(WordswarmError)
    async def ours(_: Request, error: WordswarmError) -> Response:
        status = next((STATUS_CODES[k] for k in type(error).__mro__ if k in STATUS_CODES), 500)
        kind = NOT_READY if isinstance(error, NotReadyError) else "about:blank"
        return problem(status, str(error), getattr(error, "faults", ()), kind=kind)

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        faults = ({**fault, "loc": fault["loc"][1:]} for fault in error.errors())
        return await ours(request, input_error(faults))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        if error.status_code == HTTPStatus.NO_CONTENT:
            return Response(status_code=error.status_code)
        if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            error.headers = {"Allow": allowed(request)}
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(Exception)
    async def fault(_: Request, __: Exception) -> Response:
        return problem(500, "the service met a fault of its own; its log has the cause")
