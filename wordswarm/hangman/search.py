"""Hangman as a search that any runner can drive.

The opening gives a first answer. From then on scouts lower the upper bound on the cost, while
subtrees raise the lower one. Where there are lives, the cost is how many words are lost.
"""

from collections.abc import Collection
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

from pydantic import Field, TypeAdapter

from wordswarm.base.fields import Json
from wordswarm.base.stopping import StoppedError, heeding
from wordswarm.contract.making import Making
from wordswarm.contract.search import Capacity, PuzzleSettings, Report, Search, Slice, Watch
from wordswarm.errors import InputError
from wordswarm.hangman.core.position import candidates, prepared
from wordswarm.hangman.core.state import (
    HangmanState,
    OpeningWork,
    Outcome,
    Question,
    ScoutWork,
    Work,
)
from wordswarm.hangman.core.strategy import unfold
from wordswarm.hangman.core.subtrees import CostSubtrees, Subtrees
from wordswarm.hangman.lives.subtrees import LossSubtrees
from wordswarm.hangman.models import HangmanRequest, HangmanResult
from wordswarm.hangman.proof.artefact import proof_of
from wordswarm.hangman.proof.hints import hint_of
from wordswarm.lists.spelling import spelt
from wordswarm.lists.wordlist import WordList

_OPENING, _SCOUT = "opening", "scout"
_BOUNDS_FACT = "lessons"  # the name that stored jobs have for it
_HURRY = 8  # slices are this much shorter while workers idle, so that they soon split
_PASSED_ON = 2048  # costly bounds, by one slice of each worker's together
_SHARED_CHARACTERS = 100_000  # of the latest slices' costly bounds, which every slice is given


class HangmanSettings(PuzzleSettings):
    memo_mb: int | None = Field(None, ge=1, le=2**20)

    def apply(self) -> None:
        from wordswarm.hangman import memo

        memo.configure(self.memo_mb or memo.DEFAULT_MEGABYTES)

    def share(self, workers: int) -> None:
        from wordswarm.hangman import memo

        self.apply()
        memo.share(workers)


