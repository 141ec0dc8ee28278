"""A client for a wordswarm service. It loads neither Celery nor Numba."""

import hashlib
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

import httpx

from wordswarm.base.fields import Json
from wordswarm.batches.table import BatchResults
from wordswarm.contract.models import Priority, State
from wordswarm.errors import InputError, JobFailedError, NotReadyError, UnavailableError
from wordswarm.remote.connection import ANSWER_SECONDS, Connection
from wordswarm.remote.replies import (
    Batch,
    BatchPage,
    BatchSummary,
    Fleet,
    History,
    Job,
    JobPage,
    JobSummary,
    Status,
    StoredResult,
    UploadedList,
    WrittenRequests,
)

_LONGEST_POLL_SECONDS = 30.0
_POLL_SLACK_SECONDS = 10.0  # an API that is later than this is taken to be away


T = TypeVar("T")
PageT = TypeVar("PageT", JobPage, BatchPage)
WorkT = TypeVar("WorkT", Job, Batch)


class Client:
    """Talks to the service at `url`.

    A call that meets an outage or a full queue is tried again for `retry_seconds`, and then raises
    `UnavailableError` or `BusyError`. No job is made or extended twice on that account.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        retry_seconds: float = 60.0,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._connection = Connection(url, token, retry_seconds, transport)
        self._uploads: dict[tuple[object, ...], UploadedList] = {}

    @property
    def retry_seconds(self) -> float:
        return self._connection.retry_seconds

    @retry_seconds.setter
    def retry_seconds(self, seconds: float) -> None:
        self._connection.retry_seconds = seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.http.close()

    def upload(
        self,
        file: bytes | str | os.PathLike[str],
        *,
        name: str | None = None,
        encoding: str | None = None,
        column: str | int | None = None,
        keep: bool = True,
    ) -> UploadedList:
        """Sends a word list file, given as a path or as its bytes. Each is sent once.

        `column` says where the words stand, by name or by number from 1.
        A list that is not to be kept goes with the last job that uses it.
        """
        if not isinstance(file, bytes):
            name, file = name or Path(file).name, _bytes_of(Path(file), "wordlist")
        query: Json = {"name": name, "encoding": encoding, "column": column, "keep": keep}
        key = hashlib.sha256(file).digest(), *query.values()
        if key not in self._uploads:
            upload = self._connection.call(UploadedList, "POST", "wordlists", content=file, **query)
            self._uploads[key] = upload
        return self._uploads[key]

    def submit(
        self, kind: str, *, idempotency_key: str | None = None, **fields: Any
    ) -> "RemoteJob":
        """Starts a job. `fields` are the request's; `wordlist` is an id, an upload or a `Path`."""

        def post(sent: list[Json]) -> Job:
            return self._connection.post_once(Job, "jobs", sent[0], idempotency_key)

        return self.job(self._with_list_ids([{"kind": kind, **fields}], post).id)

    def read_batch(self, file: bytes | str | os.PathLike[str]) -> WrittenRequests:
        """The requests in CSV, a workbook or JSON Lines, as a path or as bytes. None is started."""
        data = file if isinstance(file, bytes) else _bytes_of(Path(file), "file")
        return self._connection.call(WrittenRequests, "POST", "batches/read", content=data)

    def solve(self, kind: str, *, timeout: float = 30.0, **fields: Any) -> StoredResult:
        """The result, in one call that leaves no job stored. `fields` are as for `submit`.

        After `timeout`, which is 300 s at most, it is the best so far, or `TimeoutError`.
        """

        def post(sent: list[Json]) -> Job:
            terms: Json = {"wait": timeout, "keep": False}
            terms["answer_seconds"] = timeout + ANSWER_SECONDS
            return self._connection.post_once(Job, "jobs", sent[0], **terms)

        job = self._with_list_ids([{"kind": kind, **fields}], post)
        if not (job.ended or job.result):
            raise TimeoutError(f"no answer in {timeout} s: {job.stalled or f'it was {job.state}'}")
        return _result_of(job)

    def submit_batch(
        self,
        requests: Iterable[Mapping[str, Any]],
        *,
        label: str | None = None,
        priority: Priority | None = None,
        webhook: str | None = None,
        idempotency_key: str | None = None,
    ) -> "RemoteBatch":
        """Starts a job for each request, or none. Each has `kind`, and fields as for `submit`."""

        def post(sent: list[Json]) -> Batch:
            body = {"requests": sent, "label": label, "priority": priority}
            body |= {} if webhook is None else {"webhook": webhook}
            return self._connection.post_once(Batch, "batches", body, idempotency_key)

        return self.batch(self._with_list_ids(list(requests), post).id)

    def _with_list_ids(
        self, requests: list[Mapping[str, Any]], post: Callable[[list[Json]], T]
    ) -> T:
        """Posts the requests with an id for each list, once it is sure that the service has it."""
        try:
            return post(self._list_ids(requests))
        except InputError as error:
            if all(fault.field != "wordlist" for fault in error.faults):
                raise
            self._uploads.clear()  # the service no longer has a list that we sent
        return post(self._list_ids(requests))

    def _list_ids(self, requests: list[Mapping[str, Any]]) -> list[Json]:
        upload, sent = cache(self.upload), [dict(request) for request in requests]
        for request in sent:
            if isinstance(request.get("wordlist"), os.PathLike):
                request["wordlist"] = upload(request["wordlist"])
            if isinstance(request.get("wordlist"), UploadedList):
                request["wordlist"] = request["wordlist"].id
        return sent

    def job(self, job_id: str) -> "RemoteJob":
        """A handle on a job that was submitted before."""
        return RemoteJob(self._connection, job_id)

    def batch(self, batch_id: str) -> "RemoteBatch":
        """A handle on a batch that was submitted before."""
        return RemoteBatch(self._connection, batch_id)

    def jobs(
        self,
        *,
        state: State | None = None,
        kind: str | None = None,
        batch: str | None = None,
        label: str | None = None,
    ) -> Iterator[JobSummary]:
        """Every job that has all that is given, newest first."""
        for page in self._pages(JobPage, "jobs", state=state, kind=kind, batch=batch, label=label):
            yield from page.jobs

    def batches(self, *, label: str | None = None) -> Iterator[BatchSummary]:
        """Every batch, or those with the label, newest first."""
        for page in self._pages(BatchPage, "batches", label=label):
            yield from page.batches

    def _pages(self, answer: type[PageT], path: str, **filters: Any) -> Iterator[PageT]:
        yield (page := self._connection.call(answer, "GET", path, limit=200, **filters))
        while page.next is not None:
            page = self._connection.call(
                answer, "GET", path, limit=200, before=page.next, **filters
            )
            yield page

    def fleet(self) -> Fleet:
        return self._connection.call(Fleet, "GET", "workers")

    def status(self) -> Status:
        return self._connection.call(Status, "GET", "status")


