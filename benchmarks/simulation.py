"""One hangman job on a simulated fleet.

Every slice is really planned, run and merged, one after another, and the real scheduler says how
many are open and how long they are. Only the clock is a fleet's. Each machine has a memo of its own
and reads the job's log, in which a slice's entries appear when it ends.
"""

import heapq
import itertools
import json
import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

from wordswarm.contract.local import MemoryFacts
from wordswarm.contract.log import Bookmarks, Log, MemoryLog
from wordswarm.contract.search import Report
from wordswarm.hangman import memo
from wordswarm.hangman.lives import subsets
from wordswarm.hangman.lives.subsets import call_steps
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.search import HangmanSearch
from wordswarm.lists.wordlist import WordList
from wordswarm_storage.demand import Load
from wordswarm_workers import runner, scheduler, searches

_PAGE = 256  # entries of the log, to a query
_DELIVERY_SECONDS = 0.02  # for Redis and Celery to hand a worker its slice


class Costs(NamedTuple):
    """In seconds. The search's own Python is not among them, since it is timed as it runs."""

    step: float
    statement: float  # to the database and back
    byte_written: float
    byte_read: float
    turn: float  # of the job's lock
    in_turn: float  # more, for each outcome that it merges and replaces with a slice
    worker: float  # to lease a slice, and to store its outcome

    def of(self, statements: int, written: int = 0, read: int = 0) -> float:
        return statements * self.statement + written * self.byte_written + read * self.byte_read


class _Facts(MemoryFacts):
    """Facts that pass through JSON, and add up what their queries would take."""

    def __init__(self, costs: Costs) -> None:
        super().__init__()
        self._costs, self.seconds = costs, 0.0

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        found = super().get(keys := list(keys))
        self.seconds += self._costs.of(bool(keys), read=sum(map(len, found.values())))
        return {key: json.loads(text) for key, text in found.items()}

    def put(self, values: Mapping[str, Any]) -> None:
        texts = {key: it if it is None else json.dumps(it) for key, it in values.items()}
        self.seconds += self._costs.of(bool(texts), sum(len(text or "") for text in texts.values()))
        super().put(texts)


class _Watch(Log):
    """A slice's watch and its link to the log, which holds back what the slice appends."""

    def __init__(self, shared: MemoryLog, costs: Costs) -> None:
        self._shared, self._costs, self.name, self.log = shared, costs, shared.name, self
        self.appended: list[Mapping[int, bytes]] = []
        self.seconds, self.read = 0.0, 0

    def stopped(self) -> bool:
        return False

    def report(self, outcome: object) -> None:
        raise NotImplementedError

    def append(self, entries: Mapping[int, bytes]) -> None:
        self.appended.append(entries)
        self.seconds += self._costs.of(3 + len(entries), sum(map(len, entries.values())))

    def page(self, after: int) -> Sequence[tuple[int, bytes]]:
        page = self._shared.page(after)[:_PAGE]
        self.read += (read := sum(len(entry) for _, entry in page))
        self.seconds += self._costs.of(1, read=read)
        return page


@dataclass(eq=False)
class _Slice:
    key: str
    work: str
    machine: int | None = None  # while it runs
    began: float = 0.0
    outcome: str = ""
    appended: Sequence[Mapping[int, bytes]] = ()


