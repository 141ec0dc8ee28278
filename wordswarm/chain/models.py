"""A chain's request and result."""

from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from wordswarm.base.faults import shown
from wordswarm.base.fields import Input, Letters, Seconds, Word, Words
from wordswarm.base.limits import MAX_WORDS
from wordswarm.contract import REPLY, Extension, Request, Result
from wordswarm.errors import Fault, InputError
from wordswarm.lists.options import PoliteOptions

MAX_RESTARTS = 10**12
MAX_LEVELS = 10_000  # in a rule file
MAX_LETTER_VALUE = 1e12
MAX_VALUED_LETTERS = 200_000  # more than Unicode has

Rule = Literal["free", "ban-letter", "ban-every-letter", "new-position"]
Preset = Literal["classic", "cycle", "free", "new-position"]
Scoring = Literal["rarity", "count", "scrabble"]
Strategy = Literal["auto", "random", "trail", "most-neighbours", "most-points", "bridge", "layered"]


def _number(value: object) -> object:
    if isinstance(value, bool | str):
        raise ValueError(f"{shown(value)} is not a number")
    return value


_NUMBER = BeforeValidator(_number)
LetterValues = Annotated[
    dict[
        Annotated[str, Field(min_length=1, max_length=4)],  # a letter, its accents perhaps apart
        Annotated[float, Field(ge=0, le=MAX_LETTER_VALUE, allow_inf_nan=False), _NUMBER],
    ],
    Field(min_length=1, max_length=MAX_VALUED_LETTERS, fail_fast=True),
]
_LETTER_VALUES: TypeAdapter[dict[str, float]] = TypeAdapter(LetterValues)


class Rules(Input):
    """The keys of a rule file."""

    levels: tuple[Rule, ...] = Field(
        ("free", "ban-letter", "new-position"),
        min_length=1,
        max_length=MAX_LEVELS,
        fail_fast=True,
        description=f"Give a list of 1 to {MAX_LEVELS:,} of 'free', 'ban-letter', "
        "'ban-every-letter' and 'new-position'.",
    )
    level_length: Annotated[int, Field(ge=1, le=MAX_WORDS), _NUMBER] = Field(
        10, description=f"Give a whole number of words, from 1 to {MAX_WORDS:,}."
    )
    after: Literal["hold", "cycle", "free", "stop"] = Field(
        "hold", description="What follows the last level: 'hold', 'cycle', 'free' or 'stop'."
    )
    ban: Literal["placed", "contained"] = Field(
        "placed", description="What a banned letter may not be: 'placed' or 'contained'."
    )
    ban_from: Literal["first", "previous"] = Field(
        "first", description="The word that a level's bans begin with: 'first' or 'previous'."
    )

    def of_level(self, level: int) -> Rule:
        """The rule of a level, counted from 0, that is within `most_words`."""
        if level < len(self.levels) or self.after == "cycle":
            return self.levels[level % len(self.levels)]
        return self.levels[-1] if self.after == "hold" else "free"

    @property
    def most_words(self) -> int:
        """How long the rules let a chain be."""
        return len(self.levels) * self.level_length if self.after == "stop" else MAX_WORDS


PRESETS: dict[Preset, Rules] = {
    "classic": Rules(),
    "cycle": Rules(after="cycle"),
    "free": Rules(levels=("free",)),
    "new-position": Rules(levels=("new-position",)),
}


def checked_rules(keys: Mapping[str, Any]) -> Rules:
    """The rules, or an `InputError` that gives each wrong key and what it allows."""
    try:
        return Rules.model_validate(dict(islice(keys.items(), len(Rules.model_fields) + 1)))
    except ValidationError as error:
        first = {fault["loc"][0]: fault["input"] for fault in reversed(error.errors())}
        faults = (Fault("rules", _wrong_key(*wrong)) for wrong in reversed(first.items()))
        raise InputError.of(faults) from error


def _wrong_key(key: object, value: object) -> str:
    if not isinstance(key, str) or key not in Rules.model_fields:
        return f"unknown key {shown(key)}; the keys are {', '.join(Rules.model_fields)}"
    return f"{key} cannot be {shown(value)}. {Rules.model_fields[key].description}"


