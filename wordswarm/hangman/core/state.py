"""What a hangman job stores between slices, what its slices are given, and what they hand back."""

from operator import not_
from typing import Literal

from pydantic import BaseModel, Field

SHOWN_WORDS = 100
ANY_LOSS = 2**31
EXACT = 31  # with lives, the width at which a search tries every letter
OWN = ""  # among the verdicts on a subtree's parts, the key of that on itself

# A subtree's verdict: a strategy in the stored form, or False if none stays within the cost.
Verdict = str | Literal[False]


class Loss(BaseModel):
    """A verdict where there are lives: bounds on how many words are lost."""

    lower: int = 0
    upper: int = ANY_LOSS
    strategy: str | None = None  # that loses `upper`
    lost: list[str] = []  # the first of the words that it loses

    def answers(self, within: int) -> bool:
        return self.lower > within or (self.lower == self.upper and self.strategy is not None)

    def __and__(self, other: "Loss") -> "Loss":
        best = min(self, other, key=lambda loss: (loss.upper, loss.strategy is None))
        return best.model_copy(update={"lower": max(self.lower, other.lower)})


class Question(BaseModel):
    """Can these candidates be told apart within a cost?

    Where there are lives the cost is the loss, and if it can be kept within, the least is wanted.
    """

    guessed: str = ""
    word: int = 0  # the number of one candidate, whose replies to `guessed` they all give
    within: int
    lives: int = Field(0, exclude_if=not_)
    guess: str = Field("", exclude_if=not_)  # with lives, a first guess that is not to be chosen
    free: bool = Field(False, exclude_if=not_)  # whether that guess may miss and cost no life
    least_miss: int = Field(0, exclude_if=not_)  # a lower bound on the loss of its miss


class Subtree(Question):
    """An open question.

    Its key is that of its candidates with the cost, so all orders of guesses share one subtree.
    """

    parts: list[str] = []  # the open subtrees that it has split into, the most needed first
    known: list[str] = []  # the names of its `verdict:` facts
    due: bool = True  # whether a slice could take it further, or it waits for its parts


class HangmanState(BaseModel):
    """The bounds on the cost, and the subtrees that work to raise the lower one.

    The facts are `strategy:COST`, `verdict:SUBTREE` and `lessons`, the latest costly bounds.
    """

    version: int = 1
    lower: int = 0
    upper: int | None = None  # None before the first answer
    guess: str | None = None
    candidates: int = 0
    words: list[str] = []
    reason: tuple[int, str] | None = None  # the best bound that a sentence shows, and that
    lost: list[str] = []  # with lives, the first words that the strategy loses
    commonest_loss: int = 0
    subtrees: dict[str, Subtree] = {}
    width: int = 0  # at which the scout goes on
    scout_steps: int = 0
    subtree_steps: int = 0
    slices: int = 0  # of subtrees
    nodes: int = 0


class OpeningWork(BaseModel):
    kind: Literal["opening"] = "opening"


class SearchWork(BaseModel):
    steps: int
    passing_on: int = 4096  # how many costly bounds of its own
    costly_bounds: list[str] = []  # that the latest slices proved, in base64


class ScoutWork(SearchWork):
    kind: Literal["scout"] = "scout"
    lower: int
    upper: int
    width: int


class SubtreeWork(SearchWork, Question):
    kind: Literal["subtree"] = "subtree"
    known: dict[str, Verdict]  # on its parts
    busy: list[str]  # the parts that other slices search


class LossWork(SearchWork, Question):
    kind: Literal["loss"] = "loss"
    last_within: int | None = None  # of the root alone: what its last round will ask
    known: dict[str, Loss]
    busy: list[str]


Work = OpeningWork | ScoutWork | SubtreeWork | LossWork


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
    losses: dict[str, Loss] = {}  # with lives, these take the place of bounds and verdicts
    parts: dict[str, Question] = {}  # that it waits for
    nodes: int = 0
    steps: int = 0
    costly_bounds: str = ""
