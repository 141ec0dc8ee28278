"""What a job stores between slices, what its slices are given, and what they hand back."""

from operator import not_
from typing import Literal

from pydantic import BaseModel, Field

SHOWN_WORDS = 100
NO_LIMIT = 2**60  # above any cost
OWN = ""  # among the verdicts on a subtree's parts, the key of that on itself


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
    rough: bool = Field(False, exclude_if=not_)  # whether it is asked only to raise the bound


class Verdict(BaseModel):
    """Bounds on the cost of some candidates."""

    lower: int = 0
    upper: int = NO_LIMIT
    strategy: str | None = None  # in the stored form; it costs `upper` at most
    lost: list[str] = []  # with lives, the heaviest of the words that it loses
    lost_words: int = 0  # how many they are in all

    def answers(self, question: Question) -> bool:
        enough = self.lower if question.lives else question.within
        return self.lower > question.within or (self.upper <= enough and self.strategy is not None)

    def __and__(self, other: "Verdict") -> "Verdict":
        best = min(self, other, key=lambda verdict: (verdict.upper, verdict.strategy is None))
        return best.model_copy(update={"lower": max(self.lower, other.lower)})


class Subtree(Question):
    """An open question. Its key names its candidates, so all orders of guesses share a subtree."""

    parts: list[str] = []  # the open subtrees that it has split into, the most needed first
    known: list[str] = []  # not empty once it has a `verdict:` fact
    due: bool = True  # whether a slice could take it further, or it waits for its parts


class TreeState(BaseModel):
    """The bounds on the cost, and the subtrees that work to raise the lower one.

    The facts are `strategy:COST` and `verdict:SUBTREE`. The log has costly bounds, and lines.
    """

    version: int = 1
    lower: int = 0
    upper: int | None = None  # None before the first answer
    guess: str | None = None
    candidates: int = 0
    words: list[str] = []
    reason: tuple[int, str] | None = None  # the best bound that a sentence shows, and that
    lost: list[str] = []  # with lives, the heaviest words that the strategy loses
    lost_words: int = 0
    commonest_loss: int = 0  # the cost of the first answer
    commonest_lost_words: int = 0
    weight: tuple[int, int] | None = None  # with counts, the candidates' units and their slack
    subtrees: dict[str, Subtree] = {}
    width: int = 0  # at which the scout goes on
    lined: bool = False  # whether a slice has found the lines
    scout_steps: int = 0
    subtree_steps: int = 0
    proof_steps: int = 0  # with lives, those that went to the proof
    rough_steps: int = 0  # and those that went to rounds
    rough_before: int = 0  # what that was when the present round began
    stride: int = 0  # how far above the lower bound that round aims
    slices: int = 0  # of subtrees
    nodes: int = 0


class _Work(BaseModel):
    steps: int = 0
    costly_steps: int = 0  # a bound that takes so many goes to the log; with 0 that is not used


class OpeningWork(_Work):
    kind: Literal["opening", "lines"] = "opening"


class ScoutWork(_Work):
    kind: Literal["scout"] = "scout"
    lower: int
    upper: int
    width: int


class SubtreeWork(_Work, Question):
    kind: Literal["subtree", "loss"] = "subtree"  # some stored slices have the second
    verdicts: dict[str, Verdict] = {}  # on itself and its parts
    busy: list[str]  # the parts that other slices search


Work = OpeningWork | ScoutWork | SubtreeWork


class Outcome(BaseModel):
    """Each field is true by itself."""

    candidates: int = 0
    words: list[str] = []
    weight: tuple[int, int] | None = None
    reason: tuple[int, str] | None = None
    width: int = 0
    verdicts: dict[str, Verdict] = {}  # on what the slice was asked, and on some parts of that
    parts: dict[str, Question] = {}  # that it waits for
    nodes: int = 0
    steps: int = 0
    stopped: bool = False  # before it could name all its parts
