"""A ladder as a job of one slice."""

from collections.abc import Collection

from pydantic import BaseModel, TypeAdapter

from wordswarm.contract import StoppedError, WordList, heeding
from wordswarm.contract.search import Capacity, Report, Search, Slice, Watch
from wordswarm.ladder.models import LadderAnswer, LadderRequest, LadderResult
from wordswarm.ladder.question import prepared
from wordswarm.ladder.verify import verify_ladder

_KEY = "ladder"  # of the slice, and of the fact that holds its answer


class LadderState(BaseModel):
    version: int = 1
    answered: bool = False


class LadderWork(BaseModel):
    """The request says it all."""


class Stopped(BaseModel):
    """The outcome of a slice that was told to stop before it had the answer."""


Outcome = LadderAnswer | Stopped


class LadderSearch(Search[LadderRequest, LadderState, LadderWork, Outcome]):
    """Breadth-first search, which proves its own answer."""

    request_type = LadderRequest
    state_type = LadderState
    work_type = TypeAdapter(LadderWork)
    outcome_type = TypeAdapter(Outcome)
    result_type = LadderResult
    prepare, check = staticmethod(prepared), staticmethod(verify_ladder)

    def plan(self, capacity: Capacity) -> list[Slice[LadderWork]]:
        wanted = capacity.slices > 0 and not self.state.answered and _KEY not in capacity.open
        return [Slice(_KEY, LadderWork())] if wanted else []

    @classmethod
    def run(
        cls, request: LadderRequest, wordlist: WordList, work: LadderWork, watch: Watch[Outcome]
    ) -> Outcome:
        from wordswarm.ladder.answer import answer
        from wordswarm.ladder.network import network_of

        try:
            with heeding(watch.stopped):
                network = network_of(wordlist, request, request.moves, len(request.start))
                return answer(request, wordlist, network)
        except StoppedError:
            return Stopped()

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        if isinstance(outcome, LadderAnswer):
            self.facts.put({_KEY: outcome.model_dump()})
            self.state.answered = True
        return ()

    def report(self) -> Report:
        if not self.state.answered:
            return Report()
        answer = self.facts.get([_KEY])[_KEY]
        length = answer["length"] or None  # as 0, no ladder would sort as the shortest
        note = "; ".join(filter(None, [answer["reason"], answer["notice"]])) or None
        return Report(answer, best=length, bound=length, stopped_by="proof", note=note)
