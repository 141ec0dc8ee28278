"""Hangman as a search that any runner can drive.

The opening gives a first answer. From then on scouts lower the upper bound, while subtrees settle
whether the lower bound can be met. This module only schedules: a subtree's verdict always comes
from a slice, which is run again whenever one of its parts is settled.
"""

from collections.abc import Collection
from heapq import heappop, heappush
from types import MappingProxyType

from pydantic import Field, TypeAdapter

from wordswarm.hangman.models import HangmanRequest, HangmanResult
from wordswarm.hangman.position import candidates, prepared
from wordswarm.hangman.proof.artefact import proof_of
from wordswarm.hangman.state import (
    HangmanState,
    OpeningWork,
    Outcome,
    Question,
    ScoutWork,
    Subtree,
    SubtreeWork,
    Verdict,
    Work,
)
from wordswarm.hangman.strategy import unfold
from wordswarm.lists.spelling import spelt
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json
from wordswarm.search import Capacity, PuzzleSettings, Report, Search, Slice, Watch

_OPENING, _SCOUT = "opening", "scout"
_BOUNDS_FACT = "lessons"  # the name that stored jobs have for it
_SCOUTS_LEAD = 1.2  # slices' worth of steps that scouts get before subtrees get any
_SCOUTS_SHARE = 1 / 16  # of the subtrees' steps, from then on
_SHARED_CHARACTERS = 400_000  # of the latest slices' costly bounds, which every slice is given


