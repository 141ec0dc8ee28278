"""A guess as a search that any runner can drive. Its first slice is nearly always its only one."""

from collections.abc import Collection
from contextlib import suppress

from pydantic import BaseModel, TypeAdapter

from wordswarm.contract import Extension, InputError, Json, StoppedError, WordList, heeding
from wordswarm.contract.search import Capacity, Report, Search, Slice, Watch
from wordswarm.hangman.guess.board import prepared
from wordswarm.hangman.guess.models import GuessRequest, GuessResult
from wordswarm.hangman.search import HangmanSettings

_SLICE_SECONDS = 1.0
_SEARCHED_A_SECOND = 100_000  # candidates, of which a search can have a first answer


class Work(BaseModel):
    seconds: float


class Found(BaseModel):
    """An outcome, and the best of them, which is the state."""

    version: int = 1
    answer: Json | None = None
    to_search: int = 0


class GuessSearch(Search[GuessRequest, Found, Work, Found]):
    """It has no kernels of its own, and loads hangman's only when it comes to search."""

    request_type = GuessRequest
    state_type = Found
    work_type = TypeAdapter(Work)
    outcome_type = TypeAdapter(Found)
    result_type = GuessResult
    settings_type = HangmanSettings

    @classmethod
    def prepare(cls, request: GuessRequest, wordlist: WordList) -> GuessRequest:
        return prepared(request, wordlist)

    def plan(self, capacity: Capacity) -> list[Slice[Work]]:
        if capacity.open or not capacity.slices or self.report().stopped_by:
            return []
        left = self.request.time - (capacity.seconds_used if self.state.answer else 0)
        long = bool(self.state.answer) and capacity.long and left > _SLICE_SECONDS
        return [Slice("guess", Work(seconds=left if long else min(left, _SLICE_SECONDS)), long)]

    @classmethod
    def run(
        cls, request: GuessRequest, wordlist: WordList, work: Work, watch: Watch[Found]
    ) -> Found:
        from wordswarm.hangman.guess.advice import Advice

        found = Found()
        with suppress(StoppedError), heeding(watch.stopped):
            advice = Advice(request, wordlist)
            found.answer, found.to_search = advice.answer, advice.to_search
            if _fits(found, request):
                advice.search(work.seconds, watch.stopped)
        return found

    def merge(self, key: str, outcome: Found, open_keys: frozenset[str]) -> Collection[str]:
        if outcome.answer and _merit(outcome.answer) >= _merit(self.state.answer or {}):
            self.state = outcome.model_copy()
        return ()

    def report(self) -> Report:
        if not (answer := self.state.answer):
            return Report()
        guess, stopped_by = answer["guess"], None
        if answer["optimal"]:
            stopped_by = "proof"
        elif not _fits(self.state, self.request):
            stopped_by = "time" if self.state.to_search else "estimate"
        note = f"guess {guess}" if guess else "no blank is left"
        return Report(answer, answer["letters"].get(guess), stopped_by=stopped_by, note=note)

    def extended(self, extension: Extension, seconds_used: float, *, ended: bool) -> GuessRequest:
        if self.report().stopped_by == "estimate":
            raise InputError("this guess has nothing to search, so more time would change nothing")
        return super().extended(extension, seconds_used, ended=ended)


def _fits(found: Found, request: GuessRequest) -> bool:
    return 0 < found.to_search <= request.time * _SEARCHED_A_SECOND


def _merit(answer: Json) -> tuple[bool, float, float]:
    return answer.get("optimal", False), answer.get("share", -1), -answer.get("share_bound", 1)