def checked_letter_values(values: Mapping[str, Any]) -> dict[str, float]:
    """The value of each letter, or an `InputError` that gives the first wrong one."""
    try:
        return _LETTER_VALUES.validate_python(values)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        wrong = f"{shown(place[0])} = {shown(values.get(str(place[0])))}" if place else "this"
        usable = f"single letters, each with a number from 0 to {MAX_LETTER_VALUE:,.0f}"
        message = f"{wrong} is not usable; give {usable}, such as q = 10"
        raise InputError(message, "scoring") from error


class ChainRequest(PoliteOptions, Request):
    """The best-scoring run of one-letter changes."""

    kind: Literal["chain"] = "chain"
    start: Word | None = Field(None, description="The first word. Null: the search chooses.")
    played: Words = Field(
        default_factory=list, description="A game so far, from its first word, to go on from."
    )
    letters: Letters | None = Field(
        None, description="The words' length, where neither a word nor the list settles it."
    )
    rules: Preset | Rules = Field("classic", description="A preset, or the keys of a rule file.")
    scoring: Scoring | LetterValues = Field(
        "rarity", description="A name, or each letter's value; a letter left out is worth 0."
    )
    max_words: Annotated[int, Field(ge=1, le=MAX_WORDS), _NUMBER] | None = Field(
        None, description="The longest chain wanted, played words included."
    )
    strategy: Strategy = Field("auto", description="How to search.")
    time: Seconds | None = Field(None, description="The budget; 10 s when there is none other.")
    restarts: Annotated[int, Field(ge=1, le=MAX_RESTARTS), _NUMBER] | None = Field(
        None, description="A budget of restarts. Without `time`, the seed settles the chain."
    )
    seed: Annotated[int, Field(ge=0, lt=2**63), _NUMBER] | None = Field(
        None, description="Null: a random one."
    )

    # Left to itself, a union reports the faults of each of its members.
    @field_validator("rules", mode="before")
    @classmethod
    def _preset_or_rules(cls, value: object, info: ValidationInfo) -> object:
        if isinstance(value, Mapping):
            return value if info.context == REPLY else checked_rules(value)
        if isinstance(value, Rules) or value in get_args(Preset):
            return value
        raise ValueError(f"{shown(value)} is not a rule file or one of {', '.join(PRESETS)}")

    @field_validator("scoring", mode="before")
    @classmethod
    def _name_or_letter_values(cls, value: object) -> object:
        if isinstance(value, Mapping):
            return checked_letter_values(value)
        if value in get_args(Scoring):
            return value
        names = ", ".join(get_args(Scoring))
        raise ValueError(f"{shown(value)} is not a file of letter values or one of {names}")

    @property
    def rule_set(self) -> Rules:
        """The rules, with a preset spelt out."""
        return PRESETS[self.rules] if isinstance(self.rules, str) else self.rules

    @property
    def given(self) -> list[str]:
        """The words that every answer begins with."""
        return self.played or ([self.start] if self.start else [])


class ChainExtension(Extension):
    restarts: int | None = Field(None, ge=1, le=MAX_RESTARTS, description="A chain's, to add.")


class Scores(BaseModel):
    """How a chain's score is made up. A chain that 0.1.0 found has none of this."""

    played_score: float | None = Field(None, description="Of the played words; null without any.")
    level_scores: list[float] | None = Field(None, description="The points of each level.")
    notice: str | None = Field(None, description="Names the played words that the list lacks.")


class ChainResult(Scores, Result):
    """The best chain found, and a score that no legal chain passes."""

    kind: Literal["chain"] = "chain"
    request: ChainRequest
    words: list[str] = Field(description="The chain, from its first word.")
    score: float
    upper_bound: float = Field(description="No legal chain scores more.")
    optimal: bool = Field(description="Whether the score is proven to be the best.")
    bound_note: str | None = Field(
        None, description="Why the bound has stopped improving; null while it still may."
    )
    strategy: str = Field(description="The strategy that found the chain.")
    level_length: int = Field(description="Words in a level.")
    levels: list[Rule] = Field(description="The rule of each level that the chain reaches.")
