"""Drives the kernels for one slice: asks them about sets of candidates, within a budget."""

from collections.abc import Callable, Iterator
from enum import Enum
from io import BytesIO
from threading import Lock
from typing import NamedTuple

import numpy as np

from wordswarm.base.caching import MB, bytes_in, cached
from wordswarm.contract import Log
from wordswarm.hangman.core.subsets import STEPS_BETWEEN_LOOKS, Subset, SubsetSearch
from wordswarm.hangman.core.tables import BITS, MISS, Array
from wordswarm.hangman.minimax import costs, tables
from wordswarm.hangman.minimax.lines import choose_lines
from wordswarm.hangman.minimax.tables import ANY, FAILS, OPEN, UNSURE, WINS, Lines
from wordswarm.hangman.models import Objective

_LOGGED = b"lines 1"  # begins an entry of a log, and changes with the numbering of letters or hits
_LINES_COST = 64  # above that of any bound, so that a full log keeps them
_QUICK_SIZE = (
    20_000  # in a game of fewer letters in all, finding lines costs less than sending them
)


class Failure(Enum):
    """Why a search gave no strategy."""

    REFUTED = FAILS  # there is none
    TOO_NARROW = UNSURE  # there is none within the width
    UNFINISHED = OPEN


class Strategy(NamedTuple):
    guesses: str  # in the stored form
    cost: int


class KeptGame:
    """What a process keeps of a job between slices."""

    def __init__(self, words: tuple[str, ...], objective: Objective) -> None:
        self.game, self.alphabet = tables.encode(words, objective)
        self._lines: Lines | None = None
        self._choosing: Iterator[Lines | None] | None = None
        self._lock = Lock()
        self.nbytes = bytes_in(self.game) + 2 * MB  # with room for the lines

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

    def shared_lines(self, log: Log, stopped: Callable[[], bool], *, offer: bool) -> Lines | None:
        """As `lines`, from the log's first page. If they are not there it gets them, for others.

        Lines that this process already has are looked for only with `offer`.
        """
        if self.game.hits.size < _QUICK_SIZE or (self._lines and not offer):
            return self.lines(stopped)
        for _, logged in log.page(0):
            if logged.startswith(_LOGGED):
                with np.load(BytesIO(logged.removeprefix(_LOGGED))) as arrays:
                    self._lines = self._lines or Lines(**arrays)
                return self._lines
        if lines := self.lines(stopped):
            np.savez(packed := BytesIO(), **lines._asdict())
            log.append({_LINES_COST: _LOGGED + packed.getvalue()})
        return lines


kept_game = cached(64 * MB)(KeptGame)


class CostSearch(SubsetSearch):
    def __init__(
        self, kept: KeptGame, lines: Lines | None, memo: Array, stopped: Callable[[], bool]
    ) -> None:
        self._game, self._lines = kept.game, lines or tables.no_lines(kept.game)
        self._scratch = tables.new_scratch(kept.game)
        stack = tables.new_stack(kept.game, self._lines, memo)
        super().__init__(kept.alphabet, kept.game.keys, stack, stopped)
        self.everything = self.everything._replace(aids=np.arange(len(self._lines.value)))

    def options(self, subset: Subset, within: int) -> str:
        """The guesses that may succeed, best first. If they all fail, so does every other."""
        self._open(subset, within)
        verdict = costs.expand(self._game, self._lines, self._stack, self._scratch)
        if verdict == OPEN:
            return self._spell(self._stack.options[0, : self._frame.options])
        return self._alphabet[self._frame.letter] if verdict == WINS else ""

    def replies(self, subset: Subset, guess: str) -> Iterator[Subset]:
        """What each reply to a guess leaves, the likeliest to fail first."""
        self._open(subset, ANY)
        letter = self._frame.letter = self._alphabet.index(guess)
        costs.play(self._game, self._stack, self._scratch, costs.BY_WEIGHT)
        words = self._stack.words[: len(subset.words)].copy()
        line_replies = self._lines.reply[subset.aids, letter]
        for start, end, key0, key1, hit in self._stack.replies[: self._frame.end_reply].tolist():
            lines, cost = subset.aids[line_replies == hit], hit == MISS or not self._game.misses
            yield Subset(words[start:end], (key0, key1), subset.guessed + guess, hit, cost, lines)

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
        verdict = OPEN
        while verdict == OPEN and self.steps < until and not self._stopped():
            look = min(until, self.steps + STEPS_BETWEEN_LOOKS)
            verdict = costs.search(self._game, self._lines, self._stack, self._scratch, look)
        if verdict != WINS:
            return Failure(verdict)
        guesses = self._spell(self._stack.strategy[: self._status.written])
        return Strategy(guesses, within - int(self._status.least_left))

    def record(self, subset: Subset, within: int, strategy: str | None) -> None:
        """Memoises the first guess of a strategy within a cost, or that there is none."""
        self._open(subset, within)
        self._frame.letter, self._frame.began = self._alphabet.find((strategy or "")[:1]), -(2**30)
        costs.record(self._stack, WINS if strategy else FAILS)

    def _open(self, subset: Subset, within: int, width: int = ANY) -> None:
        """Makes the subset the only frame."""
        status, frame = self._status, self._frame
        self._stack.words[: len(subset.words)] = subset.words
        frame.end, (frame.key0, frame.key1) = len(subset.words), subset.key
        self._stack.lines[0, : len(subset.aids)], frame.lines = subset.aids, len(subset.aids)
        frame.guessed = sum({1 << self._alphabet.index(guess) % BITS for guess in subset.guessed})
        frame.within, frame.width, frame.option, frame.began = within, width, -1, status.steps
        status.depth, status.written, status.anchor, status.least_left = 0, 0, 0, within
