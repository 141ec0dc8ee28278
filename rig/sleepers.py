"""A light fleet that runs the sleeping puzzle."""

import multiprocessing
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import EntryPoint
from multiprocessing.queues import SimpleQueue
from typing import Self

from rig.sleep import SleepRequest
from wordswarm.base.fields import Json
from wordswarm.batches.preparing import prepare_all
from wordswarm.contract.models import Priority
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import GROUP, PUZZLES
from wordswarm_storage import batches, jobs
from wordswarm_storage.database import Database
from wordswarm_storage.fleet import Parent
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.runner import run_slice
from wordswarm_workers.settings import SHARED_FLEET
from wordswarm_workers.sweeper import Sweeper

PUZZLES["sleep"] = EntryPoint("sleep", "rig.sleep:SleepSearch", GROUP)
WORDS = WordList.of(["nap", "nod"])


def submit_sleep(database: Database, fleet: str = SHARED_FLEET, **fields: object) -> str:
    return jobs.submit(database, SleepRequest.parse(fields), WORDS, fleet=fleet, max_waiting=10**6)


def submit_sleeps(
    database: Database, rows: Sequence[Json], priority: Priority | None = None
) -> str:
    """A batch, with these fields in its requests."""
    batch = prepare_all([{"kind": "sleep", **row} for row in rows], lambda _: WORDS, priority)
    return batches.submit(database, batch, None, SHARED_FLEET, 10**6)


class SleepFleet:
    """The real runner and sweeper, with a pipe in place of Redis. Its workers are threads.

    With `forks`, they are spread over that many processes, so that they do not all share one GIL.
    """

    def __init__(self, database: Database, workers: int, *, forks: int = 0) -> None:
        context = multiprocessing.get_context("fork")
        self._messages: SimpleQueue[int | None] = context.SimpleQueue()
        self.dispatcher = Dispatcher(database, self, SHARED_FLEET)
        parent = Parent("sleepers", "localhost", SHARED_FLEET)
        self._sweeper = Sweeper(
            self.dispatcher, parent, lambda: dict.fromkeys(range(workers), False)
        )
        self._ids = [parent.worker_id(number) for number in range(workers)]
        kind, count = (context.Process, forks) if forks else (threading.Thread, 1)
        self._hosts = [kind(target=self._host, args=(self._ids[n::count],)) for n in range(count)]

    def __enter__(self) -> Self:
        self.dispatcher.database.close()  # no connection may cross a fork
        for host in self._hosts:
            host.start()
        self._sweeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._sweeper.stop()
        for _worker in self._ids:
            self._messages.put(None)
        for host in self._hosts:
            host.join()

    def send(self, slice_ids: Sequence[int]) -> None:
        for slice_id in slice_ids:
            self._messages.put(slice_id)

    def problem(self) -> None:
        return None

    def _host(self, workers: list[str]) -> None:
        with ThreadPoolExecutor(len(workers)) as pool:
            list(pool.map(self._work, workers))

    def _work(self, worker: str) -> None:
        while (slice_id := self._messages.get()) is not None:
            run_slice(self.dispatcher, worker, slice_id)
