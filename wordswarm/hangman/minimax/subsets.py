"""Drives the kernels for one slice: asks them about sets of candidates, within a budget."""

from collections.abc import Callable, Iterator
from enum import Enum
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np

from wordswarm.base.caching import MB, bytes_in, cached
from wordswarm.hangman.core import tables
from wordswarm.hangman.core.tables import BITS, MISS, Array, Lines
from wordswarm.hangman.lives.tables import Letters, letters_of
from wordswarm.hangman.minimax import costs, entries
from wordswarm.hangman.minimax.entries import ANY
from wordswarm.hangman.minimax.lines import choose_lines
from wordswarm.hangman.models import Objective

STEPS_BETWEEN_LOOKS = 5_000_000  # at the stop flag


class Failure(Enum):
    """Why a search gave no strategy."""

    REFUTED = entries.FAILS  # there is none
    TOO_NARROW = entries.UNSURE  # there is none within the width
    UNFINISHED = entries.OPEN


class Strategy(NamedTuple):
    guesses: str  # in the stored form
    cost: int


class Subset(NamedTuple):
    """The candidates that some guesses and replies leave."""

    words: Array
    key: tuple[int, int]
    guessed: str
    lines: Array  # those that agree with the replies
    hit: int = MISS  # the last reply
    cost: int = 0  # of the last guess

    @property
    def name(self) -> str:
        return "".join(f"{half % 2**64:016x}" for half in self.key)


class KeptGame:
    """What a process keeps of a job between slices."""

    def __init__(self, words: tuple[str, ...], objective: Objective) -> None:
        self.game, self.alphabet = tables.encode(words, objective)
        self._lines: Lines | None = None
        self._choosing: Iterator[Lines | None] | None = None
        self._lock = Lock()
        # With room for what comes later: the letters' places, and the lines.
        self.nbytes = bytes_in(self.game) + len(words) * len(self.alphabet) + 2 * MB

    @cached_property
    def letters(self) -> Letters:
        return letters_of(self.game)

    def lines(self, stopped: Callable[[], bool]) -> Lines | None:
        """The game's lines; None if stopped first, and the next call then takes up the work."""
        while self._lines is None and not stopped():
            with self._lock:
                if self._lines is None:
                    # An exception ends a generator, so it is put back only after a good step.
                    choosing, self._choosing = self._choosing or choose_lines(self.game), None
                    self._lines = next(choosing)
                    self._choosing = None if self._lines else choosing
        return self._lines


kept_game = cached(64 * MB)(KeptGame)


class SubsetSearch:
    """Searches subsets of a puzzle's candidates, one at a time."""

    def __init__(
        self, kept: KeptGame, lines: Lines | None, memo: Array, stopped: Callable[[], bool]
    ) -> None:
        self._game, self._alphabet, self._stopped = kept.game, kept.alphabet, stopped
        self._lines = lines or tables.no_lines(kept.game)
        self._scratch = tables.new_scratch(kept.game)
        self._stack = tables.new_stack(kept.game, self._lines, memo)
        self._status, self._frame = self._stack.status[0], self._stack.frames[0]

    @property
    def steps(self) -> int:
        return int(self._status.steps)

    @property
    def nodes(self) -> int:
        return int(self._status.nodes)

    def subset(self, guessed: str = "", word: int = 0) -> Subset:
        """The candidates that reply to some guesses as that word does."""
        key0, key1 = np.bitwise_xor.reduce(self._game.keys).tolist()
        words, lines = np.arange(len(self._game.keys)), np.arange(len(self._lines.value))
        subset = Subset(words, (key0, key1), "", lines)
        for guess in guessed:
            subset = next(reply for reply in self.replies(subset, guess) if word in reply.words)
        return subset

    def options(self, subset: Subset, within: int) -> str:
        """The guesses that may succeed, best first. If they all fail, so does every other."""
        self._open(subset, within)
        verdict = costs.expand(self._game, self._lines, self._stack, self._scratch)
        if verdict == entries.OPEN:
            return self._spell(self._stack.options[0, : self._frame.options])
        return self._alphabet[self._frame.letter] if verdict == entries.WINS else ""

    def replies(self, subset: Subset, guess: str) -> Iterator[Subset]:
        """What each reply to a guess leaves, the likeliest to fail first."""
        self._open(subset, ANY)
        letter = self._frame.letter = self._alphabet.index(guess)
        costs.play(self._game, self._stack, self._scratch, costs.BY_WEIGHT)
        words = self._stack.words[: len(subset.words)].copy()
        line_replies = self._lines.reply[subset.lines, letter]
        for start, end, key0, key1, hit in self._stack.replies[: self._frame.end_reply].tolist():
            lines, cost = subset.lines[line_replies == hit], hit == MISS or not self._game.misses
            yield Subset(words[start:end], (key0, key1), subset.guessed + guess, lines, hit, cost)

    def lower_bound(self, subset: Subset, lower: int) -> int:
        """A known lower bound, raised as far as it goes with no search."""
        while not self.options(subset, lower):
            lower += 1
        return lower

    def greedy(self, subset: Subset) -> Strategy | Failure:
        """The strategy that always takes the best-looking letter."""
        return self.search(subset, len(self._alphabet), 2**62)

    def search(
        self, subset: Subset, within: int, until: int, width: int = ANY
    ) -> Strategy | Failure:
        """A strategy within a cost for two words or more, unless `steps` reaches `until` first."""
        self._open(subset, within, width)
        verdict = entries.OPEN
        while verdict == entries.OPEN and self.steps < until and not self._stopped():
            look = min(until, self.steps + STEPS_BETWEEN_LOOKS)
            verdict = costs.search(self._game, self._lines, self._stack, self._scratch, look)
        if verdict != entries.WINS:
            return Failure(verdict)
        guesses = self._spell(self._stack.strategy[: self._status.written])
        return Strategy(guesses, within - int(self._status.least_left))

    def record(self, subset: Subset, within: int, guess: str | None) -> None:
        """Memoises the guess that succeeds within a cost, or that none does."""
        self._open(subset, within)
        self._frame.letter, self._frame.began = self._alphabet.find(guess or ""), -(2**30)
        costs.record(self._stack, entries.WINS if guess else entries.FAILS)

    def learn(self, costly_bounds: Array) -> None:
        """Memoises what another slice proved."""
        entries.learn(self._stack.memo, costly_bounds)

    @property
    def costly_bounds(self) -> Array:
        return self._stack.costly_bounds[: self._status.costly_bounds]

    def _open(self, subset: Subset, within: int, width: int = ANY) -> None:
        """Makes the subset the only frame."""
        stack, status, frame = self._stack, self._status, self._frame
        stack.words[: len(subset.words)] = subset.words
        stack.lines[0, : len(subset.lines)] = subset.lines
        frame.end, frame.lines = len(subset.words), len(subset.lines)
        frame.key0, frame.key1 = subset.key
        frame.guessed = sum({1 << self._alphabet.index(guess) % BITS for guess in subset.guessed})
        frame.within, frame.width, frame.option, frame.began = within, width, -1, status.steps
        status.anchor = status.depth = status.written = 0
        status.least_left = within

    def _spell(self, letters: Array) -> str:
        return "".join(self._alphabet[letter] for letter in letters.tolist())
