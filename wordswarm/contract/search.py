"""The one contract between puzzles and the runners that drive them.

A runner loops over plan, run, merge and report. The service runs each step in whichever process
is free, so between steps a search is only its request, its state and its facts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel, TypeAdapter

from wordswarm.base.fields import Input, Json
from wordswarm.contract.log import Log
from wordswarm.contract.making import Making
from wordswarm.contract.models import Extension, Request, Result, StoppedBy
from wordswarm.errors import InputError
from wordswarm.lists.spelling import spelt
from wordswarm.lists.wordlist import WordList
from wordswarm.version import VERSION

RequestT = TypeVar("RequestT", bound=Request)
StateT = TypeVar("StateT", bound=BaseModel)
WorkT = TypeVar("WorkT", bound=BaseModel)
OutcomeT = TypeVar("OutcomeT", bound=BaseModel)
ReportedT = TypeVar("ReportedT", bound=BaseModel, contravariant=True)

_CHOOSE_THE_WORDS = Request.model_fields.keys() - {"label", "priority", "fresh", "webhook"}
_NEVER_ECHOED = ("respelt",)


@dataclass(frozen=True)
class Slice(Generic[WorkT]):
    """About a second of work."""

    key: str  # unique among the job's open slices, at most 200 characters; may be planned again
    work: WorkT  # all that `run` needs beside the request and the word list
    long: bool = False  # may run for minutes, and so is stopped when another job needs the worker


@dataclass(frozen=True)
class Capacity:
    """What a runner can take from `plan` just now."""

    slices: int  # name at most this many
    workers: int  # in the whole fleet; 1 in the calling process
    open: frozenset[str] = frozenset()  # keys of the job's slices that wait or run
    long: bool = True  # whether one long slice may be among them
    seconds_used: float = 0.0  # by the job's clock
    stretch: float = 1.0  # make slices so many times as long, for a fleet too large for short ones


@dataclass(frozen=True)
class Report:
    """Where a search stands."""

    answer: Json | None = None  # the puzzle's own fields of its result
    best: float | None = None  # the answer as one number
    bound: float | None = None  # the proven limit that `best` moves toward
    counters: Mapping[str, int] = field(default_factory=dict)  # work done, by name
    fraction: float | None = None  # how much of a budget other than time is used, from 0 to 1
    stopped_by: StoppedBy | None = None  # set when the search is over; time is the runner's affair
    note: str | None = None  # for a batch's table: why there is no `best`, or a notice


class Facts(Protocol):
    """A job's growing knowledge: JSON values by key (at most 200 characters).

    Each `get` may be a query, so ask for many keys at once. Never change a value in place.
    """

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values of those keys that have one."""

    def put(self, values: Mapping[str, Any]) -> None:
        """Sets each key's value; None removes the key."""


class Watch(Protocol[ReportedT]):
    """A running slice's link to its runner."""

    @property
    def log(self) -> Log:
        """The job's log, for what other machines should not have to learn again."""

    def stopped(self) -> bool:
        """Whether to return now with what there is. Cheap: ask at least every 50 ms."""

    def report(self, outcome: ReportedT) -> None:
        """Merges an outcome ahead of the last one. It costs a transaction, and may be lost."""


class PuzzleSettings(Input):
    """What whoever runs a puzzle may set, such as a limit of memory. A subclass has the fields."""

    def apply(self) -> None:
        """Makes the settings hold for the slices that this process runs."""

    def share(self, workers: int) -> None:
        """Makes what that many workers will have in common, if this process forks them."""


