"""Drives a search as a bad day on a fleet would, to show that it keeps the contract."""

import json
import math
import random
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle
from threading import Thread
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.contract import (
    AnySearch,
    Capacity,
    MemoryFacts,
    MemoryLog,
    Report,
    Request,
    Result,
    WordList,
    heeding,
)
from wordswarm.contract.search import result_fields
from wordswarm.lists.default import wordlist_of

T = TypeVar("T")

RULES = {
    "json": "Requests, states, facts, work and outcomes survive JSON, and nothing else is kept",
    "plan": "A plan fits its capacity, names no open key, and is not empty unless it may be",
    "stop": "A slice returns soon after its stop flag is set",
    "bounds": "No answer passes a bound, and a proven answer meets its bound",
    "result": "Each answer makes a whole result, which passes the puzzle's own check",
    "steps": "No step raises, and the search ends, always as well",
    "order": "Outcomes may come in any order",
    "repeats": "An outcome may come twice",
    "losses": "A planned slice may vanish with no outcome",
    "early": "A slice may be stopped early, and what it then gives is merged",
}
TROUBLES = ("order", "repeats", "losses", "early")
MOST_SLICES = 20_000  # in a day
LONGEST_SLICE_SECONDS = 10.0  # after which its flag is set
_ALLOWANCES = (True, 1), (False, 1), (False, 12.5)  # whether a long slice may be, and the stretch
_MOST_KEY = 200  # characters


class BrokenRuleError(AssertionError):
    """`rule` is a key of `RULES`."""

    def __init__(self, rule: str, detail: str) -> None:
        super().__init__(f"The rule {rule!r} is broken. {RULES[rule]}, but {detail}")
        self.rule, self.detail = rule, detail


def check_puzzle(
    search: type[AnySearch],
    requests: Iterable[Mapping[str, Any]],
    words: Iterable[str] | WordList | None = None,
    *,
    days: int = 3,
    seed: int = 0,
    stop_seconds: float = 0.5,
    on_merge: Callable[[Any], object] = lambda search: None,
) -> list[Result]:
    """Each request's results, of a calm day and of `days` bad ones; or `BrokenRuleError`.

    Once it is told to stop, a slice may work for `stop_seconds`, and wait for twenty times that.
    `on_merge` is given the search after each merge, for assertions of your own.
    """
    wordlist, results = wordlist_of(words), []
    for fields in requests:
        request = search.prepare(search.request_type.parse(fields), wordlist)
        with _under("json"):
            request = search.request_type.model_validate(_stored(request.model_dump(mode="json")))
        search.compile(request)
        job = _Job(search, request, wordlist, stop_seconds, on_merge)
        results += [job.day(()), *(job.bad_day(seed + day) for day in range(days))]
    return results


@dataclass
class _Job:
    """What one request's days have in common."""

    search: type[AnySearch]
    request: Request
    wordlist: WordList
    stop_seconds: float
    on_merge: Callable[[Any], object]
    bests: frozenset[float] = frozenset()  # of the days that went well
    bounds: frozenset[float] = frozenset()
    settled: Report | None = None  # the first ending that no clock had a part in

    def day(self, troubles: tuple[str, ...], seed: int = 0) -> Result:
        end = (day := _Day(self, troubles, seed)).finish()
        if end.stopped_by == "proof" or self.request.budget_seconds is None:
            known = self.settled = self.settled or end
            _require(end.best == known.best, "steps", f"it ended at {end.best}, not {known.best}")
        self.bests, self.bounds = frozenset(day.bests), frozenset(day.bounds)
        return day.result(end)

    def bad_day(self, seed: int) -> Result:
        """All troubles at once. If the search goes astray, one that is enough for that is named."""
        try:
            return self.day(TROUBLES, seed)
        except BrokenRuleError as error:
            for trouble in TROUBLES if error.rule not in ("json", "stop") else ():
                try:
                    for again in range(3):
                        self.day((trouble,), seed + again)
                except BrokenRuleError as alone:
                    raise BrokenRuleError(trouble, f"then {alone.detail}") from alone
            raise