class HangmanSearch(Search[HangmanRequest, HangmanState, Work, Outcome]):
    request_type = HangmanRequest
    state_type = HangmanState
    work_type = TypeAdapter(Work)
    result_type = HangmanResult
    settings_type = HangmanSettings
    has_kernels = True
    artefacts = MappingProxyType(
        {
            "tree": "A hangman job's strategy, which achieves its answer.",
            "proof": "The proof of a hangman job's lower bound, made when it is asked for.",
        }
    )

    slice_steps = 100_000_000  # about half a second

    @classmethod
    def prepare(cls, request: HangmanRequest, wordlist: WordList) -> HangmanRequest:
        return prepared(request, wordlist)

    @classmethod
    def warm(cls) -> None:
        from wordswarm.hangman.proof import maker

        cls.warm_variant("lives")
        cls.warm_variant("minimax")
        maker.warm()

    @classmethod
    def variant(cls, request: HangmanRequest) -> str:
        return "lives" if request.lives else "minimax"

    @classmethod
    def warm_variant(cls, variant: str) -> None:
        from wordswarm.hangman.lives import slices as with_lives
        from wordswarm.hangman.minimax import slices

        (with_lives if variant == "lives" else slices).warm()

    @classmethod
    def run(
        cls, request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Outcome:
        from wordswarm.hangman.lives import slices as with_lives
        from wordswarm.hangman.minimax import slices

        try:
            with heeding(watch.stopped):
                words = candidates(request, wordlist)
        except StoppedError:
            return Outcome()
        if request.lives:
            return with_lives.run(words, request.lives, work, watch)
        return slices.run(words, request.objective, work, watch)

    def plan(self, capacity: Capacity) -> list[Slice[Work]]:
        state = self.state
        if state.upper is None:
            wanted = capacity.slices and _OPENING not in capacity.open
            return [Slice(_OPENING, OpeningWork())] if wanted else []
        if state.lower == state.upper:
            return []
        subtrees = self._subtrees
        scouts_steps = subtrees.scouts_steps(self.slice_steps)
        due = [_SCOUT] * (scouts_steps > 0) + subtrees.ranked(capacity.open)
        due = [key for key in due if key not in capacity.open]
        if not (keys := due[: capacity.slices]):
            return []
        known = [part for key in keys if key != _SCOUT for part in state.subtrees[key].known]
        facts = self.facts.get([_BOUNDS_FACT, *(f"verdict:{part}" for part in known)])
        idle = len(due) + len(capacity.open) < capacity.workers
        fields = {
            "steps": self.slice_steps // _HURRY
            if idle
            else int(self.slice_steps * capacity.stretch),
            "passing_on": _PASSED_ON // max(2, capacity.workers),
            "costly_bounds": facts.get(_BOUNDS_FACT, []),
        }
        return [Slice(key, self._work(key, fields, facts, capacity.open)) for key in keys]

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        state = self.state
        state.nodes += outcome.nodes
        state.reason = max(filter(None, [state.reason, outcome.reason]), default=None)
        if outcome.costly_bounds:
            self._share(outcome.costly_bounds)
        if outcome.candidates:
            state.candidates, state.words = outcome.candidates, outcome.words
        if key in (_OPENING, _SCOUT):
            self._subtrees.take_bounds(outcome)
            state.width = max(state.width, outcome.width)
            state.scout_steps += outcome.steps
        else:
            self._subtrees.merge(key, outcome)
            state.subtree_steps += outcome.steps
            state.slices += 1
        self._subtrees.prune()
        if state.lower == state.upper:
            self.facts.put({_BOUNDS_FACT: None})
            return open_keys
        return open_keys - {_OPENING, _SCOUT, *state.subtrees}

    def report(self) -> Report:
        state = self.state
        counters = {"nodes": state.nodes, "subtrees": state.slices}
        if state.upper is None:
            return Report(counters=counters)
        optimal, best, bound = state.lower == state.upper, state.upper, state.lower
        answer: Json = {
            "lower_bound": bound,
            "upper_bound": best,
            "optimal": optimal,
            "guess": state.guess,
            "candidates": state.candidates,
            "words": state.words,
            "reason": state.reason[1] if state.reason and state.reason[0] == state.lower else None,
        }
        if self.request.lives:
            answer |= _wins(state, best)
            best, bound = answer["lower_bound"], answer["upper_bound"]
        answer["value"] = best if optimal else None
        return Report(answer, best, bound, counters, None, "proof" if optimal else None)

    def artefact(self, name: str, wordlist: WordList) -> object:
        if name not in self.artefacts:
            return super().artefact(name, wordlist)
        if name == "proof" and self.request.lives:
            raise InputError("a game with lives has a strategy, but no proof")
        if name == "proof":
            return proof_of(self.request, wordlist, self.state.lower)
        (strategy,) = self.facts.get([f"strategy:{self.state.upper}"]).values()
        tree = unfold(strategy, candidates(self.request, wordlist), self.request.lives)
        return spelt(tree, self.request.case)

    @classmethod
    def making(
        cls, name: str, terms: Json, request: HangmanRequest, wordlist: WordList
    ) -> Making[Any]:
        return (proof_of if name == "proof" else partial(hint_of, cls))(request, wordlist, **terms)

    @cached_property
    def _subtrees(self) -> Subtrees:
        if lives := self.request.lives:
            return LossSubtrees(self.state, self.facts, lives)
        return CostSubtrees(self.state, self.facts)

    def _work(self, key: str, fields: Json, facts: Json, open_keys: frozenset[str]) -> Work:
        state, subtrees = self.state, self._subtrees
        if key == _SCOUT:
            fields = fields | {"steps": subtrees.scouts_steps(self.slice_steps)}
            return ScoutWork(**fields, **state.model_dump(include={"lower", "upper", "width"}))
        question = state.subtrees[key].model_dump(include=set(Question.model_fields))
        busy = {"busy": subtrees.busy(key, open_keys)}
        return subtrees.work(key, fields | question | busy, facts)

    def _share(self, costly_bounds: str) -> None:
        latest = [*self.facts.get([_BOUNDS_FACT]).get(_BOUNDS_FACT, []), costly_bounds]
        while sum(map(len, latest)) > _SHARED_CHARACTERS:
            del latest[0]
        self.facts.put({_BOUNDS_FACT: latest})


def _wins(state: HangmanState, loss: int) -> Json:
    """The fields of an answer that turn bounds on the loss into bounds on the wins."""
    wins, commonest_wins = state.candidates - loss, state.candidates - state.commonest_loss
    return {
        "lower_bound": wins,
        "upper_bound": state.candidates - state.lower,
        "share": wins / state.candidates,
        "commonest_wins": commonest_wins,
        "commonest_share": commonest_wins / state.candidates,
        "lost": state.lost,
    }
