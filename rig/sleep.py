"""A fourth puzzle, whose slices only sleep. One registration is all that it needs."""

import time
from collections.abc import Collection
from itertools import islice
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.contract.models import Request, Result
from wordswarm.contract.search import Capacity, Report, Search, Slice, Watch
from wordswarm.lists.wordlist import WordList

CARGO: Json = {}  # what each `state`, `outcome` and `answer` carries, for a benchmark's sake


class SleepRequest(Request):
    kind: Literal["sleep"] = "sleep"
    slices: int = 3
    slice_seconds: float = 0.0
    time: float | None = None
    seed: int | None = None
    long: bool = False
    improve_every: int = 1  # slices, between changes of the answer


class SleepResult(Result):
    kind: Literal["sleep"] = "sleep"
    request: SleepRequest
    merges: int


class SleepState(BaseModel):
    version: int = 1
    merges: int = 0  # more than the bits of `done` if a slice was recorded twice
    done: str = "0"  # a bit for each slice, in hexadecimal
    asleep_seconds: float = 0.0
    cargo: object = None


class Nap(BaseModel):
    """A slice's work, and also its outcome."""

    number: int | None = None  # None if the slice was stopped
    cargo: object = None
    seconds: float = 0.0  # to sleep, or slept
    withdraw: list[str] = []


class SleepSearch(Search[SleepRequest, SleepState, Nap, Nap]):
    request_type, state_type, result_type = SleepRequest, SleepState, SleepResult
    work_type = outcome_type = TypeAdapter(Nap)

    @classmethod
    def prepare(cls, request: SleepRequest, wordlist: WordList) -> SleepRequest:
        return request

    def plan(self, capacity: Capacity) -> list[Slice[Nap]]:
        if self.request.long and not capacity.long:
            return []
        taken = int(self.state.done, 16) | sum(1 << int(key) for key in capacity.open)
        first = (~taken & taken + 1).bit_length() - 1
        due = (number for number in range(first, self.request.slices) if not taken >> number & 1)
        seconds = self.request.slice_seconds * capacity.stretch
        cargo = self.facts.get(["best"]).get("best")
        return [
            Slice(str(number), Nap(number=number, seconds=seconds, cargo=cargo), self.request.long)
            for number in islice(due, 1 if self.request.long else capacity.slices)
        ]

    @classmethod
    def run(cls, request: SleepRequest, wordlist: WordList, work: Nap, watch: Watch[Nap]) -> Nap:
        began = time.monotonic()
        while (slept := time.monotonic() - began) < work.seconds:
            if watch.stopped():
                return Nap(seconds=slept)
            time.sleep(min(work.seconds - slept, 0.5))
        return Nap(number=work.number, seconds=work.seconds, cargo=CARGO.get("outcome"))

    def merge(self, key: str, outcome: Nap, open_keys: frozenset[str]) -> Collection[str]:
        self.state.asleep_seconds += outcome.seconds
        if outcome.number is not None:
            self.state.merges += 1
            self.state.done = f"{int(self.state.done, 16) | 1 << outcome.number:x}"
            self.state.cargo = CARGO.get("state")
            if self.state.merges % self.request.improve_every == 0:
                self.facts.put({"best": outcome.cargo})
        return outcome.withdraw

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
