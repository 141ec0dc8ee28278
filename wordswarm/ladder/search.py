"""A ladder as a job of one slice."""

from collections.abc import Collection

from pydantic import BaseModel

from wordswarm.ladder.models import LadderRequest, LadderResult
from wordswarm.ladder.question import ends, with_case
from wordswarm.lists.lexicon import normalise, require_counts
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json
from wordswarm.search import Report, Room, Search, Slice, Watch

_KEY = "ladder"  # of the slice, and of the fact that holds its answer


class LadderState(BaseModel):
    version: int = 1
    answered: bool = False


class LadderSearch(Search[LadderRequest, LadderState]):
    """Breadth-first search, which proves its own answer."""

    request_type = LadderRequest
    state_type = LadderState
    result_type = LadderResult

    @classmethod
    def prepare(cls, request: LadderRequest, wordlist: WordList) -> LadderRequest:
        request = with_case(request, wordlist)
        start, end = ends(request.start, request.end, request)
        if request.common is not None:
            require_counts(wordlist, "--common", "common")
        if request.prefer:
            require_counts(wordlist, "--prefer common", "prefer")
        exclude = sorted({normalise(word, request, "exclude") for word in request.exclude})
        return request.model_copy(update={"start": start, "end": end, "exclude": exclude})

    @classmethod
    def warm(cls) -> None:
        """One ladder needs no kernel."""

    def plan(self, room: Room) -> list[Slice]:
        wanted = room.slices > 0 and not self.state.answered and _KEY not in room.open
        return [Slice(_KEY, {})] if wanted else []

    @classmethod
    def run(cls, request: LadderRequest, wordlist: WordList, work: Json, watch: Watch) -> Json:
        from wordswarm.ladder.answer import answer

        return answer(request, wordlist)

    def merge(self, key: str, outcome: Json, open_keys: frozenset[str]) -> Collection[str]:
        self.facts.put({_KEY: outcome})
        self.state.answered = True
        return ()

    def report(self) -> Report:
        if not self.state.answered:
            return Report()
        answer = self.facts.get([_KEY])[_KEY]
        return Report(answer, best=answer["length"], bound=answer["length"], stopped_by="proof")