class Search(ABC, Generic[RequestT, StateT, WorkT, OutcomeT]):
    """A puzzle, cut into slices.

    Only `compile`, `run` and a `Making` may import Numba or take long. The other steps run
    inside a database transaction.

    A planned slice may vanish with no outcome (a cancel, the end of the budget), so the state must
    not count on it: `plan` names it again when its key is not in `Capacity.open`. Outcomes come in
    any order, and a reported one may come twice. A slice that is stopped should return what it
    has: that is merged too, if only once a cancelled job is extended. A withdrawn slice's never is.
    """

    request_type: type[RequestT]
    state_type: type[StateT]  # small; every field has a default, and one is `version`
    work_type: TypeAdapter[WorkT]  # work and outcomes are stored as JSON
    outcome_type: TypeAdapter[OutcomeT]
    result_type: ClassVar[type[Result]]
    extension_type: ClassVar[type[Extension]] = Extension
    settings_type: ClassVar[type[PuzzleSettings]] = PuzzleSettings
    artefacts: ClassVar[Mapping[str, str]] = {}  # by name, what it offers beside its result
    artefact_types: ClassVar[Mapping[str, Any]] = {}  # for OpenAPI, the forms of some of those

    def __init__(self, request: RequestT, facts: Facts, state: Json | None = None) -> None:
        self.request = request
        self.facts = facts
        self.state = self.state_type.model_validate(state or {})

    @classmethod
    def parse(
        cls, fields: Json, wordlist_of: Callable[[RequestT], WordList], *, strict: bool = False
    ) -> RequestT:
        """The request as given. An `InputError` also has what `prepare` finds in the rest."""
        try:
            return cls.request_type.parse(fields, strict=strict)
        except InputError as error:
            faulty = {fault.field for fault in error.faults}
            if faulty & _CHOOSE_THE_WORDS:
                raise
            names = (cls.request_type.model_fields.keys() & fields.keys()) - faulty
            sound = {name: fields[name] for name in names}
            try:
                rest = cls.request_type.parse(sound, strict=strict)
                cls.prepare(rest, wordlist_of(rest))
            except InputError as more:
                error.faults += [fault for fault in more.faults if fault.field not in faulty]
            raise

    @classmethod
    def prepare(cls, request: RequestT, wordlist: WordList) -> RequestT:
        """The request with its words normalised and every default filled in, or `InputError`."""
        return request.model_copy(update={"case": request.case or "fold"})

    @classmethod
    def compile(cls, request: RequestT | None = None) -> None:
        """Compiles or loads the kernels that a request needs, or any could. Safe before a fork."""

    @abstractmethod
    def plan(self, capacity: Capacity) -> list[Slice[WorkT]]:
        """Slices worth running now: at least one if none is open and the search is not over."""

    @classmethod
    @abstractmethod
    def run(
        cls, request: RequestT, wordlist: WordList, work: WorkT, watch: Watch[OutcomeT]
    ) -> OutcomeT:
        """The outcome of a slice. Kernels release the GIL, so that the lease can be renewed."""

    @abstractmethod
    def merge(self, key: str, outcome: OutcomeT, open_keys: frozenset[str]) -> Collection[str]:
        """Folds in an outcome of the slice `key`, and names the open slices to withdraw."""

    @abstractmethod
    def report(self) -> Report:
        """The best answer so far, the progress, and whether the search is over."""

    def extended(self, extension: Extension, seconds_used: float, *, ended: bool) -> RequestT:
        """The request with a larger budget, or `InputError`."""
        budget = self.request.budget_seconds
        if budget is None:
            raise InputError(f"a {self.request.kind} job has no budget to extend")
        if extension.time is None or len(extension.model_dump(exclude_none=True)) > 1:
            raise InputError(f"a {self.request.kind} job is extended by time alone", "time")
        seconds = max(budget, seconds_used) + extension.time
        return self.request.parse(self.request.model_dump() | {"time": seconds})

    def artefact(self, name: str, wordlist: WordList) -> Any:
        """The JSON value of one of `artefacts`, for a search that has an answer.

        The service calls this within a snapshot, so one that takes long is given as a `Making`.
        """
        raise InputError(f"a {self.request.kind} job has no {name}")

    @classmethod
    def making(cls, name: str, terms: Json, request: RequestT, wordlist: WordList) -> Making[Any]:
        """The `Making` that had this name and these terms, for the worker that is to make it."""
        raise InputError(f"a {request.kind} job makes no {name}")

    @classmethod
    def show(cls, result: Any) -> str | None:
        """The result as the terminal is to show it; None for a table of its fields."""
        return None

    @classmethod
    def check(cls, result: Any, wordlist: WordList) -> list[str] | None:
        """What `verify` confirms of a result, or `IllegalAnswerError`; None if it has no check."""
        return None


AnySearch = Search[Any, Any, Any, Any]


def result_fields(
    answer: Json,
    request: Json,
    *,
    wordlist: str,
    seconds: float,
    stopped_by: StoppedBy | None,
    job: str | None = None,
    version: str = VERSION,
    reused_from: str | None = None,
) -> Json:
    """A whole result: a search's answer, with what every result has."""
    return {
        "kind": request["kind"],
        **spelt(answer, request.get("case")),
        "request": echoed(request),
        "wordlist": wordlist,
        "version": version,
        "seconds": round(seconds, 3),
        "job": job,
        "stopped_by": stopped_by,
        "reused_from": reused_from,
    }


def echoed(request: Json) -> Json:
    """A prepared request as replies show it."""
    shown = {name: value for name, value in request.items() if name not in _NEVER_ECHOED}
    return spelt(shown, request.get("case")) | {"label": request.get("label")}


def budget_fraction(seconds: float, budget: float | None, other: float | None) -> float | None:
    """How much is used of whichever budget ends first: time, or the search's own."""
    fractions = [f for f in (seconds / budget if budget else None, other) if f is not None]
    return min(1.0, max(fractions)) if fractions else None
