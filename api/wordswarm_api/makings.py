"""Makes artefacts that take long, a few at a time, and keeps the latest.

A request waits for a while and holds nothing meanwhile. Requests for the same thing share one
making, which goes on for as long as they keep asking.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Lock, Semaphore, Thread
from typing import Any, TypeVar

from cachetools import LRUCache

from wordswarm.base.caching import MB, bytes_in
from wordswarm.base.stopping import StoppedError
from wordswarm.contract.making import Making
from wordswarm.errors import BusyError, ConflictError, NotReadyError, UnavailableError

T = TypeVar("T")

WAIT_SECONDS = 50  # within the minute that proxies commonly allow
MAX_KEPT_BYTES = 128 * MB
MAX_RUNNING, MAX_OPEN = 2, 16
UNASKED_SECONDS = 60  # after which a making is given up
_LOOK_SECONDS = 0.5


@dataclass
class _Open:
    outcome: Future[Any] = field(default_factory=Future)
    began: float = field(default_factory=time.monotonic)
    asked: float = field(default_factory=time.monotonic)


class Makings:
    def __init__(self, closing: Callable[[], bool]) -> None:
        self._closing, self._lock = closing, Lock()
        self._turns = Semaphore(MAX_RUNNING)
        self._open: dict[Hashable, _Open] = {}
        self._kept: LRUCache[Hashable, tuple[_Open, int]] = LRUCache(
            MAX_KEPT_BYTES, getsizeof=lambda entry: min(entry[1], MAX_KEPT_BYTES)
        )

    async def made(self, making: Making[T], seconds: float) -> T:
        """What is made, or `NotReadyError` once the seconds have passed."""
        deadline, job, pause = time.monotonic() + seconds, self._begun(making), 0.02
        while not job.outcome.done():
            now = job.asked = time.monotonic()
            if now >= deadline:
                doing = (
                    "has been in the making" if job.outcome.running() else "has awaited its turn"
                )
                raise NotReadyError(
                    f"the {making.name} {doing} for {now - job.began:.0f} s; "
                    f"ask again within {UNASKED_SECONDS} s, and the work goes on"
                )
            if self._closing():
                raise UnavailableError("the service is stopping; ask again once it is back")
            await asyncio.sleep(min(pause, deadline - now))
            pause = min(1.3 * pause, _LOOK_SECONDS)
        if error := job.outcome.exception():
            raise error.with_traceback(None) if isinstance(error, ConflictError) else error
        value: T = job.outcome.result()
        return value

    def _begun(self, making: Making[Any]) -> _Open:
        key = making.name, making.key
        with self._lock:
            if key in self._kept:
                return self._kept[key][0]
            if key not in self._open:
                if len(self._open) >= MAX_OPEN:
                    raise BusyError(f"{MAX_OPEN} other things are being made; ask again later")
                job = self._open[key] = _Open()
                Thread(None, self._make, "making", (key, making, job), daemon=True).start()
            return self._open[key]

    def _make(self, key: Hashable, making: Making[Any], job: _Open) -> None:
        def stopped() -> bool:
            return self._closing() or time.monotonic() - job.asked > UNASKED_SECONDS

        size, value = 0, None
        failure: Exception | None = None
        try:
            with self._turns:
                job.outcome.set_running_or_notify_cancel()
                size = bytes_in(value := making.finish(stopped))
        except StoppedError:
            failure = UnavailableError(f"the {making.name} was given up; ask again")
        except ConflictError as error:  # past a limit, as it would be the next time
            size, failure = MB, ConflictError(str(error))  # its traceback holds the work
        except Exception as error:
            failure = error
        with self._lock:
            del self._open[key]
            if size:
                self._kept[key] = job, size
        job.outcome.set_exception(failure) if failure else job.outcome.set_result(value)
