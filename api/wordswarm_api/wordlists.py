"""The routes under /v1/wordlists."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wordswarm.base.fields import Json, Label
from wordswarm.lists.reader import read_wordlist
from wordswarm.remote.replies import StoredList, StoredLists, UploadedList
from wordswarm_api.incoming import FileBody, Id, Service, file_body
from wordswarm_api.problems import documented
from wordswarm_storage import wordlists

router = APIRouter(prefix="/v1/wordlists", tags=["word lists"])


@router.post(
    "",
    status_code=201,
    response_model=UploadedList,
    responses=documented(413),
    openapi_extra=file_body(),
)
def upload(
    service: Service,
    body: FileBody,
    response: Response,
    name: Label | None = None,
    encoding: Annotated[str | None, Query(max_length=40)] = None,
    column: Annotated[
        str | None,
        Query(max_length=200, description="Where the words stand: a name, or a number from 1."),
    ] = None,
    keep: Annotated[bool, Query(description="If not, it goes with the last job to use it.")] = True,
) -> Json:
    """Stores the word list file that is the body. The same words keep their id and first name."""
    reading = read_wordlist(body, encoding, column)
    stored = wordlists.upload(service.dispatcher.database, reading.wordlist, name, keep=keep)
    response.headers["Location"] = f"{router.prefix}/{stored['id']}"
    return stored | reading.told


@router.get("", response_model=StoredLists)
def list_wordlists(service: Service) -> Json:
    """The uploaded lists, newest first."""
    return {"wordlists": wordlists.kept(service.dispatcher.database)}


@router.get("/{list_id}", response_model=StoredList, responses=documented(404))
def describe(service: Service, list_id: Id) -> Json:
    """What a list holds."""
    return wordlists.describe(service.dispatcher.database, list_id)


@router.delete("/{list_id}", status_code=204, responses=documented(404, 409))
def remove(service: Service, list_id: Id) -> None:
    """Removes a list that no job uses."""
    wordlists.remove(service.dispatcher.database, list_id)
