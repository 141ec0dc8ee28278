"""A ladder as a job of one slice."""

from collections.abc import Collection

from pydantic import BaseModel, TypeAdapter

from wordswarm.ladder.models import LadderAnswer, LadderRequest, LadderResult
from wordswarm.ladder.question import ends, with_case
from wordswarm.lists.lexicon import normalise, require_counts
from wordswarm.lists.wordlist import WordList
from wordswarm.search import Capacity, Report, Search, Slice, Watch

_KEY = "ladder"  # of the slice, and of the fact that holds its answer


class LadderState(BaseModel):
    version: int = 1
    answered: bool = False


class LadderWork(BaseModel):
    """The request says it all."""


class LadderSearch(Search[LadderRequest, LadderState, LadderWork, LadderAnswer]):
    """Breadth-first search, which proves its own answer."""

    request_type = LadderRequest
    state_type = LadderState
    work_type = TypeAdapter(LadderWork)
    result_type = LadderResult

    @classmethod
    def prepare(cls, request: LadderRequest, wordlist: WordList) -> LadderRequest:
        request = with_case(request, wordlist)
        start, end = ends(request.start, request.end, request)
        if request.common is not None:
            require_counts(wordlist, "common")
        if request.prefer:
            require_counts(wordlist, "prefer")
        exclude = sorted({normalise(word, request, "exclude") for word in request.exclude})
        return request.model_copy(update={"start": start, "end": end, "exclude": exclude})

    @classmethod
    def compile(cls) -> None:
        """One ladder needs no kernel, but a `WordGraph` does."""
        from wordswarm.ladder.graph import WordGraph

        graph = WordGraph(["a", "b"])
        graph.ladder("a", "b")
        graph.puzzles(steps=1, count=graph.count("a", "b"))
        graph.figures()

    def plan(self, capacity: Capacity) -> list[Slice[LadderWork]]:
        wanted = capacity.slices > 0 and not self.state.answered and _KEY not in capacity.open
        return [Slice(_KEY, LadderWork())] if wanted else []

    @classmethod
    def run(
        cls,
        request: LadderRequest,
        wordlist: WordList,
        work: LadderWork,
        watch: Watch[LadderAnswer],
    ) -> LadderAnswer:
        from wordswarm.ladder.answer import answer

        return answer(request, wordlist)

    def merge(self, key: str, outcome: LadderAnswer, open_keys: frozenset[str]) -> Collection[str]:
        self.facts.put({_KEY: outcome.model_dump()})
        self.state.answered = True
        return ()

    def report(self) -> Report:
        if not self.state.answered:
            return Report()
        answer = self.facts.get([_KEY])[_KEY]
        return Report(answer, best=answer["length"], bound=answer["length"], stopped_by="proof")