@dataclass
class Simulation:
    """Slices are `shorter` times too short, and each step is charged that many times over.

    The Python around the kernels is timed as it runs, so the steps that stand for it count once.
    """

    request: HangmanRequest
    wordlist: WordList
    costs: Costs
    machines: int
    cores: int
    shorter: int
    memo_entries: int  # on each machine
    restart_at: float = math.inf

    seconds: float = 0.0
    steps: int = 0
    slices: int = 0
    busy_seconds: float = 0.0
    locked_seconds: float = 0.0
    cpu_seconds: float = 0.0  # that the slices really took
    log_bytes: int = 0  # read, by all machines
    most_bytes: int = 0
    bounds: list[tuple[float, float]] = field(default_factory=list)  # each new one, with its time

    def run(self, most_steps: float = math.inf) -> Report:
        self._state, self._facts, self._log = "{}", _Facts(self.costs), MemoryLog()
        self._order = itertools.count()
        self._boot()
        while not (report := self._report).stopped_by and self.steps < most_steps:
            self.seconds, _, event = heapq.heappop(self._events)
            if self.seconds > self.restart_at:
                self.restart_at = math.inf
                self._boot()
            else:
                event()
        for running in self._open.values():
            self._free_worker(running)
        self._memos.clear()
        return report

    @property
    def workers(self) -> int:
        return self.machines * self.cores

    def _boot(self) -> None:
        """Only the state, the facts and the log outlast this."""
        self._memos = [(memo.empty(self.memo_entries), Bookmarks()) for _ in range(self.machines)]
        for table, _ in self._memos:
            table.fill(0)  # or a slice would be charged for first touching its pages
        self._idle = deque(list(range(self.machines)) * self.cores)
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._open: dict[str, _Slice] = {}
        self._queued: deque[_Slice] = deque()
        self._stored: list[_Slice] = []
        self._locked, self._report = False, Report()
        self._turn()

    def _after(self, seconds: float, event: Callable[[], None]) -> None:
        heapq.heappush(self._events, (self.seconds + seconds, next(self._order), event))

    def _turn(self, holder: int | None = None) -> None:
        """Holds the job's lock, to merge all stored outcomes and plan for all free places."""
        began, self._facts.seconds, read = time.process_time(), 0.0, len(self._state)
        search = HangmanSearch(self.request, self._facts, json.loads(self._state))
        search.slice_steps = HangmanSearch.slice_steps // self.shorter
        stored, self._stored, report = self._stored, [], self._report
        for done in stored:
            if self._open.get(done.key) is done:
                del self._open[done.key]
                outcome, read = json.loads(done.outcome), read + len(done.outcome)
                outcome = search.outcome_type.validate_python(outcome)
                for key in search.merge(done.key, outcome, frozenset(self._open)):
                    self._withdraw(self._open.pop(key))
                report = search.report()
        load = Load(self.workers, len(self._open))
        terms = load, scheduler.unrivalled(load), frozenset(self._open), self.seconds
        new = [_Slice(it.key, it.work.model_dump_json()) for it in searches.planned(search, *terms)]
        self._open |= {piece.key: piece for piece in new}
        self._state = json.dumps(search.state.model_dump(mode="json"))

        costs, written = self.costs, len(self._state) + sum(len(piece.work) for piece in new)
        seconds = time.process_time() - began + self._facts.seconds + costs.of(0, written, read)
        seconds += costs.turn + costs.in_turn * (len(stored) + len(new)) / 2
        self.locked_seconds += seconds
        self.most_bytes = max(self.most_bytes, len(self._state))
        self._locked = True
        self._after(seconds, partial(self._commit, new, report, holder))

    def _commit(self, new: list[_Slice], report: Report, holder: int | None) -> None:
        if report.bound is not None and report.bound != self._report.bound:
            self.bounds.append((self.seconds, report.bound))
        self._locked, self._report = False, report
        self._queued += new
        if (self._stored or len(new) == scheduler.MOST_AT_ONCE) and not report.stopped_by:
            self._turn(holder)
        elif holder is not None:
            self._idle.appendleft(holder)
        self._start()

    def _start(self) -> None:
        while self._idle and self._queued:
            if self._open.get((piece := self._queued.popleft()).key) is piece:
                self._run(piece, self._idle.popleft())

    def _run(self, piece: _Slice, machine: int) -> None:
        (table, bookmarks), watch = self._memos[machine], _Watch(self._log, self.costs)
        with (
            patch.multiple(memo, table=lambda: table, bookmarks=lambda: bookmarks),
            patch.object(subsets, "call_steps", lambda words: call_steps(words) // self.shorter),
        ):
            began = time.process_time()
            work = HangmanSearch.work_type.validate_python(json.loads(piece.work))
            outcome = HangmanSearch.run(self.request, self.wordlist, work, watch)
            piece.outcome = outcome.model_dump_json()
            seconds = time.process_time() - began
        self.cpu_seconds += seconds
        seconds += (self.shorter - 1) * outcome.steps * self.costs.step + watch.seconds
        seconds += _DELIVERY_SECONDS + self.costs.worker + self.costs.statement
        seconds += self.costs.of(0, len(piece.outcome), len(piece.work))
        self.steps, self.slices = self.steps + outcome.steps, self.slices + 1
        self.log_bytes += watch.read
        piece.machine, piece.began, piece.appended = machine, self.seconds, watch.appended
        self._after(seconds, partial(self._end, piece))

    def _end(self, piece: _Slice, *, finished: bool = True) -> None:
        if (machine := self._free_worker(piece)) is None:
            return
        if finished:
            for entries in piece.appended:
                self._log.append(entries)
        self._stored.append(piece)
        if self._locked or (finished and scheduler.leaves_merge(self.workers, self._waiting)):
            self._idle.append(machine)
            self._start()
        else:
            self._turn(machine)

    def _waiting(self) -> int:
        return sum(self._open.get(piece.key) is piece for piece in self._queued)

    def _withdraw(self, piece: _Slice) -> None:
        """Its worker learns of that at its next check. The log gets none of its bounds."""
        pause = runner.CHECK_SECONDS * scheduler.stretch(self.workers)
        pause = min(pause, runner.LONGEST_PAUSE_SECONDS)
        wait = pause - (self.seconds - piece.began) % pause
        self._after(wait, partial(self._end, piece, finished=False))

    def _free_worker(self, piece: _Slice) -> int | None:
        machine, piece.machine = piece.machine, None
        if machine is not None:
            self.busy_seconds += self.seconds - piece.began
        return machine
