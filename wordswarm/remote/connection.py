"""The client's calls: their retries, and their errors turned back into our exceptions."""

import math
import uuid
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_random_exponential

from wordswarm.base.fields import Json
from wordswarm.contract.models import REPLY
from wordswarm.errors import (
    BusyError,
    Fault,
    InputError,
    NotReadyError,
    UnavailableError,
    WordswarmError,
)
from wordswarm.remote.web import (
    NOT_READY,
    PROBLEM_MEDIA_TYPE,
    STATUS_CODES,
    header_text,
    is_loopback,
)

T = TypeVar("T", bound=BaseModel)

ANSWER_SECONDS = 120.0  # the longest that the service may think, as over a very large list
_PASSING = (UnavailableError, BusyError)
_ERRORS = {status: error for error, status in STATUS_CODES.items()}
_PROXY_OUTAGES = (502, 503, 504)


class Connection:
    """Calls the routes under /v1 of one service."""

    def __init__(
        self,
        url: str,
        token: str | None,
        retry_seconds: float,
        transport: httpx.BaseTransport | None,
    ) -> None:
        address = _address(url)
        self.retry_seconds = retry_seconds
        self.http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {header_text(token, 'token')}"} if token else {},
            transport=transport,
            trust_env=not is_loopback(address.host),  # a proxy cannot reach this machine's service
        )

    def post_once(
        self, answer: type[T], path: str, body: Json, key: str | None = None, **options: Any
    ) -> T:
        """Posts JSON with an idempotency key, so that a retry does nothing twice."""
        key = header_text(key, "idempotency_key") if key else uuid.uuid4().hex
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        try:
            content = to_json(body)
        except ValueError as error:
            raise InputError(f"the request cannot be sent as JSON: {error}") from error
        return self.call(answer, "POST", path, content=content, headers=headers, **options)

    def call(self, answer: type[T], method: str, path: str, **options: Any) -> T:
        response = self.fetch(method, path, **options)
        try:
            return answer.model_validate_json(response.content, extra="ignore", context=REPLY)
        except ValidationError as error:
            raise _stranger(response) from error

    def fetch(
        self,
        method: str,
        path: str,
        *,
        content: bytes | None = None,
        headers: dict[str, str] | None = None,
        answer_seconds: float = ANSWER_SECONDS,
        retry_seconds: float = math.inf,
        **query: Any,
    ) -> httpx.Response:
        request = self.http.build_request(
            method,
            f"v1/{path}",
            content=content,
            headers=headers,
            params={name: value for name, value in query.items() if value is not None},
            timeout=httpx.Timeout(answer_seconds, connect=5),
        )
        return self._send_until_heard(request, min(retry_seconds, self.retry_seconds))

    def _send_until_heard(self, request: httpx.Request, seconds: float) -> httpx.Response:
        """The seconds count from the first failure, which may come at the end of a long poll."""
        try:
            return self._send(request)
        except _PASSING:
            if seconds <= 0:
                raise
        retrying = Retrying(
            retry=retry_if_exception_type(_PASSING),
            stop=stop_after_delay(seconds),
            wait=wait_random_exponential(0.1, max=2),
            reraise=True,
        )
        return retrying(self._send, request)

    def _send(self, request: httpx.Request) -> httpx.Response:
        try:
            response = self.http.send(request)
        except httpx.RequestError as error:
            where = request.url.netloc.decode()
            raise UnavailableError(f"no service answers at {where}: {error}") from error
        if not response.is_success:
            raise _error_in(response)
        return response


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url if "://" in url else f"http://{url}")
    except (httpx.InvalidURL, UnicodeError):
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"{url!r} is not an address such as http://127.0.0.1:8000", "url")
    return address


def _error_in(response: httpx.Response) -> Exception:
    if response.headers.get("content-type") != PROBLEM_MEDIA_TYPE:
        return _stranger(response)
    kind, problem = _ERRORS.get(response.status_code, WordswarmError), response.json()
    if problem.get("type") == NOT_READY:
        kind = NotReadyError
    if issubclass(kind, InputError):
        faults = problem.get("errors") or [problem]
        return kind.of(Fault(*map(fault.get, Fault._fields)) for fault in faults)
    return kind(problem.get("detail"))


def _stranger(response: httpx.Response) -> WordswarmError:
    kind = UnavailableError if response.status_code in _PROXY_OUTAGES else WordswarmError
    where = response.url.netloc.decode()
    return kind(f"{where} answered {response.status_code}, but not as this wordswarm does")
