"""What one restart of a strategy works with, and what it gives.

A strategy passes a `checkpoint` every few milliseconds, where it may be stopped. So none needs a
clock, and none depends on one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordswarm.chain.problem import Problem
from wordswarm.chain.rules.steps import Ints, Longs

_LEAST_REDONE = 0.3  # of a best chain of n words, n ** this to n are made anew
PRIZE_SCALE = 1_000_000  # a word of the mean value, as a whole-numbered prize


@dataclass(frozen=True)
class Find:
    """A legal chain."""

    words: Ints
    strategy: str
    proven: bool = False  # none is better


@dataclass(frozen=True)
class Restart:
    """One restart: all its chance comes from the seed and its number."""

    problem: Problem
    number: int
    random: np.random.Generator
    rng: Longs  # [1]: the kernels' own generator of random numbers
    offer: Callable[[Find], None]  # takes a chain that is found before the strategy ends
    best: Ints | None = None  # the chain to improve on, in a timed job
    leader: str = ""  # the strategy that found it

    @classmethod
    def of(cls, problem: Problem, seed: int, number: int, offer: Callable[[Find], None]) -> Self:
        random = np.random.default_rng([seed, number])
        return cls(problem, number, random, random.integers(1 << 32, 1 << 61, 1), offer)

    def prefix(self) -> Ints:
        """The words to go on from: the given ones, or the best chain without its end."""
        if self.best is None:
            return self.problem.given
        # A short end is quick to make anew, and a long one may gain more: each scale has its turn.
        most = len(self.best) - len(self.problem.given)
        return self.best[: len(self.best) - round(most ** self.random.uniform(_LEAST_REDONE, 1))]

    def start(self) -> int:
        """A random first word, from a component that is likelier the more it may score."""
        weights = (self.problem.ceilings / max(self.problem.ceiling, 1)) ** 2 + 1e-9
        return int(self.random.choice(len(weights), p=weights / weights.sum()))

    def noisy_prizes(self, prizes: NDArray[Any], share: float) -> Longs:
        """The prizes on their scale, each raised by up to that share of the mean value."""
        mean = self.problem.mean_value
        noise = self.random.random(len(prizes)) * share
        return np.array((prizes / mean + noise) * PRIZE_SCALE, np.int64)


Strategy = Callable[[Restart], Find]