class _Day:
    """One job on a fleet: a new search for each step, and only JSON between them."""

    def __init__(self, job: _Job, troubles: tuple[str, ...], seed: int) -> None:
        self._job, self._troubles, self._chance = job, troubles, random.Random(seed)
        self._first_troubles = self._chance.sample(troubles, len(troubles))  # so each does happen
        self._facts, self._log, self._began = _Facts(), MemoryLog(), time.monotonic()
        self._looks = cycle([0, 3, 1, 30])  # at the flag, before a slice is stopped early
        self._state: Json | None = None
        self._open: dict[str, BaseModel] = {}
        self._merged: list[tuple[str, BaseModel]] = []
        self._report = Report()
        self.bests, self.bounds = set(job.bests), set(job.bounds)

    def finish(self) -> Report:
        self._step(lambda search: None)
        for _ in range(MOST_SLICES):
            if self._is_over():
                return self._report
            self._plan()
            self._work()
        raise BrokenRuleError("steps", f"it was not over after {MOST_SLICES:,} slices")

    def result(self, report: Report) -> Result:
        job, seconds = self._job, time.monotonic() - self._began
        _require(report.answer is not None, "result", "the search ended with no answer")
        about: Json = {"wordlist": job.wordlist.digest, "stopped_by": report.stopped_by or "time"}
        with _under("result"):
            request = job.request.model_dump(mode="json")
            fields = result_fields(report.answer or {}, request, seconds=seconds, **about)
            result: Result = job.search.result_type.model_validate(fields)
            job.search.check(result, job.wordlist)
        return result

    def _is_over(self) -> bool:
        spent = time.monotonic() - self._began > (self._job.request.budget_seconds or math.inf)
        return bool(self._report.stopped_by) or (spent and self._report.answer is not None)

    def _step(self, action: Callable[[AnySearch], T]) -> T:
        with _under("steps"):
            search = self._job.search(self._job.request, self._facts, self._state)
            value, report = action(search), search.report()
        with _under("json"):
            self._state, _ = _stored([search.state.model_dump(mode="json"), report.answer])
            anew = self._job.search(self._job.request, self._facts, self._state).report()
            same = _stored(vars(anew)) == _stored(vars(report))
        _require(same, "json", "a search that was opened from its stored state reported otherwise")
        self._note(report)
        return value

    def _note(self, report: Report) -> None:
        best, bound, bests, bounds = report.best, report.bound, self.bests, self.bounds
        bests |= set() if best is None else {best}
        bounds |= set() if bound is None else {bound}
        if bests and bounds:
            apart = max(bests) <= min(bounds) or min(bests) >= max(bounds)
            seen = f"answers from {min(bests)} to {max(bests)}"
            _require(apart, "bounds", f"{seen} met bounds from {min(bounds)} to {max(bounds)}")
        meets = report.stopped_by != "proof" or bound in (None, best)
        _require(meets, "bounds", f"{best} was called proven, with a bound of {bound}")
        if report.answer is not None and best != self._report.best:
            self.result(report)
        self._report = report

    def _plan(self) -> None:
        crowded, keys = "order" in self._troubles, frozenset(self._open)
        workers = max(len(keys), self._chance.choice([2, 6]) if crowded else 1)
        long, stretch = self._chance.choice(_ALLOWANCES) if crowded else _ALLOWANCES[0]
        used = time.monotonic() - self._began
        capacity = Capacity(workers - len(keys), workers, keys, long, used, stretch)
        planned = self._step(lambda search: search.plan(capacity))
        _require(len(planned) <= capacity.slices, "plan", f"{len(planned)} slices met {capacity}")
        _require(sum(new.long for new in planned) <= long, "plan", f"a long slice met {capacity}")
        for new in planned:
            fits = new.key not in self._open and len(new.key) <= _MOST_KEY
            _require(fits, "plan", f"the key {new.key!r} was open already, or too long")
            self._open[new.key] = _carried(new.work, self._job.search.work_type)
        _require(bool(self._open) or not long, "plan", "it planned nothing, with no slice open")

    def _work(self) -> None:
        if not self._open:  # it waits until it may have a long slice
            return
        chance, firsts = self._chance, self._first_troubles
        trouble = firsts.pop() if firsts else chance.choice([*self._troubles, *[None] * 4])
        key = chance.choice(list(self._open))
        if trouble == "losses":
            del self._open[key]
            return
        looks = next(self._looks) if trouble == "early" else math.inf
        watch = _Watch(self, key, self._log, looks)
        self.merge(key, watch.run(self._job, self._open[key]), last=True)
        if trouble == "repeats" and not self._report.stopped_by:
            for again in (self._merged[-1], chance.choice(self._merged)):
                self._fold(*again)

    def wants(self, key: str) -> bool:
        return key in self._open and not self._is_over()

    def merge(self, key: str, outcome: BaseModel, *, last: bool) -> None:
        if key in self._open:  # a withdrawn slice's outcome is dropped
            if last:
                del self._open[key]
            self._merged.append((key, outcome))
            self._fold(key, outcome)

    def _fold(self, key: str, outcome: BaseModel) -> None:
        def merge(search: AnySearch) -> Collection[str]:
            return search.merge(key, _carried(outcome, search.outcome_type), frozenset(self._open))

        for withdrawn in self._step(merge):
            self._open.pop(withdrawn, None)
        self._job.on_merge(self._job.search(self._job.request, self._facts, self._state))