class _Remote(Generic[WorkT]):
    """What a job and a batch have in common."""

    _model: type[WorkT]
    _noun: str
    _route: str

    def __init__(self, connection: Connection, job_id: str) -> None:
        self.id = job_id
        self._connection = connection
        self._path = f"{self._route}/{_segment(job_id)}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r})"

    def get(self) -> WorkT:
        """It as it is now."""
        return self._poll(0.0)

    def progress(self, interval: float = 0.5) -> Iterator[WorkT]:
        """It as it is now, then every `interval` seconds, and last as soon as it has ended."""
        yield (now := self.get())
        while not now.ended:
            yield (now := self._poll(min(interval, _LONGEST_POLL_SECONDS)))

    def cancel(self) -> WorkT:
        """Stops it. A job keeps its best answer."""
        return self._connection.call(self._model, "POST", f"{self._path}/cancel")

    def extend(self, *, time: float | str | None = None, **more: Any) -> WorkT:
        """Adds time, or `more` of a puzzle's own budgets, to each job that can go on with it."""
        body = {"time": time, **more}
        return self._connection.post_once(self._model, f"{self._path}/extend", body)

    def retry(self) -> WorkT:
        """Runs a failed job again, or a batch's failed jobs. Each keeps what it had found."""
        return self._connection.post_once(self._model, f"{self._path}/retry", {})

    def delete(self) -> None:
        """Removes it, once it has ended."""
        self._connection.fetch("DELETE", self._path)

    def _ended(self, timeout: float | None) -> WorkT:
        deadline, name = time.monotonic() + (math.inf if timeout is None else timeout), self._noun
        while True:
            left = max(0.0, deadline - time.monotonic())
            try:
                now = self._poll(min(left, _LONGEST_POLL_SECONDS), retry_seconds=left)
            except UnavailableError as error:
                if time.monotonic() < deadline:
                    raise
                raise TimeoutError(
                    f"no word of {name} {self.id} in {timeout} s: {error}"
                ) from error
            if now.ended:
                return now
            if time.monotonic() >= deadline:
                why = f": {now.stalled}" if now.stalled else ""
                raise TimeoutError(f"{name} {self.id} is still {now.state} after {timeout} s{why}")

    def _poll(self, seconds: float, retry_seconds: float = math.inf) -> WorkT:
        patience = {"answer_seconds": seconds + _POLL_SLACK_SECONDS, "retry_seconds": retry_seconds}
        return self._connection.call(self._model, "GET", self._path, wait=seconds, **patience)


