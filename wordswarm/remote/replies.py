"""What the service says of its jobs, batches, lists and fleet, for the API and the client alike."""

from datetime import datetime
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, create_model

from wordswarm.contract.models import ACTIVE, Extension, Priority, Request, Result, State, StoppedBy
from wordswarm.lists.reader import Told
from wordswarm.runtime.registry import searches

_SEARCHES = list(searches().values())
ARTEFACTS = {name: about for search in _SEARCHES for name, about in search.artefacts.items()}
ARTEFACT_TYPES = {name: form for s in _SEARCHES for name, form in s.artefact_types.items()}


class OtherRequest(Request, extra="allow"):
    """Of a puzzle that is not installed here, or no longer in that form."""


class OtherResult(Result, extra="allow"):
    """Of a puzzle that is not installed here, or no longer in that form."""

    request: OtherRequest


def _or_else(known: Any, other: Any) -> Any:
    """The other is read apart, since the client would drop each field that it does not know."""
    whole = Annotated[other, BeforeValidator(lambda fields: other.model_validate(fields))]
    return Annotated[known | whole, Field(union_mode="left_to_right")]


if TYPE_CHECKING:  # a type checker cannot follow the registry
    AnyRequest = Any
    AnyResult = Any
    StoredRequest = Any
    StoredResult = Any
    AnyExtension = Extension
else:
    _BY_KIND = Field(discriminator="kind")
    AnyRequest = Annotated[reduce(or_, (search.request_type for search in _SEARCHES)), _BY_KIND]
    AnyResult = Annotated[reduce(or_, (search.result_type for search in _SEARCHES)), _BY_KIND]
    StoredRequest = _or_else(AnyRequest, OtherRequest)
    StoredResult = _or_else(AnyResult, OtherResult)
    _OWN = dict.fromkeys(s.extension_type for s in _SEARCHES if s.extension_type is not Extension)
    AnyExtension = create_model("Extension", __base__=(*_OWN, Extension))

_STALLED = "Why it cannot move, such as that no worker is running; null if it can."


class Progress(BaseModel):
    """How far a job has come."""

    seconds: float = Field(description="By the job's clock, which runs only while a slice does.")
    fraction: float | None = Field(description="Of the budget; null if the job has none.")
    best: float | None = Field(description="The best answer as one number.")
    bound: float | None = Field(description="The proven limit that `best` moves toward.")
    slices: int = Field(description="Slices recorded.")
    counters: dict[str, int] = Field(description="Work done, by name.")
    stalled: str | None = Field(description=_STALLED)


class Delivery(BaseModel):
    """How the call to a webhook stands, for the latest end of its job or batch."""

    state: Literal["waiting", "pending", "delivered", "failed"] = Field(
        "waiting", description="Waiting for the end; pending while it is tried; failed for good."
    )
    attempts: int = 0
    error: str | None = Field(None, description="Why the last attempt failed.")


class JobSummary(BaseModel):
    """A job without its result."""

    id: str
    kind: str
    label: str | None
    state: State
    request: StoredRequest
    progress: Progress
    stopped_by: StoppedBy | None
    error: str | None
    created_at: datetime
    ended_at: datetime | None
    priority: Priority
    batch: str | None = Field(description="The id of the batch that it is in.")
    webhook: Delivery | None = Field(None, description="Null if it has none.")

    @property
    def ended(self) -> bool:
        return self.state not in ACTIVE

    @property
    def stalled(self) -> str | None:
        return self.progress.stalled


class Job(JobSummary):
    """One request, with its best answer so far."""

    result: StoredResult | None


class JobPage(BaseModel):
    """Jobs, newest first."""

    jobs: list[JobSummary]
    next: int | None = Field(description="Pass as `before` for the next page; null on the last.")


class BatchSummary(BaseModel):
    """A batch without its jobs' ids."""

    id: str
    label: str | None
    priority: Priority
    state: State = Field(
        description="Once all its jobs have ended: cancelled if one was, else failed if one did."
    )
    size: int = Field(description="How many jobs it has.")
    counts: dict[State, int] = Field(description="Its jobs in each of the five states.")
    stalled: str | None = Field(description=_STALLED)
    seconds_left: float | None = Field(
        None, description="An estimate from its pace; null unless it moves and a job has ended."
    )
    webhook: Delivery | None = Field(None, description="Null if it has none.")
    created_at: datetime
    ended_at: datetime | None

    @property
    def ended(self) -> bool:
        return self.state not in ACTIVE


class Batch(BatchSummary):
    """Many requests as one piece of work."""

    jobs: list[str] = Field(description="The ids, in the order of the requests.")


class WrittenRequest(BaseModel):
    fields: dict[str, Any] = Field(
        description="For `requests` of a new batch, which checks their values."
    )
    origin: str = Field(description="Its line of the file, or its values of the sweep.")


class WrittenRequests(BaseModel):
    """A file's requests, in their order."""

    requests: list[WrittenRequest]
    notices: list[str] = Field([], description="How the file was read, where that is in doubt.")


class BatchPage(BaseModel):
    """Batches, newest first."""

    batches: list[BatchSummary]
    next: int | None = Field(description="Pass as `before` for the next page; null on the last.")


class Sample(BaseModel):
    """The answer and its bound at one moment of a job's clock."""

    seconds: float
    best: float | None
    bound: float | None


class Share(BaseModel):
    """What one worker did for one job."""

    worker: str
    slices: int = Field(description="Slices recorded.")
    retries: int = Field(description="Slices that it lost or failed, and that were sent again.")
    seconds: float
    counters: dict[str, int] = Field(description="Its part of the job's counters.")


class History(BaseModel):
    """How a job's answer moved, and who did the work."""

    samples: list[Sample]
    workers: list[Share]


class RunningSlice(BaseModel):
    """A slice that a worker runs."""

    id: int
    job: str
    kind: str
    key: str
    attempt: int
    withdrawn: bool = Field(False, description="It is no longer wanted, and has yet to stop.")


class Worker(BaseModel):
    """One process that runs one slice at a time."""

    id: str
    host: str
    pid: int
    started_at: datetime
    kinds: list[str] = Field(description="The puzzles that it runs.")
    leaving: bool = Field(description="It takes no new slice: it is stopping, or has no Redis.")
    slice: RunningSlice | None


class Backlog(BaseModel):
    """What waits for a worker."""

    jobs_waiting: int = Field(0, description="Unfinished jobs that have no worker now.")
    longest_wait_seconds: float = Field(description="Of those jobs, and of waiting slices.")
    workers_wanted: int = Field(0, description="The number for an autoscaler to aim for.")


class Fleet(Backlog):
    """The live workers, and what waits for them."""

    workers: list[Worker]
    slices_waiting: int
    jobs_queued: int


class Status(Backlog):
    """Whether the service can do work."""

    database: bool
    redis: bool
    workers: int
    problems: list[str] = Field(description="Empty when all is well.")
    read_only: bool = Field(False, description="Whether the token that asked may only look.")


class StoredList(BaseModel):
    """A word list that the service holds."""

    id: str
    name: str | None
    words: int
    lengths: dict[str, int] = Field(description="How many words have each length.")
    has_counts: bool
    created_at: datetime


class UploadedList(Told, StoredList):
    """A word list, with what reading its file found."""


class StoredLists(BaseModel):
    """The uploaded lists, newest first."""

    wordlists: list[StoredList]
