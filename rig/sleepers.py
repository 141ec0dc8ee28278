"""A fourth puzzle, whose slices only sleep, and a light fleet to run it.

It needs no change to storage/ or workers/, which is what the search contract promises.
"""

import multiprocessing
import threading
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import Literal, Self

from pydantic import BaseModel

from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json, Request, Result
from wordswarm.puzzles import SEARCHES
from wordswarm.search import Report, Room, Search, Slice, Watch
from wordswarm_storage import jobs
from wordswarm_storage.database import Database
from wordswarm_storage.fleet import Parent
from wordswarm_workers.dispatcher import Dispatcher
from wordswarm_workers.runner import run_slice
from wordswarm_workers.settings import SHARED_FLEET
from wordswarm_workers.sweeper import Sweeper

WORDS = WordList.of(["nap", "nod"])


class SleepRequest(Request):
    kind: Literal["sleep"] = "sleep"
    slices: int = 3
    slice_seconds: float = 0.0
    time: float | None = None
    long: bool = False
    improve_every: int = 1  # slices, between changes of the answer

    @property
    def budget_seconds(self) -> float | None:
        return self.time


class SleepResult(Result):
    request: SleepRequest
    merges: int


class SleepState(BaseModel):
    version: int = 1
    merges: int = 0  # more than the bits of `done` if a slice was recorded twice
    done: str = "0"  # a bit for each slice, in hexadecimal
    cargo: object = None


class SleepSearch(Search[SleepRequest, SleepState]):
    request_type, state_type, result_type = SleepRequest, SleepState, SleepResult

    @classmethod
    def prepare(cls, request: SleepRequest, wordlist: WordList) -> SleepRequest:
        return request

    @classmethod
    def warm(cls) -> None:
        pass

    def plan(self, room: Room) -> list[Slice]:
        if self.request.long and not room.long:
            return []
        taken = int(self.state.done, 16) | sum(1 << int(key) for key in room.open)
        first = (~taken & taken + 1).bit_length() - 1
        due = (number for number in range(first, self.request.slices) if not taken >> number & 1)
        cargo = self.facts.get(["best"]).get("best")
        return [
            Slice(str(number), {"number": number, "cargo": cargo}, self.request.long)
            for number in islice(due, 1 if self.request.long else room.slices)
        ]

    @classmethod
    def run(cls, request: SleepRequest, wordlist: WordList, work: Json, watch: Watch) -> Json:
        end = time.monotonic() + request.slice_seconds
        while (left := end - time.monotonic()) > 0:
            if watch.stopped():
                return {}
            time.sleep(min(left, 0.5))
        return {"number": work["number"], "cargo": CARGO.get("outcome")}

    def merge(self, key: str, outcome: Json, open_keys: frozenset[str]) -> Collection[str]:
        if "number" in outcome:
            self.state.merges += 1
            self.state.done = f"{int(self.state.done, 16) | 1 << outcome['number']:x}"
            self.state.cargo = CARGO.get("state")
            if self.state.merges % self.request.improve_every == 0:
                self.facts.put({"best": outcome.get("cargo")})
        withdrawn: list[str] = outcome.get("withdraw", [])
        return withdrawn

    def report(self) -> Report:
        merges, done = self.state.merges, int(self.state.done, 16).bit_count()
        best = merges - merges % self.request.improve_every
        self.facts.get(["best"])  # as a chain's report does
        return Report(
            {"merges": best, "cargo": CARGO.get("answer")} if best else None,
            best=best or None,
            bound=self.request.slices,
            counters={"naps": merges},
            stopped_by="proof" if done >= self.request.slices else None,
        )


CARGO: Json = {}  # what each `state`, `outcome` and `answer` carries, for a benchmark's sake
SEARCHES["sleep"] = SleepSearch


def submit_sleep(database: Database, fleet: str = SHARED_FLEET, **fields: object) -> str:
    return jobs.submit(database, SleepRequest.parse(fields), WORDS, fleet=fleet, max_waiting=10**6)


class SleepFleet:
    """The real runner and sweeper, with a pipe in place of Redis. Its workers are threads.

    With `forks`, they are spread over that many processes, so that they do not all share one GIL.
    """

    def __init__(self, database: Database, workers: int, *, forks: int = 0) -> None:
        context = multiprocessing.get_context("fork")
        self._messages: SimpleQueue[int | None] = context.SimpleQueue()
        self.dispatcher = Dispatcher(database, self, SHARED_FLEET)
        parent = Parent("sleepers", "localhost", SHARED_FLEET)
        self._sweeper = Sweeper(self.dispatcher, parent, lambda: range(workers))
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
