"""A strategy's stored form, and the tree that it stands for.

A strategy is stored as its guesses in preorder: the first guess, then the strategy for each reply
in `reply_order`. The strategy for a single word is empty, and so is that with no lives left. So a
strategy has fewer letters than it has words, and those for a guess's replies join end to end.
"""

import math
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from wordswarm.contract import Json
from wordswarm.hangman.core.position import BLANK, replies


class Strategy(BaseModel):
    """What to guess, and what to do after each reply. Where one word is left, it is that word."""

    guess: str = Field(description="One letter.")
    then: dict[str, "Strategy | str | None"] = Field(
        description="By the places that the guess shows, such as _a__, or blanks alone for a miss: "
        "the strategy from there, the one word left, or null where the last life goes."
    )


class Part(BaseModel):
    chance: float
    tree: Strategy | str


class Mix(BaseModel):
    """Strategies, of which one is drawn before the game."""

    mix: list[Part]


def reply_order(reply: str) -> str:
    """Sorts replies by the places that they show, as binary numbers with the first place lowest."""
    return reply[::-1].replace(BLANK, "\0")


def unfold(strategy: str, words: Sequence[str], lives: int | None = None) -> Json | str:
    """The tree of a stored strategy for these words. It has None where the last life goes."""
    tree = _subtree(iter(strategy), words, lives or math.inf)
    assert tree is not None
    return tree


def _subtree(guesses: Iterator[str], words: Sequence[str], lives: float) -> Json | str | None:
    if not lives:
        return None
    if len(words) == 1:
        return words[0]
    guess = next(guesses)
    groups = replies(words, guess)
    then = {}
    for reply in sorted(groups, key=reply_order):
        then[reply] = _subtree(guesses, groups[reply], lives - (guess not in reply))
    return {"guess": guess, "then": then}