class RemoteBatch(_Remote[Batch]):
    """A batch on a service."""

    _model, _noun, _route = Batch, "batch", "batches"

    def wait(self, timeout: float | None = None) -> Batch:
        """The batch, once all its jobs have ended in whatever way, or `TimeoutError`."""
        return self._ended(timeout)

    def results(self, fields: str | Iterable[str] = ()) -> BatchResults:
        """Where each request stands, in order, with those `fields` of its result."""
        path = f"{self._path}/results"
        return self._connection.call(BatchResults, "GET", path, fields=_joined(fields))

    def csv(self, fields: str | Iterable[str] = ()) -> bytes:
        """The same as a file for a spreadsheet."""
        path = f"{self._path}/results.csv"
        return self._connection.fetch("GET", path, fields=_joined(fields)).content


class RemoteJob(_Remote[Job]):
    """A job on a service."""

    _model, _noun, _route = Job, "job", "jobs"

    def wait(self, timeout: float | None = None) -> StoredResult:
        """The result, once the job ends; a cancelled job gives its best answer.

        Raises `TimeoutError` if the job is still going, and `JobFailedError` if it failed.
        """
        return _result_of(self._ended(timeout))

    def history(self) -> History:
        """How the answer and its bound moved, and what each worker did."""
        return self._connection.call(History, "GET", f"{self._path}/history")

    def artefact(self, name: str) -> Any:
        """What the job's puzzle offers under that name beside its result, as JSON.

        One that has to be made is waited for, until the service gives it up.
        """
        while True:
            with suppress(NotReadyError):
                return self._connection.fetch("GET", f"{self._path}/{_segment(name)}").json()

    def tree(self) -> Any:
        """Short for `artefact("tree")`."""
        return self.artefact("tree")

    def proof(self) -> Any:
        """Short for `artefact("proof")`."""
        return self.artefact("proof")


def _bytes_of(path: Path, field: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", field) from error


def _result_of(job: Job) -> StoredResult:
    if job.state == "failed":
        raise JobFailedError(f"job {job.id} failed: {job.error}")
    if job.result is None:
        raise JobFailedError(f"job {job.id} was cancelled before its first answer")
    return job.result


def _joined(names: str | Iterable[str]) -> str | None:
    return (names if isinstance(names, str) else ",".join(names)) or None


def _segment(text: str) -> str:
    """The text as one part of a path, whatever it holds."""
    return quote(text or " ", safe="", errors="replace").replace(".", "%2E")
