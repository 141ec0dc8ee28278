"""A hidden job's search, whose one slice makes an artefact.

A making cannot be stored half done, so when it must give way it pauses in its worker's memory. Its
slice is long, unless that would hold the last free worker, to which its short ones then return.
"""

import json
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from threading import Semaphore, Thread
from typing import Any

from pydantic import BaseModel, TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.base.stopping import StoppedError
from wordswarm.contract.making import Making
from wordswarm.contract.models import Request
from wordswarm.contract.search import Capacity, Report, Search, Slice, Watch
from wordswarm.errors import ConflictError, InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import search_of

MADE = "made"  # the fact that holds it, as JSON text
TURN_SECONDS = 1.0
MOST_PAUSED = 2  # in one worker. Another has its turns too, but begins each afresh.
PAUSED_SECONDS = 60.0  # after which it has gone on elsewhere, or is no longer wanted


class MakingRequest(Request):
    name: str
    terms: Json
    asked: Json  # the question of the jobs that it is for


class MakingState(BaseModel):
    version: int = 1
    done: bool = False


class Turn(BaseModel):
    """A slice's work, and also its outcome."""

    long: bool = False
    made: str | None = None


class MakingSearch(Search[MakingRequest, MakingState, Turn, Turn]):
    request_type, state_type = MakingRequest, MakingState
    work_type = outcome_type = TypeAdapter(Turn)

    def plan(self, capacity: Capacity) -> list[Slice[Turn]]:
        turn = Slice(self.request.name, Turn(long=capacity.long), capacity.long)
        return [] if capacity.open else [turn]

    @classmethod
    def run(
        cls, request: MakingRequest, wordlist: WordList, work: Turn, watch: Watch[Turn]
    ) -> Turn:
        key, until = (wordlist.digest, request.model_dump_json()), time.monotonic() + TURN_SECONDS
        if not (task := _paused.pop(key, None)):
            search = search_of(request.kind)
            asked = search.request_type.model_validate(request.asked)
            task = _Task(key, search.making(request.name, request.terms, asked, wordlist))
        try:
            with suppress(StoppedError):
                over = watch.stopped if work.long else lambda: time.monotonic() > until
                return Turn(made=task.advance(over))
        except ConflictError as error:  # past a limit, as every other attempt would be
            raise InputError(str(error)) from None
        return Turn()

    def merge(self, key: str, outcome: Turn, open_keys: frozenset[str]) -> Collection[str]:
        if outcome.made is not None:
            self.state.done = True
            self.facts.put({MADE: outcome.made})
        return ()

    def report(self) -> Report:
        return Report(stopped_by="proof" if self.state.done else None)


_paused: dict[object, "_Task"] = {}


class _Task:
    """A making in a thread of its own, which runs only while a slice waits for it."""

    def __init__(self, key: object, making: Making[Any]) -> None:
        self._key, self._thread = key, Thread(target=self._make, args=[making], daemon=True)
        self._resumed, self._halted, self._made = Semaphore(0), Semaphore(0), Future[str]()

    def advance(self, over: Callable[[], bool]) -> str | None:
        """What is made, or None if the turn was `over` first."""
        self._over = over
        self._resumed.release() if self._thread.ident else self._thread.start()
        self._halted.acquire()
        return self._made.result() if self._made.done() else None

    def _make(self, making: Making[Any]) -> None:
        try:
            made = making.finish(self._pause_or_stop)
            self._made.set_result(json.dumps(made, ensure_ascii=False, separators=(",", ":")))
        except Exception as error:
            self._made.set_exception(error)
        self._halted.release()

    def _pause_or_stop(self) -> bool:
        if not self._over():
            return False
        if len(_paused) < MOST_PAUSED:
            _paused[self._key] = self
            self._halted.release()
            if self._resumed.acquire(timeout=PAUSED_SECONDS):
                return False
            _paused.pop(self._key, None)
        return True
