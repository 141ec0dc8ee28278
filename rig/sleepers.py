"""A fourth puzzle, whose slices only sleep, and workers that are threads.

It needs no change to storage/ or workers/, which is what the search contract promises.
"""

import queue
import threading
import time
from collections.abc import Collection, Sequence
from typing import Literal, Self

from pydantic import BaseModel

from storage import jobs
from storage.database import Database
from storage.fleet import Parent
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json, Request, Result
from wordswarm.puzzles import SEARCHES
from wordswarm.search import Report, Room, Search, Slice, Watch
from workers.dispatcher import Dispatcher
from workers.runner import run_slice
from workers.settings import SHARED_FLEET
from workers.sweeper import Sweeper

WORDS = WordList.of(["nap", "nod"])


class SleepRequest(Request):
    kind: Literal["sleep"] = "sleep"
    slices: int = 3
    slice_seconds: float = 0.0
    time: float | None = None
    long: bool = False

    @property
    def budget_seconds(self) -> float | None:
        return self.time


class SleepResult(Result):
    request: SleepRequest
    merged: list[int]


class SleepState(BaseModel):
    version: int = 1
    merged: list[int] = []  # a slice that was recorded twice would stand here twice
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
        taken = {*self.state.merged, *map(int, room.open)}
        due = [number for number in range(self.request.slices) if number not in taken]
        cargo = self.facts.get(["best"]).get("best")
        return [
            Slice(str(number), {"number": number, "cargo": cargo}, self.request.long)
            for number in due[: 1 if self.request.long else room.slices]
        ]

    @classmethod
    def run(cls, request: SleepRequest, wordlist: WordList, work: Json, watch: Watch) -> Json:
        end = time.monotonic() + request.slice_seconds
        while (left := end - time.monotonic()) > 0:
            if watch.stopped():
                return {}
            time.sleep(min(left, 0.05))
        return {"number": work["number"], "cargo": CARGO.get("outcome")}

    def merge(self, key: str, outcome: Json, open_keys: frozenset[str]) -> Collection[str]:
        if "number" in outcome:
            self.state.merged.append(outcome["number"])
            self.state.cargo = CARGO.get("state")
            self.facts.put({"best": outcome.get("cargo")})
        withdrawn: list[str] = outcome.get("withdraw", [])
        return withdrawn

    def report(self) -> Report:
        done = len(self.state.merged)
        self.facts.get(["best"])
        return Report(
            {"merged": sorted(self.state.merged), "cargo": CARGO.get("answer")} if done else None,
            best=done or None,
            bound=self.request.slices,
            counters={"naps": done},
            stopped_by="proof" if done >= self.request.slices else None,
        )


CARGO: Json = {}  # what each `state`, `outcome` and `answer` carries, for a benchmark's sake
SEARCHES["sleep"] = SleepSearch


def submit_sleep(database: Database, fleet: str = SHARED_FLEET, **fields: object) -> str:
    return jobs.submit(database, SleepRequest.parse(fields), WORDS, fleet=fleet, max_waiting=10**6)


class ThreadFleet:
    """The real runner and sweeper, in threads, with a queue in place of Redis."""

    def __init__(self, database: Database, workers: int, name: str = "threads") -> None:
        self._messages: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        self.dispatcher = Dispatcher(database, self, SHARED_FLEET)
        parent = Parent(name, "localhost", SHARED_FLEET)
        self._sweeper = Sweeper(self.dispatcher, parent, lambda: range(workers))
        self._threads = [
            threading.Thread(target=self._work, args=(parent.worker_id(number),), daemon=True)
            for number in range(workers)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        self._sweeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._sweeper.stop()
        for _thread in self._threads:
            self._messages.put(None)
        for thread in self._threads:
            thread.join()

    def send(self, slice_ids: Sequence[int]) -> None:
        for slice_id in slice_ids:
            self._messages.put(slice_id)

    def problem(self) -> None:
        return None

    def _work(self, worker: str) -> None:
        while (slice_id := self._messages.get()) is not None:
            run_slice(self.dispatcher, worker, slice_id)