@dataclass
class _Watch:
    day: _Day
    key: str
    log: MemoryLog
    looks: float  # at the flag, before it is set
    told_at: float | None = None  # by the clock of its thread's work
    deadline: float = field(default_factory=lambda: time.monotonic() + LONGEST_SLICE_SECONDS)

    def stopped(self) -> bool:
        self.looks -= 1
        stop = self.looks < 0 or time.monotonic() > self.deadline or not self.day.wants(self.key)
        if stop and self.told_at is None:
            self.told_at = time.thread_time()
        return self.told_at is not None

    def report(self, outcome: BaseModel) -> None:
        began = time.thread_time()
        with heeding(lambda: False):  # neither the slice's flag nor its time is the merge's
            self.day.merge(self.key, outcome, last=False)
        if self.told_at is not None:
            self.told_at += time.thread_time() - began

    def run(self, job: _Job, work: BaseModel) -> BaseModel:
        """In a thread, so that a slice that never returns cannot hold up the test."""
        ended, at_once = Future[tuple[BaseModel, float]](), self.looks == 0

        def attempt() -> None:
            try:
                self.told_at = time.thread_time() if at_once else None
                with _under("steps"):
                    outcome = job.search.run(job.request, job.wordlist, work, self)
                ended.set_result((outcome, time.thread_time() - (self.told_at or math.inf)))
            except BaseException as error:
                ended.set_exception(error)

        Thread(target=attempt, daemon=True).start()
        patience = 20 * job.stop_seconds + (0 if at_once else LONGEST_SLICE_SECONDS)
        with suppress(TimeoutError):
            outcome, late = ended.result(patience)
            _require(late <= job.stop_seconds, "stop", f"{self.key!r} worked on for {late:.2f} s")
            return outcome
        raise BrokenRuleError("stop", f"{self.key!r} had not returned after {patience:g} s")


class _Facts(MemoryFacts):
    def put(self, values: Mapping[str, Any]) -> None:
        _require(all(len(key) <= _MOST_KEY for key in values), "json", "a fact's key was too long")
        with _under("json"):
            super().put(_stored(dict(values)))


def _stored(value: object) -> Any:
    return json.loads(json.dumps(value, allow_nan=False))


def _carried(model: BaseModel, adapter: TypeAdapter[Any]) -> BaseModel:
    with _under("json"):
        back: BaseModel = adapter.validate_python(sent := _stored(model.model_dump(mode="json")))
        same = type(back) is type(model) and _stored(back.model_dump(mode="json")) == sent
    _require(same, "json", f"a {type(model).__name__} came back as {back!r:.200}")
    return back


def _require(holds: bool, rule: str, detail: str) -> None:
    if not holds:
        raise BrokenRuleError(rule, detail)


@contextmanager
def _under(rule: str) -> Iterator[None]:
    try:
        yield
    except BrokenRuleError:
        raise
    except Exception as error:
        raise BrokenRuleError(rule, f"it raised {type(error).__name__}: {error}") from error
