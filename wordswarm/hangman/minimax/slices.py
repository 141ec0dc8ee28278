"""The three kinds of slice: the opening, a scout and a subtree."""

from dataclasses import dataclass, field

from wordswarm.contract.search import Watch
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import (
    SHOWN_WORDS,
    OpeningWork,
    Outcome,
    Question,
    ScoutWork,
    SubtreeWork,
    Verdict,
    Work,
)
from wordswarm.hangman.minimax.reason import reason_for
from wordswarm.hangman.minimax.subsets import (
    Failure,
    KeptGame,
    Strategy,
    Subset,
    SubsetSearch,
    kept_game,
)
from wordswarm.hangman.models import Objective

_MAX_PARTS = 32
_MAX_WIDTH = 255


def run(words: tuple[str, ...], objective: Objective, work: Work, watch: Watch[Outcome]) -> Outcome:
    kept = kept_game(words, objective)
    if isinstance(work, OpeningWork):
        outcome = _opening(words, SubsetSearch(kept, None, memo.table(), watch.stopped))
        outcome.reason = reason_for(words, kept, None)
        if outcome.upper == outcome.lower > (outcome.reason or (0,))[0]:  # no other slice will run
            outcome.reason = reason_for(words, kept, kept.lines(watch.stopped))
        return outcome
    search = SubsetSearch(kept, lines := kept.lines(watch.stopped), memo.table(), watch.stopped)
    search.learn(memo.unpacked(work.costly_bounds))
    if isinstance(work, ScoutWork):
        outcome = _scout(search, work, kept.game.hits.size)
    else:
        assert isinstance(work, SubtreeWork)
        outcome = _Split(search, work).outcome()
    outcome.reason = reason_for(words, kept, lines)
    outcome.nodes, outcome.steps = search.nodes, search.steps
    outcome.costly_bounds = memo.costliest(search.costly_bounds, work.passing_on)
    return outcome


def warm() -> None:
    """Calls every kernel once."""
    kept = KeptGame(("ab", "cd"), "guesses")
    search = SubsetSearch(kept, kept.lines(lambda: False), memo.empty(2), lambda: False)
    subset = search.subset()
    search.greedy(subset)
    next(search.replies(subset, search.options(subset, 1)[0]))
    search.record(subset, 0, None)
    search.learn(memo.unpacked([]))


def _opening(words: tuple[str, ...], search: SubsetSearch) -> Outcome:
    """A first answer, with no search."""
    outcome = Outcome(candidates=len(words), words=list(words[:SHOWN_WORDS]))
    if len(words) == 1:
        outcome.upper = 0
    elif isinstance(strategy := search.greedy(search.subset()), Strategy):
        outcome.strategy, outcome.upper = strategy
        outcome.lower, outcome.nodes = search.lower_bound(search.subset(), 0), search.nodes
    return outcome


def _scout(search: SubsetSearch, work: ScoutWork, size: int) -> Outcome:
    """Looks for a better strategy among the best-looking letters, ever more widely."""
    everything, upper = search.subset(), work.upper
    outcome = Outcome(lower=search.lower_bound(everything, work.lower), width=work.width)
    until = max(work.steps, 200 * size)  # enough to write out a strategy, however long the list
    while outcome.lower < upper and outcome.width < _MAX_WIDTH:
        found = search.search(everything, upper - 1, until, outcome.width)
        if isinstance(found, Strategy):
            outcome.strategy, outcome.upper, upper = found.guesses, found.cost, found.cost
        elif found is Failure.REFUTED:
            outcome.lower = upper
        elif found is Failure.TOO_NARROW:
            outcome.width += 1
        else:
            break
    return outcome


@dataclass
class _Split:
    """Searches a subtree one reply at a time, so that what does not finish can be handed on."""

    search: SubsetSearch
    work: SubtreeWork
    costly: dict[str, Verdict] = field(default_factory=dict)
    parts: dict[str, Question] = field(default_factory=dict)  # one open reply to each letter
    further: dict[str, Question] = field(default_factory=dict)  # the first one's other replies

    def outcome(self) -> Outcome:
        subset = self.search.subset(self.work.guessed, self.work.word)
        verdict = self._verdict(subset)
        if verdict is None:
            parts = list((self.parts | self.further).items())[:_MAX_PARTS]
            return Outcome(verdicts=self.costly, parts=dict(parts))
        self.search.record(subset, self.work.within, verdict[0] if verdict else None)
        return Outcome(verdict=verdict)

    def _verdict(self, subset: Subset) -> Verdict | None:
        for guess in self.search.options(subset, self.work.within):
            pieces: dict[int, str] = {}
            replies = self.search.replies(subset, guess)
            for reply in replies:
                piece = self._reply_verdict(reply)
                if piece is None:
                    if not self.parts:
                        self.further = dict(map(self._part, filter(self._is_hard, replies)))
                    self.parts.update([self._part(reply)])
                    break
                if piece is False:
                    if not reply.cost:  # a subset fails with all of the cost to spend
                        return False
                    break
                pieces[reply.hit] = piece
            else:
                return guess + "".join(pieces[hit] for hit in sorted(pieces))
        return None if self.parts else False

    def _reply_verdict(self, reply: Subset) -> Verdict | None:
        if len(reply.words) == 1:
            return ""
        key, part = self._part(reply)
        if key in self.work.known or key in self.work.busy:
            return self.work.known.get(key)
        began = self.search.steps
        found = self.search.search(reply, part.within, self.work.steps)
        if found is Failure.UNFINISHED:
            return None
        verdict: Verdict = isinstance(found, Strategy) and found.guesses
        if self.search.steps - began > self.work.steps // 20:
            self.costly[key] = verdict
        return verdict

    def _is_hard(self, reply: Subset) -> bool:
        key, part = self._part(reply)
        return len(reply.words) - 1 > part.within and key not in self.work.known

    def _part(self, reply: Subset) -> tuple[str, Question]:
        within = self.work.within - reply.cost
        question = Question(guessed=reply.guessed, word=int(reply.words[0]), within=within)
        return f"{reply.name}/{within}", question
