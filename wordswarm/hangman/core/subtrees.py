"""The open subtrees of a job: which wait for which, and which are most worth a slice."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from heapq import heappop, heappush

from wordswarm.base.fields import Json
from wordswarm.contract.search import Facts
from wordswarm.hangman.core.state import HangmanState, Outcome, Question, Subtree, SubtreeWork, Work

SCOUTS_SHARE = 1 / 16  # of the subtrees' steps
_SCOUTS_LEAD = 1.2  # slices' worth of steps that scouts get before subtrees get any


class Subtrees(ABC):
    """Only schedules: a verdict comes from a slice, run again when one of its parts is settled."""

    def __init__(self, state: HangmanState, facts: Facts) -> None:
        self.state, self.facts = state, facts

    @property
    @abstractmethod
    def root(self) -> str:
        """The key of the subtree that has all the candidates."""

    @abstractmethod
    def scouts_steps(self, slice_steps: int) -> int:
        """The steps for a scout that sets out now; 0 if scouts have had their share."""

    @abstractmethod
    def work(self, key: str, fields: Json, verdicts: Json) -> Work:
        """A subtree's work, from the fields that all work has and the facts that it names."""

    @abstractmethod
    def take_bounds(self, outcome: Outcome) -> None:
        """Folds in what a slice found of the whole game."""

    @abstractmethod
    def merge(self, key: str, outcome: Outcome) -> None:
        """Folds in what a subtree's slice found."""

    @abstractmethod
    def _root_subtree(self) -> Subtree:
        """The root as the present bounds would have it."""

    def _improve(self, upper: int, strategy: str) -> bool:
        """Takes a strategy for the whole game, if it is the best so far."""
        state = self.state
        if state.upper is not None and upper >= state.upper:
            return False
        state.upper, state.guess = upper, strategy[:1] or None
        # One fact for each cost, so that a reader with an older state finds its own.
        self.facts.put({f"strategy:{upper}": strategy})
        return True

    def ranked(self, open_keys: frozenset[str]) -> list[str]:
        """The subtrees that are due, the least speculative first.

        A subtree's first part and those that have begun are as much needed as it is. Starting any
        other is a bet that it will be needed. While the subtree itself is being searched from the
        front, bets are taken from the back.
        """
        ranked, seen = [], set()
        heap = [(0, 0, 0, self.root)]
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

    def busy(self, key: str, open_keys: frozenset[str]) -> list[str]:
        """A subtree's parts that other slices search."""
        return [part for part in self.state.subtrees[key].parts if self._has_begun(part, open_keys)]

    def prune(self) -> None:
        """Keeps the root, and the subtrees that it still needs."""
        state, kept = self.state, {}
        if state.upper is not None and state.lower < state.upper:
            state.subtrees[self.root] = self._root_subtree()
            keys = [self.root]
            while keys:
                if (key := keys.pop()) not in kept:
                    kept[key] = state.subtrees[key]
                    keys += kept[key].parts
        state.subtrees = kept

    def _has_begun(self, key: str, open_keys: frozenset[str]) -> bool:
        subtree = self.state.subtrees[key]
        return key in open_keys or bool(subtree.parts or subtree.known)

    def _wait(self, subtree: Subtree, parts: dict[str, Question]) -> None:
        subtree.parts, subtree.due = list(parts), False
        for part, question in parts.items():
            self.state.subtrees.setdefault(part, Subtree(**dict(question)))

    def _wake(self, settled: Collection[str]) -> dict[str, set[str]]:
        """Makes due the subtrees that wait for any of these; gives each with those it heard of."""
        woken = {}
        for key, subtree in self.state.subtrees.items():
            if heard := {part for part in subtree.parts if part in settled}:
                subtree.parts = [part for part in subtree.parts if part not in heard]
                subtree.due, woken[key] = True, heard
        return woken


class CostSubtrees(Subtrees):
    """For guesses and misses. The root asks whether the lower bound can be met."""

    @property
    def root(self) -> str:
        return f"root/{self.state.lower}"

    def scouts_steps(self, slice_steps: int) -> int:
        earned = _SCOUTS_LEAD * slice_steps + SCOUTS_SHARE * self.state.subtree_steps
        return max(1, slice_steps) if self.state.scout_steps < earned else 0

    def work(self, key: str, fields: Json, verdicts: Json) -> Work:
        known = {part: verdicts[f"verdict:{part}"] for part in self.state.subtrees[key].known}
        return SubtreeWork(**fields, known=known)

    def take_bounds(self, outcome: Outcome) -> None:
        self.state.lower = max(self.state.lower, outcome.lower)
        if outcome.upper is not None:
            self._improve(outcome.upper, outcome.strategy)

    def merge(self, key: str, outcome: Outcome) -> None:
        if outcome.verdict is not None:
            self._settle({key: outcome.verdict})
        elif outcome.parts and (subtree := self.state.subtrees.get(key)):
            earlier = self.facts.get(f"verdict:{part}" for part in outcome.parts)
            settled = {name.removeprefix("verdict:"): verdict for name, verdict in earlier.items()}
            subtree.known = sorted({*subtree.known, *outcome.verdicts})
            self._wait(subtree, outcome.parts)
            self._settle(outcome.verdicts | settled)

    def _root_subtree(self) -> Subtree:
        return self.state.subtrees.get(self.root) or Subtree(within=self.state.lower)

    def _settle(self, verdicts: Json) -> None:
        """Stores verdicts, and wakes the subtrees that wait for them."""
        state = self.state
        if self.root in verdicts:
            if strategy := verdicts[self.root]:
                self._improve(state.lower, strategy)
            else:
                state.lower += 1
        elif verdicts:
            self.facts.put({f"verdict:{key}": verdict for key, verdict in verdicts.items()})
        for key, heard in self._wake(verdicts).items():
            state.subtrees[key].known = sorted({*state.subtrees[key].known, *heard})
