"""What routes take from a request: the service, ids, bounded bodies and idempotency keys."""

import hashlib
import json
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Path, Request
from pydantic import TypeAdapter, ValidationError

from wordswarm.errors import TooLargeError
from wordswarm.limits import MAX_JSON_BYTES, MAX_LIST_BYTES
from wordswarm.models import Json, input_error
from wordswarm_storage.jobs import Once
from wordswarm_workers.dispatcher import Dispatcher

T = TypeVar("T")


@dataclass
class Context:
    """What one API process holds."""

    dispatcher: Dispatcher
    max_waiting_jobs: int
    closing: bool = False  # once set, clients that wait are answered, so that the process can end


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


async def _body(request: Request, limit: int) -> bytes:
    too_large = TooLargeError(f"the body is over the limit of {limit // 2**20} MiB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def _json_body(request: Request) -> bytes:
    return await _body(request, MAX_JSON_BYTES)


async def _file_body(request: Request) -> bytes:
    return await _body(request, MAX_LIST_BYTES)


Service = Annotated[Context, Depends(_context)]
JsonBody = Annotated[bytes, Depends(_json_body)]
FileBody = Annotated[bytes, Depends(_file_body)]
Id = Annotated[str, Path(pattern=r"^[^\x00]*$")]
IdempotencyKey = Annotated[
    str | None, Header(max_length=255, description="Makes it safe to send the request again.")
]


def parse(adapter: TypeAdapter[T], body: bytes, *, tagged: bool = False) -> T:
    """The body's model, or `InputError`. Pydantic's parser refuses nesting past 200 levels."""
    try:
        return adapter.validate_json(body, strict=True)
    except ValidationError as error:
        faults = error.errors(include_input=False)[:5]
        raise input_error({**f, "loc": f["loc"][int(tagged) :]} for f in faults) from None


def json_body_of(name: str) -> Json:
    """OpenAPI's entry for a body that `parse` reads. `wordswarm_api.app` adds the named schema."""
    schema = {"$ref": f"#/components/schemas/Input{name}"}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def once(key: str | None, *parts: Any) -> Once | None:
    """The key with a digest of what is asked, whatever its spacing and the order of its fields."""
    if not key:
        return None
    return Once(key, hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest())
