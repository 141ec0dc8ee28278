"""What one restart of a strategy works with, and what it gives."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.board import Board
from wordswarm.chain.kernels.steps import Ints, Longs


@dataclass(frozen=True)
class Find:
    """A legal chain."""

    words: Ints
    strategy: str
    proven: bool = False  # none is better


T = TypeVar("T")
# A strategy is a generator. It yields what it finds, and None every few milliseconds, which is
# when its caller may stop it. So no strategy needs a clock, and none depends on one.
Finds = Iterator[Find | None]
Pausing = Generator[None, None, T]


@dataclass(frozen=True)
class Attempt:
    """One restart: all its chance comes from the seed and its number."""

    board: Board
    number: int
    random: np.random.Generator
    dice: Longs  # the kernels' random state
    best: Ints | None  # the chain to improve on, in a timed job
    leader: str = ""  # the strategy that found it

    @classmethod
    def of(
        cls, board: Board, seed: int, number: int, best: Ints | None = None, leader: str = ""
    ) -> Self:
        random = np.random.default_rng([seed, number])
        return cls(board, number, random, random.integers(1 << 32, 1 << 61, 1), best, leader)

    def prefix(self) -> Ints:
        """The words to go on from: the given ones, or the best chain without its end."""
        if self.best is None:
            return self.board.given
        # A short end is quick to make anew, and a long one may gain more: each scale has its turn.
        most = len(self.best) - len(self.board.given)
        return self.best[: len(self.best) - round(most ** (0.3 + 0.7 * self.random.random()))]

    def start(self) -> int:
        """A random first word, from a component that is likelier the more it may score."""
        weights = (self.board.ceilings / max(self.board.ceiling, 1)) ** 2 + 1e-9
        return int(self.random.choice(len(weights), p=weights / weights.sum()))

    def blurred(self, prizes: NDArray[Any], share: float) -> Longs:
        """The prizes on a scale of a million, each raised by up to that share of the mean value."""
        mean = self.board.mean_value
        noise = self.random.random(len(prizes)) * share
        return np.array((prizes / mean + noise) * 1e6, np.int64)
