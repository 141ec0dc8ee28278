"""A client for a wordswarm service. It loads neither Celery nor Numba."""

import hashlib
import json
import math
import os
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx
from pydantic_core import to_json
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_random_exponential

from wordswarm.errors import (
    STATUS_CODES,
    BusyError,
    InputError,
    JobFailedError,
    UnavailableError,
    WordswarmError,
)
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

_ERRORS = {status: error for error, status in STATUS_CODES.items()} | {
    502: UnavailableError,  # from a proxy, while the API restarts
    504: UnavailableError,
}
_LONGEST_POLL_SECONDS = 30.0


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
        if token and not (token.isascii() and token.isprintable()):
            raise InputError("a token is made of printable ASCII characters", "token")
        self._http = httpx.Client(
            base_url=_address(url),
            headers={"Authorization": f"Bearer {token.strip()}"} if token else {},
            timeout=httpx.Timeout(_LONGEST_POLL_SECONDS + 90, connect=5),
            transport=transport,
        )
        self.retry_seconds = retry_seconds
        self._uploads: dict[tuple[bytes, str | None, str | None], UploadedList] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def upload(
        self,
        file: bytes | str | os.PathLike[str],
        *,
        name: str | None = None,
        encoding: str | None = None,
    ) -> UploadedList:
        """Sends a word list file, given as a path or as its bytes. Each is sent once."""
        if not isinstance(file, bytes):
            path = Path(file)
            try:
                file, name = path.read_bytes(), name or path.name
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}", "wordlist") from error
        key = hashlib.sha256(file).digest(), name, encoding
        if key not in self._uploads:
            answer = self._call("POST", "wordlists", content=file, name=name, encoding=encoding)
            self._uploads[key] = UploadedList.model_validate_json(answer)
        return self._uploads[key]

    def submit(
        self, kind: Kind, *, idempotency_key: str | None = None, **fields: Any
    ) -> "RemoteJob":
        """Starts a job. `fields` are the request's; `wordlist` is an id, an upload or a `Path`."""
        if isinstance(fields.get("wordlist"), os.PathLike):
            fields["wordlist"] = self.upload(fields["wordlist"])
        if isinstance(fields.get("wordlist"), UploadedList):
            fields["wordlist"] = fields["wordlist"].id
        answer = self._post_once("jobs", {"kind": kind, **fields}, idempotency_key)
        return self.job(Job.model_validate_json(answer).id)

    def job(self, job_id: str) -> "RemoteJob":
        """A handle on a job that was submitted before."""
        return RemoteJob(self, job_id)

    def jobs(self, *, state: State | None = None, kind: Kind | None = None) -> Iterator[JobSummary]:
        """Every job, newest first."""
        before = None
        while True:
            answer = self._call("GET", "jobs", state=state, kind=kind, before=before, limit=200)
            page = JobPage.model_validate_json(answer)
            yield from page.jobs
            if (before := page.next) is None:
                return

    def fleet(self) -> Fleet:
        return Fleet.model_validate_json(self._call("GET", "workers"))

    def status(self) -> Status:
        return Status.model_validate_json(self._call("GET", "status"))

    def _post_once(self, path: str, body: Json, key: str | None = None) -> bytes:
        headers = {"Content-Type": "application/json", "Idempotency-Key": key or uuid.uuid4().hex}
        try:
            content = to_json(body)
        except ValueError as error:
            raise InputError(f"the request cannot be sent as JSON: {error}") from error
        return self._call("POST", path, content=content, headers=headers)

    def _call(
        self,
        method: str,
        path: str,
        *,
        content: bytes | None = None,
        headers: dict[str, str] | None = None,
        retry_seconds: float = math.inf,
        **query: Any,
    ) -> bytes:
        params = {name: value for name, value in query.items() if value is not None}
        request = self._http.build_request(
            method, f"v1/{path}", content=content, headers=headers, params=params
        )
        retrying = Retrying(
            retry=retry_if_exception_type((UnavailableError, BusyError)),
            stop=stop_after_delay(min(retry_seconds, self.retry_seconds)),
            wait=wait_random_exponential(0.1, max=2),
            reraise=True,
        )
        return retrying(self._send, request)

    def _send(self, request: httpx.Request) -> bytes:
        try:
            response = self._http.send(request)
        except httpx.TransportError as error:
            where = request.url.netloc.decode()
            raise UnavailableError(f"no service answers at {where}: {error}") from error
        if not response.is_success or "html" in response.headers.get("content-type", ""):
            raise _error_in(response)
        return response.content


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url if "://" in url else f"http://{url}")
    except (httpx.InvalidURL, UnicodeError):
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"{url!r} is not an address such as http://127.0.0.1:8000", "url")
    return address


def _error_in(response: httpx.Response) -> Exception:
    kind = _ERRORS.get(response.status_code, WordswarmError)
    if response.headers.get("content-type") != "application/problem+json":
        where = response.url.netloc.decode()
        kind = kind if kind is UnavailableError else WordswarmError
        return kind(f"{where} answered {response.status_code}, but not as wordswarm does")
    problem = response.json()
    if issubclass(kind, InputError):
        return kind(problem["detail"], problem.get("field"))
    return kind(problem["detail"])


class RemoteJob:
    """A job on a service."""

    def __init__(self, client: Client, job_id: str) -> None:
        self.id = job_id
        self._client = client
        self._path = "jobs/" + quote(job_id or " ", safe="", errors="replace").replace(".", "%2E")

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
            job = self._poll(min(left, _LONGEST_POLL_SECONDS), retry_seconds=left)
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
        return Job.model_validate_json(self._client._call("POST", f"{self._path}/cancel"))

    def extend(self, *, time: float | str | None = None, restarts: int | None = None) -> Job:
        """Adds to the job's budget; it goes on from where it stopped."""
        more = {"time": time, "restarts": restarts}
        return Job.model_validate_json(self._client._post_once(f"{self._path}/extend", more))

    def history(self) -> History:
        """How the answer and its bound moved, and what each worker did."""
        return History.model_validate_json(self._client._call("GET", f"{self._path}/history"))

    def tree(self) -> Json | str:
        """A hangman job's strategy."""
        tree: Json | str = json.loads(self._client._call("GET", f"{self._path}/tree"))
        return tree

    def delete(self) -> None:
        """Removes a job that has ended."""
        self._client._call("DELETE", self._path)

    def _poll(self, seconds: float, retry_seconds: float = math.inf) -> Job:
        answer = self._client._call("GET", self._path, wait=seconds, retry_seconds=retry_seconds)
        return Job.model_validate_json(answer)
