"""A game in which one strategy is best, and the search closes in on its cost from both sides.

The opening gives a first answer. From then on scouts lower the upper bound on the cost, while
subtrees raise the lower one.
"""

from abc import abstractmethod
from collections.abc import Collection
from functools import cached_property
from importlib import import_module
from typing import ClassVar

from pydantic import TypeAdapter

from wordswarm.contract import Capacity, Json, Report, Slice, StoppedError, Watch, WordList, heeding
from wordswarm.hangman.core.position import candidates, next_letter
from wordswarm.hangman.core.state import (
    OWN,
    SHOWN_WORDS,
    OpeningWork,
    Outcome,
    Question,
    ScoutWork,
    Subtree,
    SubtreeWork,
    TreeState,
    Verdict,
    Work,
)
from wordswarm.hangman.core.strategy import unfold
from wordswarm.hangman.core.subtrees import Subtrees
from wordswarm.hangman.game import HangmanGame
from wordswarm.hangman.models import HangmanRequest
from wordswarm.lists.spelling import spelt

SCOUTS_SHARE = 1 / 16  # of the subtrees' steps
_OPENING, _SCOUT, LINES, ROUND = "opening", "scout", "lines", "round"
_WHOLE = frozenset([_OPENING, _SCOUT, LINES])  # the slices that are no subtrees
_HURRY = 8  # slices are this much shorter while workers idle, so that they soon split
# A bound goes to the log if it took this share of a slice. Every machine reads them all, so past
# so many workers it must take more, and the log grows more slowly as they grow in number. A few
# workers can afford to log cheaper ones too, and so lose less in a restart.
_COSTLY_SHARE, _FEW_WORKERS, _QUIET_WORKERS = 1 / 8192, 8, 64


class TreeGame(HangmanGame[TreeState, Work, Outcome]):
    state_type, work_type, outcome_type = TreeState, Work, TypeAdapter(Outcome)
    slices: ClassVar[str]  # the module with its `run` and `warm`, which loads Numba

    @property
    @abstractmethod
    def root(self) -> str:
        """The key of the subtree that has all the candidates."""

    @abstractmethod
    def root_subtree(self, upper: int) -> Subtree:
        """That subtree, as the present bounds would have it."""

    @abstractmethod
    def scouts_steps(self, slice_steps: int) -> int:
        """The steps for a scout that sets out now; 0 if scouts have had their share."""

    @abstractmethod
    def answer(self, upper: int) -> tuple[Json, float, float]:
        """The game's own fields of the result, what the strategy achieves, and the limit."""

    def due(self, capacity: Capacity) -> list[str]:
        """The subtrees that a slice could take further, the most wanted first."""
        return self._subtrees.ranked(self.root, capacity.open)

    @classmethod
    def warm(cls) -> None:
        import_module(cls.slices).warm()

    def plan(self, capacity: Capacity, slice_steps: int) -> list[Slice[Work]]:
        state, subtrees = self.state, self._subtrees
        if state.upper is None:
            wanted = capacity.slices and _OPENING not in capacity.open
            return [Slice(_OPENING, OpeningWork())] if wanted else []
        if state.lower == state.upper:
            return []
        scouts_steps = self.scouts_steps(slice_steps)
        due = [_SCOUT] * (scouts_steps > 0) + self.due(capacity)
        due = [key for key in dict.fromkeys(due) if key not in capacity.open]
        if not (keys := due[: capacity.slices]):
            return []
        begun = [key for key in keys if key != _SCOUT and state.subtrees[key].known]
        facts = self.facts.get(f"verdict:{key}" for key in begun)
        idle = len(due) + len(capacity.open) < capacity.workers
        # One worker has no need of the log until it has something to lose.
        shares = capacity.workers > 1 or state.scout_steps + state.subtree_steps > slice_steps
        costly = slice_steps * _COSTLY_SHARE * max(1, capacity.workers / _QUIET_WORKERS) ** 1.5
        costly_steps = int(costly * min(1, capacity.workers / _FEW_WORKERS)) + 1 if shares else 0

        def work(key: str) -> Work:
            if key == _SCOUT:
                bounds = state.model_dump(include={"lower", "upper", "width"})
                return ScoutWork(**bounds, steps=scouts_steps, costly_steps=costly_steps)
            return SubtreeWork(
                **state.subtrees[key].model_dump(include=set(Question.model_fields)),
                costly_steps=costly_steps,
                steps=int(slice_steps * capacity.stretch / (_HURRY if idle else 1)),
                verdicts=facts.get(f"verdict:{key}", {}),
                busy=subtrees.busy(key, capacity.open),
            )

        return [Slice(key, work(key)) for key in keys]

    @classmethod
    def run(
        cls, request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Outcome:
        try:
            with heeding(watch.stopped):
                words = candidates(request, wordlist)
        except StoppedError:
            return Outcome()
        outcome: Outcome = import_module(cls.slices).run(request, wordlist, work, watch)
        if work.kind == "opening":
            outcome.candidates, outcome.words = len(words), list(words[:SHOWN_WORDS])
        return outcome

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        state, subtrees = self.state, self._subtrees
        state.nodes += outcome.nodes
        state.reason = max(filter(None, [state.reason, outcome.reason]), default=None)
        if key in _WHOLE:
            state.lined |= key == LINES
            state.width = max(state.width, outcome.width)
            state.scout_steps += outcome.steps
        else:
            subtrees.merge(key, outcome)
            state.subtree_steps += outcome.steps
            state.slices += 1
        if key in {*_WHOLE, self.root, ROUND} and (verdict := outcome.verdicts.get(OWN)):
            self._take(verdict)
            if key == _OPENING:
                state.candidates, state.words = outcome.candidates, outcome.words
                state.commonest_loss, state.commonest_lost_words = verdict.upper, verdict.lost_words
                state.weight = outcome.weight
        if state.lower == state.upper:
            subtrees.clear()
            return open_keys
        if state.upper is not None:
            if self.root not in state.subtrees:
                subtrees.clear()
            state.subtrees[self.root] = self.root_subtree(state.upper)
        return open_keys.difference(state.subtrees) - _WHOLE

    def report(self) -> Report:
        state = self.state
        counters = {"nodes": state.nodes, "subtrees": state.slices}
        if state.upper is None:
            return Report(counters=counters)
        (answer, best, bound), optimal = self.answer(state.upper), state.lower == state.upper
        guess = state.guess or next_letter(state.words[0], self.request)
        answer |= {"guess": guess, "candidates": state.candidates, "words": state.words}
        answer |= {"optimal": optimal, "value": best if optimal else None}
        return Report(answer, best, bound, counters, None, "proof" if optimal else None)

    def tree(self, wordlist: WordList) -> object:
        (strategy,) = self.facts.get([f"strategy:{self.state.upper}"]).values()
        tree = unfold(strategy, candidates(self.request, wordlist), self.request.lives)
        return spelt(tree, self.request.case)

    @cached_property
    def _subtrees(self) -> Subtrees:
        return Subtrees(self.state, self.facts)

    def _take(self, verdict: Verdict) -> None:
        """Folds in a verdict on the whole game."""
        state = self.state
        state.lower = max(state.lower, verdict.lower)
        if verdict.strategy is not None and (state.upper is None or verdict.upper < state.upper):
            state.upper, state.guess = verdict.upper, verdict.strategy[:1] or None
            state.lost, state.lost_words = verdict.lost, verdict.lost_words
            # One fact for each cost, so that a reader with an older state finds its own.
            self.facts.put({f"strategy:{state.upper}": verdict.strategy})
