"""Runs a search in the calling process, with no queue and no database."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from wordswarm.base.fields import Json
from wordswarm.base.stopping import heeding
from wordswarm.contract.log import Log, MemoryLog
from wordswarm.contract.models import Request, Result, StoppedBy
from wordswarm.contract.search import AnySearch, Capacity, Report, result_fields
from wordswarm.errors import InputError, JobFailedError
from wordswarm.lists.wordlist import WordList


class MemoryFacts:
    """A job's facts, in a dictionary."""

    def __init__(self) -> None:
        self.values: Json = {}

    def get(self, keys: Iterable[str]) -> Json:
        return {key: self.values[key] for key in keys if key in self.values}

    def put(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            if value is None:
                self.values.pop(key, None)
            else:
                self.values[key] = value


class LocalRun:
    """One search in this process. Bad input is refused when it is made."""

    def __init__(self, search_type: type[AnySearch], request: Request, wordlist: WordList) -> None:
        self.search = search_type(search_type.prepare(request, wordlist), MemoryFacts())
        self.wordlist = wordlist
        self.cancelled = threading.Event()
        self._began = 0.0

    def solve(self, on_report: Callable[[Report, float], None] = lambda *_: None) -> Result:
        """The result, once the search is over, out of time or cancelled.

        `on_report` gets each report with the seconds used. However short the time, the search
        goes on until it has a first answer.
        """
        search = self.search
        if search.request.webhook is not None:
            raise InputError("only a service calls one; submit the job there", "webhook")
        search.compile(search.request)
        self._began = time.monotonic()
        report, log = search.report(), MemoryLog()
        while not (stopped_by := report.stopped_by or self._stopped_by(report)):
            (next_slice,) = search.plan(Capacity(1, workers=1, seconds_used=self._seconds))
            watch = _Watch(self, next_slice.key, report, on_report, log)
            outcome = search.run(search.request, self.wordlist, next_slice.work, watch)
            watch.merge(outcome, frozenset())
            report = watch.latest
        if report.answer is None:
            raise JobFailedError("the search was cancelled before its first answer")
        fields = result_fields(
            report.answer,
            search.request.model_dump(mode="json"),
            wordlist=self.wordlist.digest,
            seconds=self._seconds,
            stopped_by=stopped_by,
        )
        return search.result_type.model_validate(fields)

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _stopped_by(self, report: Report) -> StoppedBy | None:
        if self.cancelled.is_set():
            return "cancel"
        budget = self.search.request.budget_seconds
        spent = budget is not None and self._seconds >= budget
        return "time" if spent and report.answer is not None else None


@dataclass
class _Watch:
    run: LocalRun
    key: str
    latest: Report
    on_report: Callable[[Report, float], None]
    log: Log
    withdrawn: bool = False

    def stopped(self) -> bool:
        return bool(self.withdrawn or self.latest.stopped_by or self.run._stopped_by(self.latest))

    def report(self, outcome: BaseModel) -> None:
        with heeding(lambda: False):  # the slice's flag is not the merge's
            self.merge(outcome, frozenset([self.key]))

    def merge(self, outcome: BaseModel, open_keys: frozenset[str]) -> None:
        if not self.withdrawn:
            self.withdrawn = self.key in self.run.search.merge(self.key, outcome, open_keys)
            self.latest = self.run.search.report()
            self.on_report(self.latest, self.run._seconds)
