"""A client for a wordswarm service. It loads neither Celery nor Numba."""

import hashlib
import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx

from wordswarm.connection import Connection
from wordswarm.errors import InputError, JobFailedError, NotReadyError, UnavailableError
from wordswarm.models import Json, State
from wordswarm.service import (
    AnyResult,
    Fleet,
    History,
    Job,
    JobPage,
    JobSummary,
    Kind,
    Status,
    UploadedList,
)

_LONGEST_POLL_SECONDS = 30.0
_POLL_SLACK_SECONDS = 10.0  # an API that is later than this is taken to be away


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
            path = Path(file)
            try:
                file, name = path.read_bytes(), name or path.name
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}", "wordlist") from error
        query: Json = {"name": name, "encoding": encoding, "column": column, "keep": keep}
        key = hashlib.sha256(file).digest(), *query.values()
        if key not in self._uploads:
            upload = self._connection.call(UploadedList, "POST", "wordlists", content=file, **query)
            self._uploads[key] = upload
        return self._uploads[key]

    def submit(
        self, kind: Kind, *, idempotency_key: str | None = None, **fields: Any
    ) -> "RemoteJob":
        """Starts a job. `fields` are the request's; `wordlist` is an id, an upload or a `Path`."""
        try:
            return self._submit({"kind": kind, **fields}, idempotency_key)
        except InputError as error:
            if error.field != "wordlist":
                raise
            self._uploads.clear()  # the service no longer has a list that we sent
        return self._submit({"kind": kind, **fields}, idempotency_key)

    def _submit(self, request: Json, key: str | None) -> "RemoteJob":
        if isinstance(request.get("wordlist"), os.PathLike):
            request["wordlist"] = self.upload(request["wordlist"])
        if isinstance(request.get("wordlist"), UploadedList):
            request["wordlist"] = request["wordlist"].id
        return self.job(self._connection.post_once(Job, "jobs", request, key).id)

    def job(self, job_id: str) -> "RemoteJob":
        """A handle on a job that was submitted before."""
        return RemoteJob(self._connection, job_id)

    def jobs(self, *, state: State | None = None, kind: Kind | None = None) -> Iterator[JobSummary]:
        """Every job, newest first."""
        before = None
        while True:
            query: Json = {"state": state, "kind": kind, "before": before, "limit": 200}
            page = self._connection.call(JobPage, "GET", "jobs", **query)
            yield from page.jobs
            if (before := page.next) is None:
                return

    def fleet(self) -> Fleet:
        return self._connection.call(Fleet, "GET", "workers")

    def status(self) -> Status:
        return self._connection.call(Status, "GET", "status")


class RemoteJob:
    """A job on a service."""

    def __init__(self, connection: Connection, job_id: str) -> None:
        self.id = job_id
        self._connection = connection
        self._path = f"jobs/{_segment(job_id)}"

    def __repr__(self) -> str:
        return f"RemoteJob({self.id!r})"

    def get(self) -> Job:
        """The job as it is now."""
        return self._poll(0.0)

    def wait(self, timeout: float | None = None) -> AnyResult:
        """The result, once the job ends; a cancelled job gives its best answer.

        Raises `TimeoutError` if the job is still going, and `JobFailedError` if it failed.
        """
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while True:
            left = max(0.0, deadline - time.monotonic())
            try:
                job = self._poll(min(left, _LONGEST_POLL_SECONDS), retry_seconds=left)
            except UnavailableError as error:
                if time.monotonic() < deadline:
                    raise
                raise TimeoutError(f"no word of job {self.id} in {timeout} s: {error}") from error
            if job.ended:
                break
            if time.monotonic() >= deadline:
                raise TimeoutError(f"job {self.id} is still {job.state} after {timeout} s")
        if job.state == "failed":
            raise JobFailedError(f"job {self.id} failed: {job.error}")
        if job.result is None:
            raise JobFailedError(f"job {self.id} was cancelled before its first answer")
        return job.result

    def progress(self, interval: float = 0.5) -> Iterator[Job]:
        """The job now, then every `interval` seconds, and last as soon as it has ended."""
        yield (job := self.get())
        while not job.ended:
            yield (job := self._poll(min(interval, _LONGEST_POLL_SECONDS)))

    def cancel(self) -> Job:
        """Stops the job, which keeps its best answer."""
        return self._connection.call(Job, "POST", f"{self._path}/cancel")

    def extend(self, *, time: float | str | None = None, **more: Any) -> Job:
        """Adds time, or `more` of its puzzle's own budgets. It goes on from where it stopped."""
        return self._connection.post_once(Job, f"{self._path}/extend", {"time": time, **more})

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

    def delete(self) -> None:
        """Removes a job that has ended."""
        self._connection.fetch("DELETE", self._path)

    def _poll(self, seconds: float, retry_seconds: float = math.inf) -> Job:
        patience = {"answer_seconds": seconds + _POLL_SLACK_SECONDS, "retry_seconds": retry_seconds}
        return self._connection.call(Job, "GET", self._path, wait=seconds, **patience)


def _segment(text: str) -> str:
    """The text as one part of a path, whatever it holds."""
    return quote(text or " ", safe="", errors="replace").replace(".", "%2E")
