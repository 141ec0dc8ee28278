"""Drives the kernels for one slice: asks what sets of candidates must lose, within a budget."""

from collections.abc import Callable, Sequence

import numpy as np

from wordswarm.base.stopping import StoppedError
from wordswarm.hangman.core.state import EXACT, SHOWN_WORDS, Loss
from wordswarm.hangman.core.tables import MISS, Array, new_scratch
from wordswarm.hangman.lives import entries, losses, tables
from wordswarm.hangman.lives.frames import CLOSE, NAME, OPEN, WRITE
from wordswarm.hangman.lives.tables import COMMONEST, GREEDY, NO_LIMIT
from wordswarm.hangman.minimax.subsets import STEPS_BETWEEN_LOOKS, KeptGame, Subset

_CALL_STEPS = 2000  # for the Python around a call of the kernel
_NO_LINES = np.zeros(0, np.int64)


class LossSearch:
    """Searches subsets of a puzzle's candidates, one at a time.

    A method with `until` gives None if `steps` reaches it first. Any may raise `StoppedError`.
    """

    def __init__(
        self, words: Sequence[str], kept: KeptGame, memo: Array, stopped: Callable[[], bool]
    ) -> None:
        self._words, self._alphabet, self._stopped = words, kept.alphabet, stopped
        self._letters, self._scratch = kept.letters, new_scratch(kept.game)
        self._stack = tables.new_stack(self._letters, memo)
        self._status, self._frame = self._stack.status[0], self._stack.frames[0]
        self._next_look = 0

    @property
    def steps(self) -> int:
        return int(self._status.steps)

    @property
    def nodes(self) -> int:
        return int(self._status.nodes)

    @property
    def costly_bounds(self) -> Array:
        return self._stack.costly_bounds[: self._status.costly_bounds]

    def subset(self, guessed: str = "", word: int = 0) -> Subset:
        """The candidates that reply to some guesses as that word does."""
        words = np.arange(len(self._words))
        for guess in guessed:
            words = words[self._hits(words, guess) == self._hits(np.array([word]), guess)]
        key0, key1 = np.bitwise_xor.reduce(self._letters.keys[words]).tolist()
        return Subset(words, (key0, key1), guessed, _NO_LINES)

    def replies(self, subset: Subset, guess: str) -> list[Subset]:
        """What each reply to a guess leaves: the hits from the smallest, and then the miss."""
        hits = self._hits(subset.words, guess)
        order = np.argsort(hits, kind="stable")
        kinds, starts = np.unique(hits[order], return_index=True)
        words, guessed = subset.words[order], subset.guessed + guess
        keys = np.bitwise_xor.reduceat(self._letters.keys[words], starts).tolist()
        replies = [
            Subset(left, tuple(key), guessed, _NO_LINES, hit, cost=hit == MISS)
            for left, key, hit in zip(
                np.split(words, starts[1:]), keys, kinds.tolist(), strict=True
            )
        ]
        return sorted(replies, key=lambda reply: (reply.cost, len(reply.words)))

    def options(self, subset: Subset) -> dict[str, int]:
        """The guesses worth trying for two words or more, with their holders, the most first."""
        self._run(subset, 1, NO_LIMIT, COMMONEST, NAME)
        ranks = sorted(self._stack.ranks[0].tolist(), reverse=True)
        if ranks[0] >> 8 < len(subset.words):
            ranks[1:] = (rank for rank in ranks[1:] if rank >> 8 > 1)
        else:
            del ranks[1:]
        return {self._alphabet[255 - rank % 256]: rank >> 8 for rank in ranks}

    def known(self, subset: Subset, lives: int) -> Loss:
        """The bounds that take no search."""
        size = len(subset.words)
        if not lives or size <= lives:
            loss = 0 if lives else size
            return Loss(lower=loss, upper=loss)
        self._run(subset, lives, 0, EXACT, OPEN)
        return self._bounds()

    def estimate(self, subset: Subset, lives: int) -> int:
        """A loss that a strategy achieves, found at once and seldom far from the least."""
        if not lives or len(subset.words) <= lives:
            return self.known(subset, lives).upper
        self._run(subset, lives, NO_LIMIT, GREEDY, OPEN)
        return int(self._frame.upper)

    def loss(self, subset: Subset, lives: int, within: int, until: int) -> Loss | None:
        """Bounds that have met, or else a lower one that is over `within`."""
        done = self._run(subset, lives, within + 1, EXACT, OPEN, until)
        return self._bounds() if done else None

    def scout(self, subset: Subset, lives: int, width: int, until: int) -> Loss | None:
        """Bounds from a search among the commonest letters alone."""
        done = self._run(subset, lives, NO_LIMIT, width, OPEN, until)
        return self._bounds() if done else None

    def strategy(
        self, subset: Subset, lives: int, width: int, until: int = NO_LIMIT
    ) -> Loss | None:
        """The best strategy within a width, with the loss that it was seen to have.

        Each guess is chosen by a search of its own. The memo mostly answers those at once, but
        nothing rests on its keeping them.
        """
        if not self._run(subset, lives, NO_LIMIT, width, WRITE, until):
            return None
        guesses = self._stack.strategy[: self._status.written].tolist()
        lost = np.sort(self._stack.lost[: self._status.lost])
        return Loss(
            lower=len(lost) if width == EXACT else 0,
            upper=len(lost),
            strategy="".join(self._alphabet[letter] for letter in guesses),
            lost=[self._words[word] for word in lost[:SHOWN_WORDS].tolist()],
        )

    def record(self, subset: Subset, lives: int, loss: Loss) -> None:
        """Memoises bounds that took more than one slice."""
        self._run(subset, lives, 0, EXACT, NAME)
        frame = self._frame
        if loss.strategy and loss.upper < frame.upper:
            frame.upper, frame.best = loss.upper, self._alphabet.index(loss.strategy[0])
        frame.lower, frame.began, frame.phase = loss.lower, -(2**30), CLOSE
        losses.search(self._letters, self._stack, self._scratch, self.steps + 1)

    def learn(self, costly_bounds: Array) -> None:
        """Memoises what another slice proved."""
        entries.learn(self._stack.memo, costly_bounds)

    def _hits(self, words: Array, guess: str) -> Array:
        places = self._letters.places[words, self._alphabet.index(guess)].astype(np.int64)
        return np.where(places, self._letters.hits[words, places - 1], MISS)

    def _bounds(self) -> Loss:
        return Loss(lower=int(self._frame.lower), upper=int(self._frame.upper))

    def _run(
        self, subset: Subset, lives: int, limit: int, width: int, phase: int, until: int = 2**62
    ) -> bool:
        """Makes the subset the only frame, and gives whether that has its answer in time."""
        status, frame = self._status, self._frame
        self._stack.words[: len(subset.words)] = subset.words
        frame.end, (frame.key0, frame.key1) = len(subset.words), subset.key
        frame.lives, frame.limit, frame.width, frame.phase = lives, limit, width, phase
        frame.lower = frame.idle = status.depth = status.written = status.lost = 0
        status.steps += _CALL_STEPS + len(subset.words) // 4
        while (steps := self.steps) < until:
            if steps >= self._next_look:
                if self._stopped():
                    raise StoppedError
                self._next_look = steps + STEPS_BETWEEN_LOOKS
            if losses.search(
                self._letters, self._stack, self._scratch, min(until, self._next_look)
            ):
                return True
        return False
