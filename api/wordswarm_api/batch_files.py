"""Reads a sweep or a file of requests for a page, which cannot read it as the command does."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wordswarm.base.fields import Json
from wordswarm.batches.files import read_requests
from wordswarm_api.incoming import JsonBody, file_body
from wordswarm_api.problems import documented

router = APIRouter(prefix="/v1/batches", tags=["batches"])


class WrittenRequest(BaseModel):
    fields: Json = Field(description="For `requests` of a new batch, which checks their values.")
    origin: str = Field(description="Its line of the file, or its values of the sweep.")


class WrittenRequests(BaseModel):
    """Requests in their order."""

    requests: list[WrittenRequest]


@router.post("/read", responses=documented(413), openapi_extra=file_body())
def read_batch(body: JsonBody) -> WrittenRequests:
    """The requests in a sweep, CSV or JSON Lines. Nothing is stored."""
    return WrittenRequests(requests=[WrittenRequest(**it._asdict()) for it in read_requests(body)])
