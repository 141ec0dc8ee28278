"""What a hangman job stores between slices, what its slices are given, and what they hand back."""

from typing import Literal

from pydantic import BaseModel

# A subtree's verdict: a strategy in the stored form, or False if none stays within the cost.
Verdict = str | Literal[False]


class Question(BaseModel):
    """Can these candidates be told apart within a cost?"""

    guessed: str = ""
    word: int = 0  # the number of one candidate, whose replies to `guessed` they all give
    within: int


class Subtree(Question):
    """An open question.

    Its key is that of its candidates with the cost, so all orders of guesses share one subtree.
    """

    parts: list[str] = []  # the open subtrees that it has split into, the most needed first
    known: list[str] = []  # parts with a verdict
    due: bool = True  # whether a slice could take it further, or it waits for its parts


class HangmanState(BaseModel):
    """The bounds, and the subtrees that ask whether the lower one can be met.

    The facts are `strategy:COST`, `verdict:SUBTREE` and `lessons`, the latest costly bounds.
    """

    version: int = 1
    lower: int = 0
    upper: int | None = None  # None before the first answer
    guess: str | None = None
    candidates: int = 0
    words: list[str] = []
    reason: tuple[int, str] | None = None  # the best bound that a sentence shows, and that
    subtrees: dict[str, Subtree] = {}
    width: int = 0  # at which the scout goes on
    scout_steps: int = 0
    subtree_steps: int = 0
    slices: int = 0  # of subtrees
    nodes: int = 0


class OpeningWork(BaseModel):
    kind: Literal["opening"] = "opening"


class _SearchWork(BaseModel):
    steps: int
    costly_bounds: list[str] = []  # that the latest slices proved, in base64


class ScoutWork(_SearchWork):
    kind: Literal["scout"] = "scout"
    lower: int
    upper: int
    width: int


class SubtreeWork(_SearchWork, Question):
    kind: Literal["subtree"] = "subtree"
    known: dict[str, Verdict]  # on its parts
    busy: list[str]  # the parts that other slices search


Work = OpeningWork | ScoutWork | SubtreeWork


class Outcome(BaseModel):
    """Each field is true by itself."""

    candidates: int = 0
    words: list[str] = []
    lower: int = 0
    upper: int | None = None
    strategy: str = ""  # that meets `upper`
    reason: tuple[int, str] | None = None
    width: int = 0
    verdict: Verdict | None = None  # on a subtree; without one, it has verdicts on some parts
    verdicts: dict[str, Verdict] = {}
    parts: dict[str, Question] = {}  # that it waits for
    nodes: int = 0
    steps: int = 0
    costly_bounds: str = ""
