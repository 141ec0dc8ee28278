"""The planning and merging for a search that only tries independent pieces, and keeps the best."""

import time
from abc import abstractmethod
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from wordswarm.base import spans
from wordswarm.base.caching import MB, cached
from wordswarm.base.fields import Json, Seconds
from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.contract.models import Request, Result
from wordswarm.contract.search import Capacity, Report, Search, Slice, Watch
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList

SLICE_SECONDS = 0.8
_GROWTH = 100  # times the pieces tried so far, at most, in a slice: the first few may mislead


class PieceRequest(Request, defer_build=True):
    time: Seconds = Field(60.0, description="Seconds, or a duration such as 10m.")


class PieceResult(Result, defer_build=True):
    score: int | float = Field(description="Of the best piece tried.")
    optimal: bool = Field(description="Whether every piece was tried.")


class Tried(BaseModel, defer_build=True):
    """What is known of some pieces: a slice's outcome, and also the state of the whole search."""

    version: int = 1
    count: int | None = None  # of all the pieces there are
    done: list[spans.Span] = []
    seconds: float = 0.0  # that those took
    best: tuple[int | float, int] | None = None  # its score and its number
    answer: Json = {}


class Share(BaseModel, defer_build=True):
    """A slice's work."""

    span: spans.Span
    seconds: float  # after which it leaves the rest to other slices


RequestT = TypeVar("RequestT", bound=PieceRequest)


class PieceSearch(Search[RequestT, Tried, Share, Tried]):
    """A subclass gives `pieces` and `attempt`. Among equal scores the earliest piece wins."""

    state_type = Tried
    work_type = TypeAdapter(Share)
    outcome_type = TypeAdapter(Tried)
    lowest_wins: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def pieces(cls, request: RequestT, wordlist: WordList) -> Sequence[Any]:
        """All that there is to try, in the same order in every process, which then keeps it."""

    @classmethod
    @abstractmethod
    def attempt(cls, request: RequestT, wordlist: WordList, piece: Any) -> tuple[float, Json]:
        """The piece's score, and the result's own fields. One that takes long has checkpoints."""

    def plan(self, capacity: Capacity) -> list[Slice[Share]]:
        state, seconds = self.state, SLICE_SECONDS * capacity.stretch
        running = (key.partition("-") for key in capacity.open)
        taken = spans.union([*state.done, *((int(a), int(b)) for a, _, b in running)])
        done, planned = spans.size(state.done), list[Slice[Share]]()
        left = (state.count or 1) - spans.size(taken)  # the first slice finds the count
        at_pace = done * min(seconds / max(state.seconds, 1e-9), _GROWTH)
        size = max(1, int(min(at_pace, (state.count or 1) / (2 * max(capacity.workers, 1)))))
        while left > 0 and len(planned) < capacity.slices:
            span = spans.first_gap(taken, min(size, left))
            planned.append(Slice("{}-{}".format(*span), Share(span=span, seconds=seconds)))
            taken, left = spans.union([*taken, span]), left - spans.size([span])
        return planned

    @classmethod
    def run(cls, request: RequestT, wordlist: WordList, work: Share, watch: Watch[Tried]) -> Tried:
        tried = Tried()
        with suppress(StoppedError), heeding(watch.stopped):
            if not (pieces := _pieces(cls, request, wordlist)):
                raise InputError("the list gives this puzzle nothing to try", "wordlist")
            began, (first, stop) = time.monotonic(), work.span
            for number in range(first, stop):
                if watch.stopped() or tried.seconds > work.seconds:
                    break
                score, answer = cls.attempt(request, wordlist, pieces[number])
                cls._keep_better(tried, (score, number), answer)
                tried.count, tried.done = len(pieces), [(first, number + 1)]
                tried.seconds = time.monotonic() - began
        return tried

    def merge(self, key: str, outcome: Tried, open_keys: frozenset[str]) -> Collection[str]:
        state, done = self.state, spans.union([*self.state.done, *outcome.done])
        if outcome.best and done != state.done:
            state.count, state.done = outcome.count, done
            state.seconds += outcome.seconds
            self._keep_better(state, outcome.best, outcome.answer)
        return ()

    def report(self) -> Report:
        state, done = self.state, spans.size(self.state.done)
        if state.best is None or state.count is None:
            return Report(counters={"pieces": done})
        score, over = state.best[0], done == state.count
        answer = state.answer | {"score": score, "optimal": over}
        bound, stopped_by = (score, "proof") if over else (None, None)
        return Report(answer, score, bound, {"pieces": done}, done / state.count, stopped_by)

    @classmethod
    def _keep_better(cls, tried: Tried, found: tuple[float, int], answer: Json) -> None:
        sign, best = 1 if cls.lowest_wins else -1, tried.best
        if best is None or (sign * found[0], found[1]) < (sign * best[0], best[1]):
            tried.best, tried.answer = found, answer


@cached(256 * MB, key=lambda search, request, words: (search, request.seeded_key(words.digest)))
def _pieces(search: type[PieceSearch[Any]], request: Request, words: WordList) -> Sequence[Any]:
    return search.pieces(request, words)
