"""A slow artefact is made once, within bounds, while requests come and go."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from rig.waiting import until
from wordswarm import BusyError, Client, ConflictError, UnavailableError
from wordswarm.base.stopping import checkpoint
from wordswarm.contract.making import Making
from wordswarm.errors import NotReadyError
from wordswarm.remote.web import NOT_READY
from wordswarm_api import makings, problems
from wordswarm_api.makings import Makings


class Slow:
    """A making that goes on until it is let go."""

    def __init__(self, key=0, value="made"):
        self.making, self.value = Making("proof", key, self._make), value
        self.go, self.begun, self.ended = threading.Event(), 0, 0

    def _make(self):
        self.begun += 1
        try:
            while not self.go.wait(0.005):
                checkpoint()
        finally:
            self.ended += 1
        if isinstance(self.value, Exception):
            raise self.value
        return self.value


@pytest.fixture
def service():
    """Asks a service's makings for one, and closes the service at the end."""

    def ask(slow, seconds=60):
        return asyncio.run(kept.made(slow.making, seconds))

    def in_a_thread(*arguments):  # the browser's tests may have left a loop running in this one
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(ask, *arguments).result()

    in_a_thread.closing = threading.Event()
    kept = Makings(in_a_thread.closing.is_set)
    yield in_a_thread
    in_a_thread.closing.set()


def test_requests_share_one_making_and_what_it_made(service):
    slow = Slow()
    for _ in range(3):
        with pytest.raises(NotReadyError, match="ask again"):
            service(slow, 0.01)
    slow.go.set()
    assert service(slow) == service(slow, 0) == "made"
    assert slow.begun == 1


def test_a_making_that_nobody_asks_for_is_given_up_and_can_begin_again(service, monkeypatch):
    slow = Slow()
    with monkeypatch.context() as patch:
        patch.setattr(makings, "UNASKED_SECONDS", 0)
        with pytest.raises(UnavailableError):
            service(slow, 0)
        until(lambda: slow.ended and "making" not in [it.name for it in threading.enumerate()])
    slow.go.set()
    assert service(slow) == "made"


def test_few_run_few_wait_and_all_end_with_the_service(service):
    slows = [Slow(key) for key in range(makings.MAX_OPEN)]
    for slow in slows:
        with pytest.raises(NotReadyError):
            service(slow, 0)
    with pytest.raises(BusyError):
        service(Slow("one more"), 0)
    until(lambda: sum(slow.begun for slow in slows) == makings.MAX_RUNNING)
    service.closing.set()
    with pytest.raises(UnavailableError):
        service(slows[0])
    until(lambda: all(slow.ended for slow in slows))


def test_a_limit_is_remembered_and_a_fault_is_not(service):
    for error, begun in [(ConflictError("too large"), 1), (OSError("passing"), 2)]:
        slow = Slow(begun, error)
        slow.go.set()
        for _ in range(2):
            with pytest.raises(type(error), match=str(error)):
                service(slow)
        assert slow.begun == begun


def test_what_is_kept_is_bounded_in_bytes(service):
    first, second = (Slow(key, bytes(makings.MAX_KEPT_BYTES * 2 // 3)) for key in range(2))
    for slow in (first, second, first):
        slow.go.set()
        service(slow)
    assert first.begun == 2


def test_the_client_waits_for_a_proof_however_short_its_patience_with_outages():
    waiting = problems.problem(503, "in the making", kind=NOT_READY)
    answers = [httpx.Response(200, json={"bound": 3})]
    answers += [httpx.Response(503, content=waiting.body, headers=waiting.headers)] * 3
    transport = httpx.MockTransport(lambda _: answers.pop())
    with Client("http://127.0.0.1", retry_seconds=0, transport=transport) as client:
        assert client.job("any").proof() == {"bound": 3}
