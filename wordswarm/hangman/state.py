"""What a hangman job stores between slices, and the work that its slices are given."""

from typing import Literal

from pydantic import BaseModel

from wordswarm.models import Json

# A subtree's verdict: a strategy in the stored form, or False if none stays within the cost.
Verdict = str | Literal[False]


class Subtree(BaseModel):
    """An open question: can these candidates be told apart within a cost?

    Its key is that of its candidates with the cost, so all orders of guesses share one subtree.
    """

    guessed: str = ""
    word: int = 0  # the number of one candidate, whose replies to `guessed` they all give
    within: int
    parts: list[str] = []  # the open subtrees that it has split into, the most needed first
    known: list[str] = []  # parts with a verdict
    due: bool = True  # whether a slice could take it further, or it waits for its parts

    def work(self) -> Json:
        return {"guessed": self.guessed, "word": self.word, "within": self.within}


class HangmanState(BaseModel):
    """The bounds, and the subtrees that ask whether the lower one can be met.

    The facts are `strategy:COST`, `verdict:SUBTREE` and `lessons`.
    """

    version: int = 1
    lower: int = 0
    upper: int | None = None  # None before the first answer
    guess: str | None = None
    candidates: int = 0
    words: list[str] = []
    subtrees: dict[str, Subtree] = {}
    width: int = 0  # at which the scout goes on
    scout_steps: int = 0
    subtree_steps: int = 0
    slices: int = 0  # of subtrees
    nodes: int = 0
