"""A hangman position's request and result."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from wordswarm.base.fields import Json, Letters, Seconds, Word
from wordswarm.contract.models import Request, Result

Objective = Literal["guesses", "misses", "wins"]
HostKind = Literal["even", "counts", "clever"]
MAX_LIVES = 1000


def _with_lives(description: str) -> Any:
    return Field(None, exclude_if=lambda value: value is None, description=description)


class HangmanRequest(Request):
    """The fewest guesses or misses against a host who cheats, or the most wins with some lives."""

    kind: Literal["hangman"] = "hangman"
    letters: Letters | None = Field(
        None, description="The word's length, where neither the board nor the list settles it."
    )
    objective: Objective = Field(
        "guesses", description="Count every guess, only the misses, or the words won with `lives`."
    )
    lives: int | None = Field(
        None,
        ge=1,
        le=MAX_LIVES,
        description="The lives left now: that many misses lose. Implies the objective `wins`.",
    )
    host: HostKind | None = Field(
        None,
        description="With lives, how the word is picked. By its count, if the list has counts.",
    )
    board: Word | None = Field(
        None, description="The letters shown so far, such as _a__. A blank is one of _ ? . * -"
    )
    missed: str = Field("", max_length=1000, description="Letters guessed and not in the word.")
    time: Seconds = Field(60.0, description="Seconds, or a duration such as 10m.")

    @model_validator(mode="before")
    @classmethod
    def _lives_imply_wins(cls, fields: Any) -> Any:
        has_lives = isinstance(fields, dict) and fields.get("lives") is not None
        return {"objective": "wins"} | fields if has_lives else fields

    @property
    def game(self) -> str:
        return "clever" if self.host == "clever" else "lives" if self.lives else "minimax"


class Pick(BaseModel):
    word: str
    chance: float = Field(description="That the host picks it.")


class WordRow(Pick):
    """How the strategy fares on a word. Against the clever host there is no one strategy."""

    won: bool | None = _with_lives("Whether it is identified in time.")
    misses: int | None = _with_lives("Until it is identified or lost.")


class FirstLetter(BaseModel):
    letter: str
    chance: float


class HangmanResult(Result):
    """Proven bounds on the position's value, and the guess that opens the best strategy.

    With lives they are numbers of words against an even host, and chances against any other.
    """

    kind: Literal["hangman"] = "hangman"
    request: HangmanRequest
    value: int | float | None = Field(description="Null until the bounds meet.")
    lower_bound: int | float = Field(
        description="No strategy needs fewer. With lives, what the best strategy found wins."
    )
    upper_bound: int | float = Field(
        description="What the best strategy found needs at worst. With lives, none wins more."
    )
    optimal: bool = Field(description="Whether the bounds have met.")
    guess: str | None = Field(description="Opens that strategy. Null when no blank is left.")
    candidates: int = Field(description="How many words fit the position.")
    words: list[str] = Field(description="The first hundred candidates.")
    reason: str | None = Field(
        None, description="Why the lower bound holds, where one family or board is enough."
    )
    host: HostKind | None = _with_lives("Which host was played.")
    share: float | None = _with_lives("The chance that the strategy wins, from 0 to 1.")
    share_bound: float | None = _with_lives("No strategy has a better chance.")
    words_won: int | None = _with_lives("How many of the candidates the strategy wins.")
    commonest_wins: int | None = _with_lives("The same, for always guessing the likeliest letter.")
    commonest_share: float | None = _with_lives("That player's chance.")
    lost: list[str] | None = _with_lives("The hundred likeliest words that the strategy loses.")
    picks: list[Pick] | None = _with_lives("The clever host's hundred likeliest words.")
    first_letters: list[FirstLetter] | None = _with_lives("How the mix against it opens.")
    tree: Json | str | None = Field(
        None,
        exclude_if=lambda tree: tree is None,
        repr=False,
        description="The strategy, from `solve_hangman(..., tree=True)` alone.",
    )
    per_word: list[WordRow] | None = Field(
        None,
        exclude_if=lambda rows: rows is None,
        repr=False,
        description="From `solve_hangman(..., per_word=True)` alone.",
    )
    proof: Json | None = Field(
        None,
        exclude_if=lambda proof: proof is None,
        repr=False,
        description="The lower bound's proof, from `solve_hangman(..., proof=True)` alone.",
    )

    @model_validator(mode="after")
    def _even_unless_said(self) -> Self:
        """A result with lives that was stored or saved with no host is of the even one."""
        if self.request.lives and not self.host:
            self.host, self.words_won = "even", int(self.lower_bound)
            self.share_bound = self.upper_bound / max(1, self.candidates)
        if self.request.host != self.host:
            self.request = self.request.model_copy(update={"host": self.request.host or self.host})
        return self

    # A tree may nest 512 deep, and Pydantic writes 255 levels of JSON and reads 200.

    def model_dump(self, **options: Any) -> Json:
        fields = BaseModel.model_dump(self.model_copy(update={"tree": self.tree and ""}), **options)
        return fields | {"tree": json.loads(json.dumps(self.tree))} if "tree" in fields else fields

    def model_dump_json(
        self, *, indent: int | None = None, ensure_ascii: bool = False, **options: Any
    ) -> str:
        fields, marks = self.model_dump(mode="json", **options), (",", ": " if indent else ":")
        return json.dumps(fields, indent=indent, ensure_ascii=ensure_ascii, separators=marks)

    @classmethod
    def model_validate_json(cls, json_data: str | bytes | bytearray, **options: Any) -> Self:
        try:
            fields = json.loads(json_data)
        except (ValueError, RecursionError):  # for Pydantic to refuse in its own words
            return super().model_validate_json(json_data, **options)
        return cls.model_validate(fields, **options)
