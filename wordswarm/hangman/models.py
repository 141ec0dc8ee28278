"""A hangman position's request and result."""

from typing import Literal

from pydantic import Field

from wordswarm.models import Json, Letters, Request, Result, Seconds, Word

Objective = Literal["guesses", "misses"]


class HangmanRequest(Request):
    """The fewest guesses or misses that identify a word against a host who cheats."""

    kind: Literal["hangman"] = "hangman"
    letters: Letters | None = Field(
        None, description="The word's length, where neither the board nor the list settles it."
    )
    objective: Objective = Field("guesses", description="Count every guess, or only the misses.")
    board: Word | None = Field(
        None, description="The letters shown so far, such as _a__. A blank is one of _ ? . * -"
    )
    missed: str = Field("", max_length=1000, description="Letters guessed and not in the word.")
    time: Seconds = Field(60.0, description="Seconds, or a duration such as 10m.")

    @property
    def budget_seconds(self) -> float:
        return self.time


class HangmanResult(Result):
    """Proven bounds on the position's value, and the guess that opens the best strategy."""

    kind: Literal["hangman"] = "hangman"
    request: HangmanRequest
    value: int | None = Field(description="Null until the bounds meet.")
    lower_bound: int = Field(description="No strategy needs fewer against the best host.")
    upper_bound: int = Field(description="What the best strategy found needs at worst.")
    optimal: bool = Field(description="Whether the bounds have met.")
    guess: str | None = Field(description="Opens that strategy. Null when one candidate is left.")
    candidates: int = Field(description="How many words fit the position.")
    words: list[str] = Field(description="The first hundred candidates.")
    reason: str | None = Field(
        None, description="Why the lower bound holds, where one family or board is enough."
    )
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
