"""A hangman position's request and result."""

from typing import Any, Literal

from pydantic import Field, model_validator

from wordswarm.base.fields import Json, Letters, Seconds, Word
from wordswarm.contract.models import Request, Result

Objective = Literal["guesses", "misses", "wins"]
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
        return "lives" if self.lives else "minimax"

    @property
    def budget_seconds(self) -> float:
        return self.time


class HangmanResult(Result):
    """Proven bounds on the position's value, and the guess that opens the best strategy."""

    kind: Literal["hangman"] = "hangman"
    request: HangmanRequest
    value: int | None = Field(description="Null until the bounds meet.")
    lower_bound: int = Field(
        description="No strategy needs fewer. With lives, what the best strategy found wins."
    )
    upper_bound: int = Field(
        description="What the best strategy found needs at worst. With lives, none wins more."
    )
    optimal: bool = Field(description="Whether the bounds have met.")
    guess: str | None = Field(description="Opens that strategy. Null when one candidate is left.")
    candidates: int = Field(description="How many words fit the position.")
    words: list[str] = Field(description="The first hundred candidates.")
    reason: str | None = Field(
        None, description="Why the lower bound holds, where one family or board is enough."
    )
    share: float | None = _with_lives("The part of the candidates that the strategy wins, 0 to 1.")
    commonest_wins: int | None = _with_lives("What always guessing the commonest letter wins.")
    commonest_share: float | None = _with_lives("That, as a part of the candidates.")
    lost: list[str] | None = _with_lives("The first hundred words that the strategy loses.")
    tree: Json | str | None = Field(
        None,
        exclude_if=lambda tree: tree is None,
        repr=False,
        description="The strategy, from `solve_hangman(..., tree=True)` alone.",
    )
    proof: Json | None = Field(
        None,
        exclude_if=lambda proof: proof is None,
        repr=False,
        description="The lower bound's proof, from `solve_hangman(..., proof=True)` alone.",
    )
