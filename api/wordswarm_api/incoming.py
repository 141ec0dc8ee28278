"""What routes take from a request: the service, ids, bounded bodies and idempotency keys."""

import re
import time
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Annotated, Any

from fastapi import BackgroundTasks, Depends, Header, Path, Request
from pydantic_core import from_json, to_json

from wordswarm.base import limits
from wordswarm.base.fields import Json
from wordswarm.contract import models
from wordswarm.errors import InputError, NotFoundError, TooLargeError
from wordswarm.lists.default import wordlist_of
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.parsing import WordListOf
from wordswarm_api.webhooks import Webhooks
from wordswarm_storage import fleet, wordlists
from wordswarm_storage.database import Database
from wordswarm_storage.jobs import IdempotencyKey
from wordswarm_workers.dispatcher import Dispatcher

NO_WORKER = "no worker is running that can take work"
STALL_KEPT_SECONDS = 3.0


@dataclass
class Context:
    """What one API process holds."""

    dispatcher: Dispatcher
    max_waiting_jobs: int
    webhooks: Webhooks
    closing: bool = False  # once set, clients that wait are answered, so that the process can end
    _stall: tuple[float, str | None, set[str]] | None = None  # its end, Redis, the kinds

    def why_stalled(self, kind: str | None = None) -> str:
        """Why no worker can take a job of that kind, or a batch. Many may ask, so it is kept."""
        database, name = self.dispatcher.database, self.dispatcher.fleet
        if not self._stall or time.monotonic() > self._stall[0]:
            kinds = fleet.kinds_in(database, name) if fleet.has_workers(database, name) else set()
            problem = self.dispatcher.sender.problem()
            self._stall = time.monotonic() + STALL_KEPT_SECONDS, problem, kinds
        _, problem, kinds = self._stall
        if problem or not kinds or kind in kinds:
            return problem or NO_WORKER
        return f"no running worker has the puzzle {repr(kind) if kind else 'of any unfinished job'}"


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


async def _changing(request: Request, after: BackgroundTasks) -> Context:
    after.add_task((service := await _context(request)).dispatcher.dispatch)
    return service


def _body_within(limit: int) -> Any:
    async def read(request: Request) -> bytes:
        too_large = TooLargeError(f"the body is over the limit of {limit // 2**20} MiB")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
        return bytes(body)

    return Depends(read)


Service = Annotated[Context, Depends(_context)]
Changing = Annotated[Context, Depends(_changing)]  # it dispatches once its reply has succeeded
JsonBody = Annotated[bytes, _body_within(limits.MAX_JSON_BYTES)]
FileBody = Annotated[bytes, _body_within(limits.MAX_LIST_BYTES)]
Id = Annotated[str, Path(pattern=r"^[^\x00]*$")]
KeyHeader = Annotated[
    str | None, Header(max_length=255, description="Makes it safe to send the request again.")
]


def fields_in(body: bytes) -> Json:
    """The JSON object that is the body, or `InputError`. Nesting past 200 levels is refused."""
    parts, values = limits.MAX_JSON_FIELDS, limits.MAX_JSON_VALUES
    if sum(map(body.count, b":[{")) > parts or body.count(b",") > values:
        most = f"{parts:,} fields and arrays, or {values:,} values"
        raise TooLargeError(f"the body is over the limit of {most}")
    try:
        fields = from_json(body)
    except ValueError as error:
        raise InputError(f"the body is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise InputError("the body is not a JSON object; give fields in braces")
    return fields


def _check_size(request: models.Request) -> None:
    """Refuses a request so large that preparing or reading it would hold up other jobs."""
    if len(request.model_dump_json().encode()) > limits.MAX_STORED_BYTES:
        sizes = {name: len(to_json(value)) for name, value in request.model_dump().items()}
        problem = f"a job may hold {limits.MAX_STORED_BYTES // 2**20} MiB beside its word list"
        raise TooLargeError(
            f"{problem}; give less, or edit the list", max(sizes, key=sizes.__getitem__)
        )


def wordlist_finder(database: Database) -> WordListOf:
    """Gives a request's list. It is for one body, whose requests may all name the same.

    No request is prepared without its list, so this is where one that is too large is stopped.
    """

    @cache
    def stored(list_id: str) -> None:
        wordlists.describe(database, list_id)  # `load` may remember a deleted list

    @lru_cache(maxsize=1)
    def inline(words: tuple[str, ...] | None) -> WordList:
        return wordlist_of(words, strict=True)

    def find(request: models.Request) -> WordList:
        _check_size(request)
        if request.wordlist is None:
            return inline(None if request.words is None else tuple(request.words))
        if request.words is not None:
            raise InputError("give a stored list or the words themselves, not both", "words")
        try:
            stored(request.wordlist)
            return wordlists.load(database, request.wordlist)
        except NotFoundError as error:
            raise InputError(str(error), "wordlist") from error

    return find


def file_body() -> Json:
    """OpenAPI's entry for a body that is a file, as it was saved."""
    content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "content": content}}


def json_body_of(name: str) -> Json:
    """OpenAPI's entry for a body that `fields_in` reads. `app.py` adds the named schema."""
    schema = {"$ref": f"#/components/schemas/Input{name}"}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def keyed(key: str | None, *parts: Any) -> IdempotencyKey | None:
    """The key with a digest of what is asked, whatever its spacing and the order of its fields."""
    if quoted := re.fullmatch(r'"(.*)"', key or ""):  # as the header's specification writes it
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    return IdempotencyKey(key, models.digest_of(*parts)) if key else None
