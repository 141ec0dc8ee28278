"""Reads a sweep or a file of requests for a page, which cannot read it as the command does."""

from fastapi import APIRouter

from wordswarm.batches.files import read_requests
from wordswarm.remote.replies import WrittenRequest, WrittenRequests
from wordswarm_api.incoming import JsonBody, file_body
from wordswarm_api.problems import documented

router = APIRouter(prefix="/v1/batches", tags=["batches"])


@router.post("/read", responses=documented(413), openapi_extra=file_body())
def read_batch(body: JsonBody) -> WrittenRequests:
    """The requests in a sweep, CSV, a workbook or JSON Lines. Nothing is stored."""
    notices: list[str] = []
    requests = [WrittenRequest(**it._asdict()) for it in read_requests(body, notices.append)]
    return WrittenRequests(requests=requests, notices=notices)
