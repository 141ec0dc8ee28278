"""Sets of candidates, and what every driver of a kernel does with them during a slice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from wordswarm.contract import Log, StoppedError
from wordswarm.hangman import memo
from wordswarm.hangman.core import entries
from wordswarm.hangman.core.state import Outcome, Work
from wordswarm.hangman.core.tables import MISS, Array

STEPS_BETWEEN_LOOKS = 5_000_000  # at the stop flag


class Subset(NamedTuple):
    """The candidates that some guesses and replies leave."""

    words: Array
    key: tuple[int, int]
    guessed: str = ""
    hit: int = MISS  # the last reply
    cost: int = 0  # of the last guess
    aids: Array = np.zeros(0, np.int64)  # the lines or near words that agree with the replies

    @property
    def name(self) -> str:
        return "".join(f"{half % 2**64:016x}" for half in self.key)


class SubsetSearch(ABC):
    """Searches subsets of a puzzle's candidates, one at a time, on a kernel's stack."""

    def __init__(self, alphabet: str, keys: Array, stack: Any, stopped: Callable[[], bool]) -> None:
        self._alphabet, self._stack, self._stopped = alphabet, stack, stopped
        self._status, self._frame = stack.status[0], stack.frames[0]
        key0, key1 = np.bitwise_xor.reduce(keys[:, :2]).tolist()
        self.everything = Subset(np.arange(len(keys)), (key0, key1))

    @property
    def steps(self) -> int:
        return int(self._status.steps)

    @abstractmethod
    def replies(self, subset: Subset, guess: str) -> Iterable[Subset]:
        """What each reply to a guess leaves, in the order in which to search them."""

    def subset(self, guessed: str, word: int) -> Subset:
        """The candidates that reply to some guesses as that word does."""
        subset = self.everything
        for guess in guessed:
            subset = next(reply for reply in self.replies(subset, guess) if word in reply.words)
        return subset

    @contextmanager
    def doing(self, work: Work, log: Log | None = None) -> Iterator[Outcome]:
        """A slice's outcome to fill in, between catching up with the log and adding to it."""
        outcome, stack = Outcome(), self._stack
        log, self._status.costly_steps = log if work.costly_steps else None, work.costly_steps
        for logged in log.unread(memo.bookmarks()) if log else ():
            entries.learn(stack.memo, memo.unpacked(logged))
            if self._stopped():
                break
        try:
            yield outcome
        except StoppedError:
            outcome.stopped = True
        outcome.nodes, outcome.steps = int(self._status.nodes), self.steps
        if log and len(proven := stack.costly_bounds[: self._status.costly_bounds]):
            log.append(memo.packed(proven))

    def _spell(self, letters: Array) -> str:
        return "".join(self._alphabet[letter] for letter in letters.tolist())