class HangmanSettings(PuzzleSettings):
    memo_mb: int | None = Field(None, ge=1, le=2**20)

    def apply(self) -> None:
        from wordswarm.hangman import memo

        memo.configure(self.memo_mb or memo.DEFAULT_MEGABYTES)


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
        from wordswarm.hangman import slices

        slices.warm()

    @classmethod
    def compile(cls) -> None:
        from wordswarm.hangman.proof import maker

        cls.warm()
        maker.warm()

    @classmethod
    def run(
        cls, request: HangmanRequest, wordlist: WordList, work: Work, watch: Watch[Outcome]
    ) -> Outcome:
        from wordswarm.hangman import slices

        return slices.run(candidates(request, wordlist), request.objective, work, watch)

    def plan(self, capacity: Capacity) -> list[Slice[Work]]:
        state = self.state
        if state.upper is None:
            wanted = capacity.slices and _OPENING not in capacity.open
            return [Slice(_OPENING, OpeningWork())] if wanted else []
        if state.lower == state.upper:
            return []
        earned = _SCOUTS_LEAD * self.slice_steps + _SCOUTS_SHARE * state.subtree_steps
        keys = [_SCOUT] * (state.scout_steps < earned) + self._ranked(capacity.open)
        keys = [key for key in keys if key not in capacity.open][: capacity.slices]
        if not keys:
            return []
        known = [part for key in keys if key != _SCOUT for part in state.subtrees[key].known]
        facts = self.facts.get([_BOUNDS_FACT, *(f"verdict:{part}" for part in known)])
        return [Slice(key, self._work(key, facts, capacity.open)) for key in keys]

    def merge(self, key: str, outcome: Outcome, open_keys: frozenset[str]) -> Collection[str]:
        state = self.state
        state.nodes += outcome.nodes
        state.reason = max(filter(None, [state.reason, outcome.reason]), default=None)
        if outcome.costly_bounds:
            self._share(outcome.costly_bounds)
        if key in (_OPENING, _SCOUT):
            self._merge_bounds(outcome)
            state.scout_steps += outcome.steps
        else:
            state.subtree_steps += outcome.steps
            state.slices += 1
            if outcome.verdict is not None:
                self._settle({key: outcome.verdict})
            elif key in state.subtrees:
                self._split(state.subtrees[key], outcome.verdicts, outcome.parts)
        self._prune()
        if state.lower == state.upper:
            self.facts.put({_BOUNDS_FACT: None})
            return open_keys
        return open_keys - {_OPENING, _SCOUT, *state.subtrees}

    def report(self) -> Report:
        state = self.state
        counters = {"nodes": state.nodes, "subtrees": state.slices}
        if state.upper is None:
            return Report(counters=counters)
        optimal = state.lower == state.upper
        answer = {
            "value": state.upper if optimal else None,
            "lower_bound": state.lower,
            "upper_bound": state.upper,
            "optimal": optimal,
            "guess": state.guess,
            "candidates": state.candidates,
            "words": state.words,
            "reason": state.reason[1] if state.reason and state.reason[0] == state.lower else None,
        }
        return Report(
            answer, state.upper, state.lower, counters, None, "proof" if optimal else None
        )

    def artefact(self, name: str, wordlist: WordList) -> object:
        if name not in self.artefacts:
            return super().artefact(name, wordlist)
        if name == "proof":
            return proof_of(self.request, wordlist, self.state.lower)
        (strategy,) = self.facts.get([f"strategy:{self.state.upper}"]).values()
        return spelt(unfold(strategy, candidates(self.request, wordlist)), self.request.case)

    @property
    def _root(self) -> str:
        return f"root/{self.state.lower}"

    def _work(self, key: str, facts: Json, open_keys: frozenset[str]) -> Work:
        state = self.state
        shared = {"steps": self.slice_steps, "costly_bounds": facts.get(_BOUNDS_FACT, [])}
        if key == _SCOUT:
            return ScoutWork(**shared, **state.model_dump(include={"lower", "upper", "width"}))
        subtree = state.subtrees[key]
        return SubtreeWork(
            **shared,
            **subtree.model_dump(include=set(Question.model_fields)),
            known={part: facts[f"verdict:{part}"] for part in subtree.known},
            busy=[part for part in subtree.parts if self._has_begun(part, open_keys)],
        )

    def _has_begun(self, key: str, open_keys: frozenset[str]) -> bool:
        subtree = self.state.subtrees[key]
        return key in open_keys or bool(subtree.parts or subtree.known)

    def _ranked(self, open_keys: frozenset[str]) -> list[str]:
        """The subtrees that are due, the least speculative first.

        A subtree's first part and those that have begun are as much needed as it is. Starting any
        other is a bet that it will be needed. While the subtree itself is being searched from the
        front, bets are taken from the back.
        """
        ranked, seen = [], set()
        heap = [(0, 0, 0, self._root)]
        while heap:
            bets, _, depth, key = heappop(heap)
            if key in seen:
                continue
            seen.add(key)
            subtree = self.state.subtrees[key]
            if subtree.due:
                ranked.append(key)
            for index, part in enumerate(subtree.parts[:: -1 if subtree.due else 1]):
                needed = self._has_begun(part, open_keys) or not (index or subtree.due)
                heappush(heap, (bets + (not needed), index + subtree.due, depth + 1, part))
        return ranked

    def _merge_bounds(self, outcome: Outcome) -> None:
        state = self.state
        if outcome.candidates:
            state.candidates, state.words = outcome.candidates, outcome.words
        state.lower, state.width = max(state.lower, outcome.lower), max(state.width, outcome.width)
        if outcome.upper is not None and (state.upper is None or outcome.upper < state.upper):
            state.upper, state.guess = outcome.upper, outcome.strategy[:1] or None
            # One fact for each cost, so that a reader with an older state finds its own.
            self.facts.put({f"strategy:{state.upper}": outcome.strategy})

    def _split(
        self, subtree: Subtree, verdicts: dict[str, Verdict], parts: dict[str, Question]
    ) -> None:
        """Notes what an unfinished subtree found, and what it waits for."""
        earlier = self.facts.get(f"verdict:{part}" for part in parts)
        settled = {name.removeprefix("verdict:"): verdict for name, verdict in earlier.items()}
        subtree.parts, subtree.due = list(parts), False
        subtree.known = sorted({*subtree.known, *verdicts})
        for part, question in parts.items():
            self.state.subtrees.setdefault(part, Subtree(**dict(question)))
        self._settle(verdicts | settled)

    def _settle(self, verdicts: dict[str, Verdict]) -> None:
        """Stores verdicts, and wakes the subtrees that wait for them."""
        state = self.state
        if self._root in verdicts:
            if strategy := verdicts[self._root]:
                self._merge_bounds(Outcome(upper=state.lower, strategy=strategy))
            else:
                state.lower += 1
        elif verdicts:
            self.facts.put({f"verdict:{key}": verdict for key, verdict in verdicts.items()})
        for subtree in state.subtrees.values():
            if settled := verdicts.keys() & subtree.parts:
                subtree.parts = [part for part in subtree.parts if part not in settled]
                subtree.known, subtree.due = sorted({*subtree.known, *settled}), True

    def _prune(self) -> None:
        """Keeps the root for the present lower bound, and the subtrees that it still needs."""
        state, kept = self.state, {}
        keys = [self._root] if state.upper is not None and state.lower < state.upper else []
        while keys:
            if (key := keys.pop()) not in kept:
                kept[key] = state.subtrees.get(key) or Subtree(within=state.lower)
                keys += kept[key].parts
        state.subtrees = kept

    def _share(self, costly_bounds: str) -> None:
        latest = [*self.facts.get([_BOUNDS_FACT]).get(_BOUNDS_FACT, []), costly_bounds]
        while sum(map(len, latest)) > _SHARED_CHARACTERS:
            del latest[0]
        self.facts.put({_BOUNDS_FACT: latest})
