"""A ladder's request and result, and what puzzle makers ask of a graph."""

from typing import Literal

from pydantic import BaseModel, Field

from wordswarm.limits import MAX_WORDS
from wordswarm.models import Input, Letters, Request, Result, Word

MAX_LADDERS = 1000  # that `all` lists
MAX_HARDEST_PAIRS = 20


class LadderRequest(Request):
    """The shortest way from `start` to `end`, a letter at a time."""

    kind: Literal["ladder"] = "ladder"
    start: Word
    end: Word
    all: bool = Field(False, description=f"List every shortest ladder, up to {MAX_LADDERS:,}.")
    prefer: Literal["common"] | None = Field(None, description="Which shortest ladder to give.")


class LadderAnswer(BaseModel):
    """A ladder's own fields of its result."""

    words: list[str]
    length: int = Field(description="Words in the ladder; 0 when there is none.")
    steps: int | None
    count: int = Field(description="How many shortest ladders there are.")
    reason: str | None = Field(None, description="Why there is no ladder.")
    notice: str | None = Field(None, description="Set when the ladder's start is not in the list.")
    ladders: list[list[str]] | None = Field(None, description="With `all`: in word order.")


class LadderResult(LadderAnswer, Result):
    """A shortest ladder, or the reason why there is none."""

    kind: Literal["ladder"] = "ladder"
    request: LadderRequest


class GraphFigures(BaseModel):
    """The shape of the graph of a list's words of one length."""

    letters: int
    words: int
    pairs: int = Field(description="Pairs of neighbours.")
    components: int
    largest: int = Field(description="Words in the largest component.")
    isolated: int = Field(description="Words with no neighbour.")
    diameter: int = Field(description="The most steps that a shortest ladder was found to take.")
    diameter_bound: int = Field(description="Above `diameter` only if the search was cut short.")
    hardest: list[tuple[str, str]] = Field(description="Pairs that are `diameter` steps apart.")
    all_hardest: bool = Field(description="Whether `hardest` is known to hold every such pair.")


class PuzzleOrder(Input):
    """The set of ladder puzzles that is wanted."""

    letters: Letters | None = None
    steps: int = Field(ge=1, le=MAX_WORDS)
    count: int = Field(365, ge=1, le=MAX_WORDS)
    unique: bool = False
    seed: int | None = Field(None, ge=0, lt=2**63)


class Puzzle(BaseModel):
    """Two ends, and one shortest ladder between them."""

    start: str
    end: str
    words: list[str]
    count: int = Field(description="How many shortest ladders the whole list has.")


class PuzzleSet(BaseModel):
    """Puzzles of which no two share an end."""

    letters: int
    steps: int
    unique: bool
    seed: int
    puzzles: list[Puzzle]
    notice: str | None = Field(description="Set when there are fewer puzzles than were wanted.")
