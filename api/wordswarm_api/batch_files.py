"""Reads a sweep or a file of requests for a page, which cannot read it as the command does."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wordswarm.batch_files import read_requests
from wordswarm.models import Json
from wordswarm_api.incoming import JsonBody
from wordswarm_api.problems import documented

router = APIRouter(prefix="/v1/batches", tags=["batches"])

_TEXT = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}


class WrittenRequest(BaseModel):
    fields: Json = Field(description="For `requests` of a new batch, which checks their values.")
    origin: str = Field(description="Its line of the file, or its values of the sweep.")


class WrittenRequests(BaseModel):
    """Requests in their order."""

    requests: list[WrittenRequest]


@router.post("/read", responses=documented(413), openapi_extra={"requestBody": _TEXT})
def read_batch(body: JsonBody) -> WrittenRequests:
    """The requests in a sweep, CSV or JSON Lines. Nothing is stored."""
    return WrittenRequests(requests=[WrittenRequest(**it._asdict()) for it in read_requests(body)])
