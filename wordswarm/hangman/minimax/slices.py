"""The kinds of slice: the opening, the finding of lines, a scout and a subtree."""

from dataclasses import dataclass

from wordswarm.contract import Watch, WordList
from wordswarm.hangman import memo
from wordswarm.hangman.core.position import candidates
from wordswarm.hangman.core.state import (
    OWN,
    Outcome,
    Question,
    ScoutWork,
    SubtreeWork,
    Verdict,
    Work,
)
from wordswarm.hangman.core.subsets import Subset
from wordswarm.hangman.minimax.reason import reason_for
from wordswarm.hangman.minimax.subsets import CostSearch, Failure, KeptGame, Strategy, kept_game
from wordswarm.hangman.models import HangmanRequest

_MAX_PARTS = 32
_MAX_WIDTH = 255
_GLANCES = 50  # to a slice: a part that takes no more than one is not worth handing on


def run(request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]) -> Outcome:
    kept = kept_game(words := candidates(request, wordlist), request.objective)
    if work.kind == "lines" and len(words) == 1:  # nothing rules it out, so no line would end
        return Outcome()
    stopped, lines = watch.stopped, None
    if work.costly_steps:
        lines = kept.shared_lines(watch.log, stopped, offer=work.kind == "lines")
    elif work.kind != "opening":
        lines = kept.lines(stopped)
    search = CostSearch(kept, lines, memo.table(), stopped)
    with search.doing(work, watch.log) as outcome:
        outcome.reason = reason_for(words, kept, lines)
        if isinstance(work, ScoutWork):
            _scout(search, work, outcome, kept.game.hits.size)
        elif isinstance(work, SubtreeWork):
            _Split(search, work, outcome).run()
        elif work.kind == "lines":
            outcome.verdicts[OWN] = Verdict(lower=(outcome.reason or (0,))[0])
        elif first := _opening(search):
            outcome.verdicts[OWN] = first
            if first.upper == first.lower > (outcome.reason or (0,))[0]:  # no other slice will run
                outcome.reason = reason_for(words, kept, kept.lines(stopped))
    return outcome


def warm() -> None:
    """Calls every kernel once."""
    kept = KeptGame(("ab", "cd"), "guesses")
    search = CostSearch(kept, kept.lines(lambda: False), memo.empty(memo.PLACES), lambda: False)
    with search.doing(work := SubtreeWork(within=1, busy=[])) as outcome:
        _opening(search)
        _Split(search, work, outcome).run()


def _opening(search: CostSearch) -> Verdict | None:
    """A first answer, which always takes the best-looking letter."""
    if len(search.everything.words) == 1:
        return Verdict(upper=0, strategy="")
    if not isinstance(found := search.greedy(search.everything), Strategy):
        return None
    lower = search.lower_bound(search.everything, 0)
    return Verdict(lower=lower, upper=found.cost, strategy=found.guesses)


def _scout(search: CostSearch, work: ScoutWork, outcome: Outcome, size: int) -> None:
    """Looks for a better strategy among the best-looking letters, ever more widely."""
    everything, upper, outcome.width = search.everything, work.upper, work.width
    best = outcome.verdicts[OWN] = Verdict(lower=search.lower_bound(everything, work.lower))
    until = max(work.steps, 200 * size)  # enough to write out a strategy, however long the list
    while best.lower < upper and outcome.width < _MAX_WIDTH:
        found = search.search(everything, upper - 1, until, outcome.width)
        if isinstance(found, Strategy):
            best.strategy, best.upper, upper = found.guesses, found.cost, found.cost
        elif found is Failure.REFUTED:
            best.lower = upper
        elif found is Failure.TOO_NARROW:
            outcome.width += 1
        else:
            break


@dataclass
class _Split:
    """Searches a subtree one reply at a time, so that what does not finish can be handed on."""

    search: CostSearch
    work: SubtreeWork
    outcome: Outcome

    def run(self) -> None:
        subset = self.search.subset(self.work.guessed, self.work.word)
        if verdict := self._choose(subset):
            self.search.record(subset, self.work.within, verdict.strategy)
            self.outcome.verdicts = {OWN: verdict}

    def _choose(self, subset: Subset) -> Verdict | None:
        refuted = Verdict(lower=self.work.within + 1)
        parts: dict[str, Question] = {}  # one open reply to each letter
        further: dict[str, Question] = {}  # the first one's other replies
        for guess in self.search.options(subset, self.work.within):
            pieces: dict[int, str] = {}
            awaited: list[tuple[str, Question]] = []
            for reply in self.search.replies(subset, guess):
                if not (piece := self._ask(reply)):
                    awaited.append(self._part(reply))
                    if parts:
                        break
                elif piece.strategy is not None:
                    pieces[reply.hit] = piece.strategy
                elif not reply.cost:  # a subset fails with all of the cost to spend
                    return refuted
                else:
                    awaited.clear()
                    break
            else:
                if not awaited:
                    strategy = guess + "".join(pieces[hit] for hit in sorted(pieces))
                    return Verdict(upper=self.work.within, strategy=strategy)
            parts.update(awaited[:1])
            further.update(awaited[1:])
        self.outcome.parts = dict(list((parts | further).items())[:_MAX_PARTS])
        return None if parts else refuted

    def _ask(self, reply: Subset) -> Verdict | None:
        if len(reply.words) == 1:
            return Verdict(upper=0, strategy="")
        key, part = self._part(reply)
        if key in self.work.verdicts or key in self.work.busy:
            return self.work.verdicts.get(key)
        began = self.search.steps
        until = min(max(self.work.steps, began + self.work.steps // _GLANCES), 2 * self.work.steps)
        found = self.search.search(reply, part.within, until)
        if found is Failure.UNFINISHED:
            return None
        verdict = Verdict(lower=part.within + 1)
        if isinstance(found, Strategy):
            verdict = Verdict(upper=found.cost, strategy=found.guesses)
        if self.search.steps - began > self.work.steps // 20:
            self.outcome.verdicts[key] = verdict
        return verdict

    def _part(self, reply: Subset) -> tuple[str, Question]:
        within = self.work.within - reply.cost
        question = Question(guessed=reply.guessed, word=int(reply.words[0]), within=within)
        return f"{reply.name}:{within}", question
