"""Drives the kernels for one slice: asks what sets of candidates must lose, within a budget."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

import numpy as np

from wordswarm.contract import MB, StoppedError, cached
from wordswarm.hangman.core.state import NO_LIMIT, SHOWN_WORDS, Verdict
from wordswarm.hangman.core.subsets import STEPS_BETWEEN_LOOKS, Subset, SubsetSearch
from wordswarm.hangman.core.tables import MISS, Array, encode
from wordswarm.hangman.lives import losses, tables
from wordswarm.hangman.lives.frames import CLOSE, NAME, OPEN, WRITE
from wordswarm.hangman.lives.tables import (
    COMMONEST,
    EXACT,
    GREEDY,
    NEAR_SHARE,
    SKEWED_SHARE,
    WEIGHT,
    Letters,
)


def call_steps(words: int) -> int:
    """What the Python around a call of the kernel counts for."""
    return 1000 + words // 4


@cached(64 * MB)
def _kept(words: tuple[str, ...]) -> tuple[str, Letters, int]:
    # In sorted order, since the commonest-letter player breaks ties by the alphabet.
    encoded = encode(words, "wins", commonest_first=False)
    return encoded.alphabet, tables.letters_of(encoded), len(encoded.hit_letter)


class LossSearch(SubsetSearch):
    """A method gives None if `steps` reaches its `until` first, and may raise `StoppedError`."""

    def __init__(
        self, words: tuple[str, ...], units: Array | None, memo: Array, stopped: Callable[[], bool]
    ) -> None:
        """The words are sorted. With no units each weighs 1."""
        alphabet, letters, hits = _kept(words)
        letters = letters if units is None else tables.weighed(letters, units)
        super().__init__(alphabet, letters.traits, tables.new_stack(letters, hits, memo), stopped)
        self._words, self._letters, self._next_look = words, letters, 0
        self._units = letters.traits[:, WEIGHT]

    @property
    def lost(self) -> Array:
        """The numbers of the words that the last `strategy` loses."""
        return np.asarray(self._stack.lost[: self._status.lost])

    @property
    def nodes(self) -> int:
        return int(self._status.nodes)

    @property
    def best(self) -> str:
        """The guess that achieves the last upper bound."""
        return self._alphabet[self._frame.best]

    def weight(self, subset: Subset) -> int:
        return len(subset.words) if self._letters.even else int(self._units[subset.words].sum())

    def is_skewed(self, subset: Subset) -> bool:
        if self._letters.even:
            return False
        units = self._units[subset.words].astype(np.float64)
        return bool(units.sum() ** 2 < SKEWED_SHARE * len(units) * np.square(units).sum())

    def heaviest(self, words: Iterable[str]) -> list[str]:
        """Those to show of some of the candidates, in their order."""
        return self._heaviest(np.array([bisect_left(self._words, word) for word in words], int))

    def replies(self, subset: Subset, guess: str) -> list[Subset]:
        """What each reply to a guess leaves: the hits from the smallest and then the miss.

        In a skewed set it is the other way round.
        """
        letter, near = self._alphabet.index(guess), subset.aids
        hits, near_hits = self._hits(subset.words, letter), self._hits(near >> 8, letter)
        holders = subset.words[hits != MISS]
        if self._units[holders].sum() <= NEAR_SHARE * self.weight(subset):
            near = np.append(near, holders << 8 | letter)
            near_hits = np.append(near_hits, np.full(len(holders), MISS))
        order = np.argsort(hits, kind="stable")
        kinds, starts = np.unique(hits[order], return_index=True)
        words, guessed = subset.words[order], subset.guessed + guess
        keys = np.bitwise_xor.reduceat(self._letters.traits[words, :WEIGHT], starts).tolist()
        replies = [
            Subset(left, tuple(key), guessed, hit, hit == MISS, near[near_hits == hit])
            for left, key, hit in zip(
                np.split(words, starts[1:]), keys, kinds.tolist(), strict=True
            )
        ]
        replies.sort(key=lambda reply: (reply.cost, len(reply.words)))
        return replies[::-1] if self.is_skewed(subset) else replies

    def options(self, subset: Subset) -> dict[str, int]:
        """The guesses worth trying for two words or more, with the weight that holds each."""
        self._run(subset, 1, NO_LIMIT, COMMONEST, NAME)
        ranks = sorted(self._stack.ranks[0].tolist(), reverse=True)
        if ranks[0] >> 8 < self.weight(subset):
            ranks[1:] = (rank for rank in ranks[1:] if rank >> 8 > self._letters.even)
        else:
            del ranks[1:]
        return {self._alphabet[255 - rank % 256]: rank >> 8 for rank in ranks}

    def known(self, subset: Subset, lives: int) -> Verdict:
        """The bounds that take no search."""
        size = len(subset.words)
        if not lives or size <= lives:
            loss = 0 if lives else self.weight(subset)
            return Verdict(lower=loss, upper=loss)
        self._run(subset, lives, 0, EXACT, OPEN)
        return self._bounds()

    def estimate(self, subset: Subset, lives: int) -> int:
        """A loss that a strategy achieves, found at once and seldom far from the least."""
        if not lives or len(subset.words) <= lives:
            return self.known(subset, lives).upper
        self._run(subset, lives, NO_LIMIT, GREEDY, OPEN)
        return int(self._frame.upper)

    def loss(
        self, subset: Subset, lives: int, within: int, until: int, width: int = EXACT
    ) -> Verdict | None:
        """Bounds. With every letter tried they have met, or else the lower is over `within`."""
        return self._bounds() if self._run(subset, lives, within + 1, width, OPEN, until) else None

    def strategy(
        self, subset: Subset, lives: int, width: int, until: int = NO_LIMIT
    ) -> Verdict | None:
        """The best strategy within a width, with the loss that it was seen to have.

        Each guess is chosen by a search of its own. The memo mostly answers those at once, but
        nothing rests on its keeping them.
        """
        if not self._run(subset, lives, NO_LIMIT, width, WRITE, until):
            return None
        loss = int(self._units[self.lost].sum())
        return Verdict(
            lower=loss if width == EXACT else 0,
            upper=loss,
            strategy=self._spell(self._stack.strategy[: self._status.written]),
            lost=self._heaviest(self.lost),
            lost_words=len(self.lost),
        )

    def record(self, subset: Subset, lives: int, loss: Verdict) -> None:
        """Memoises bounds that took more than one slice."""
        self._run(subset, lives, 0, EXACT, NAME)
        frame = self._frame
        if loss.strategy and loss.upper < frame.upper:
            frame.upper, frame.best = loss.upper, self._alphabet.index(loss.strategy[0])
        frame.lower, frame.began, frame.phase = loss.lower, -(2**30), CLOSE
        losses.search(self._letters, self._stack, self.steps + 1)

    def _hits(self, words: Array, letter: int) -> Array:
        places = self._letters.places[words, letter].astype(np.int64)
        return np.where(places, self._letters.hits[words, places - 1], MISS)

    def _heaviest(self, words: Array) -> list[str]:
        first = words[np.lexsort((words, -self._units[words]))[:SHOWN_WORDS]]
        return [self._words[word] for word in first.tolist()]

    def _bounds(self) -> Verdict:
        return Verdict(lower=int(self._frame.lower), upper=int(self._frame.upper))

    def _run(
        self, subset: Subset, lives: int, limit: int, width: int, phase: int, until: int = 2**62
    ) -> bool:
        """Makes the subset the only frame, and gives whether that has its answer in time."""
        asked = lives, limit, width, phase, call_steps(len(subset.words))
        losses.begin(self._letters, self._stack, subset.words, subset.aids, asked)
        while (steps := self.steps) < until:
            if steps >= self._next_look:
                if self._stopped():
                    raise StoppedError
                self._next_look = steps + STEPS_BETWEEN_LOOKS
            if losses.search(self._letters, self._stack, min(until, self._next_look)):
                return True
        return False
