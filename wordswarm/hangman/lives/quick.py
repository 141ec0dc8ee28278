"""The best first guess that a short search finds, in the calling thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wordswarm.contract import StoppedError
from wordswarm.hangman import memo
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.lives.subsets import LossSearch
from wordswarm.hangman.lives.tables import EXACT
from wordswarm.hangman.lives.units import chances, units_of

_WIDTHS = 2, 3, EXACT


class Guess(NamedTuple):
    letter: str
    share: float  # the chance of a win that it achieves
    share_bound: float  # no letter achieves more
    proven: bool


def best_guess(
    words: tuple[str, ...],
    weights: Sequence[float],
    lives: int,
    stopped: Callable[[], bool],
    steps: int = NO_LIMIT,
) -> Guess:
    """For two or more sorted words, with weights above 0. A greedy answer is always finished."""
    units, slack = units_of(weights)
    letter = ""
    search = LossSearch(words, units, memo.table(), lambda: bool(letter) and stopped())
    everything, lower = search.everything, 0
    upper = search.estimate(everything, lives)
    letter = search.best if len(words) > lives else next(iter(search.options(everything)))
    with suppress(StoppedError):
        for width in _WIDTHS:
            if lower == upper or not (
                found := search.loss(everything, lives, NO_LIMIT, steps, width)
            ):
                break
            letter, lower, upper = search.best, found.lower, found.upper
    return Guess(letter, *chances(int(units.sum()), slack, lower, upper), lower == upper)
