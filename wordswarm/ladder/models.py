"""A ladder's request and result, and what puzzle makers ask of a graph."""

import re
from collections.abc import Iterable
from operator import not_
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic.json_schema import SkipJsonSchema

from wordswarm.base.faults import shown
from wordswarm.base.fields import Input, Letters, Word, Words
from wordswarm.base.limits import MAX_WORDS
from wordswarm.contract import Request, Result
from wordswarm.ladder.moves import MOVES, USUAL, Move
from wordswarm.lists.options import PoliteOptions

MAX_LADDERS = 1000  # that `all` lists
MAX_HARDEST_PAIRS = 20
MAX_PLAYED = 10_000
MAX_GRADES = 1000

_SPAN = r" *(\d{1,9}) *(?:\.\.|-) *(\d{1,9}) *"
_Grades = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_WORDS)]], Field(min_length=1, max_length=MAX_GRADES)
]


def _named_moves(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


def _in_order(names: list[Move]) -> list[Move]:
    if not names:
        raise ValueError(f"give one or more of {', '.join(MOVES)}")
    return [move for move in MOVES if move in names]


def _grades(value: object) -> object:
    if isinstance(value, str) and (span := re.fullmatch(_SPAN, value)):
        value = range(int(span[1]), int(span[2]) + 1)
        if not value:
            raise ValueError(f"{shown(span[0])} runs backwards; give the fewer steps first")
    several = isinstance(value, Iterable) and not isinstance(value, str)
    try:
        return TypeAdapter(_Grades).validate_python(value if several else [value])
    except ValidationError as error:
        raise ValueError(
            f"give a number of steps from 1 to {MAX_WORDS:,}, or a range such as 3..7 "
            f"of at most {MAX_GRADES:,} grades"
        ) from error


MoveNames = Annotated[
    list[Move],
    Field(fail_fast=True),
    BeforeValidator(_named_moves, json_schema_input_type=list[Move] | str),
    AfterValidator(_in_order),
]


class LadderRequest(PoliteOptions, Request):
    """The shortest way from `start` to `end`, a move at a time."""

    kind: Literal["ladder"] = "ladder"
    start: Word
    end: Word
    all: bool = Field(False, description=f"List every shortest ladder, up to {MAX_LADDERS:,}.")
    prefer: Literal["common"] | None = Field(None, description="Which shortest ladder to give.")
    moves: MoveNames = Field(USUAL, description="What one step may do.")
    played: Annotated[Words, Field(max_length=MAX_PLAYED)] = Field(
        [], description="A player's words so far, with which the answer begins."
    )
    look_up: Literal["both", "end"] | None = Field(
        None,
        description="Refuse the job unless these ends are usable words. Unless `case` is given, "
        "even inline `words` then settle the case of a word that they have only in another.",
    )
    # Words as typed and as the list spells them, for the answer's notice. It is never echoed.
    respelt: SkipJsonSchema[dict[Word, Word]] = Field({}, exclude_if=not_)


class LadderAnswer(BaseModel):
    """A ladder's own fields of its result."""

    words: list[str]
    length: int = Field(description="Words in the ladder; 0 when there is none.")
    steps: int | None
    count: int = Field(description="How many shortest ladders there are.")
    reason: str | None = Field(None, description="Why there is no ladder.")
    notice: str | None = Field(
        None, description="Names words read in the list's case, and a start that is not in it."
    )
    ladders: list[list[str]] | None = Field(None, description="With `all`: in word order.")
    par: int | None = Field(None, description="With `played`: the fewest steps from the start.")
    over_par: int | None = Field(None, description="With `played`: `steps` less `par`.")
    next: list[str] | None = Field(None, description="With `played`: every best next move.")


class LadderResult(LadderAnswer, Result):
    """A shortest ladder, or the reason why there is none."""

    kind: Literal["ladder"] = "ladder"
    request: LadderRequest


class GraphOptions(PoliteOptions):
    """Which words a graph has, and what joins them."""

    moves: MoveNames = USUAL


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
    steps: Annotated[list[int], BeforeValidator(_grades)]  # taken in turn
    count: int = Field(365, ge=1, le=MAX_WORDS)
    unique: bool = False
    seed: int | None = Field(None, ge=0, lt=2**63)
    moves: MoveNames = USUAL
    polite: bool = False


class Puzzle(BaseModel):
    """Two ends, and one shortest ladder between them."""

    start: str
    end: str
    words: list[str]
    count: int = Field(description="How many shortest ladders the whole list has.")
    steps: int = Field(default_factory=lambda fields: len(fields.get("words", ())) - 1)


class PuzzleSet(BaseModel):
    """Puzzles of which no two share an end."""

    letters: int | None = Field(description="Of the ends; null if they may have any length.")
    steps: int | list[int] = Field(description="Of every puzzle, or the grades taken in turn.")
    unique: bool
    seed: int
    puzzles: list[Puzzle]
    notice: str | None = Field(description="Set when there are fewer puzzles than were wanted.")
    # A set that 0.1.0 saved has none of these.
    moves: MoveNames = USUAL
    polite: bool = False
    rude: int | None = Field(None, description="How many puzzles show a rude word.")
    case: Literal["keep", "fold"] | None = None
    fold_accents: bool = False
    wordlist: str | None = Field(None, description="A digest of the words as read.")
