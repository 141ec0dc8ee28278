"""A guess's request and result."""

from typing import Literal

from pydantic import BaseModel, Field

from wordswarm.contract import Letters, Request, Result, Seconds, Word
from wordswarm.hangman.models import MAX_LIVES, HostKind


class GuessRequest(Request):
    """The next letter in a game of hangman, whose word may be unlisted, or a phrase."""

    kind: Literal["guess"] = "guess"
    board: Word | None = Field(
        None, description="The letters shown so far, such as _a__, or _a_/__ for a phrase."
    )
    letters: Letters | None = Field(None, description="In place of a board of so many blanks.")
    missed: str = Field("", max_length=1000, description="Letters guessed and not in the word.")
    lives: int = Field(6, ge=1, le=MAX_LIVES, description="Left now: that many misses lose.")
    unlisted: float = Field(
        0.05, ge=0, le=1, description="The chance, before any guess, that a word is not listed."
    )
    host: HostKind | None = Field(
        None, description="How listed words are picked. Null: by counts, if the list has them."
    )
    time: Seconds = Field(0.15, description="For the search: seconds, or a duration such as 10m.")


class Part(BaseModel):
    """One word of a board."""

    board: str
    candidates: int = Field(description="How many listed words fit it.")
    words: list[str] = Field(description="The ten likeliest.")
    unlisted: float = Field(description="The chance, now, that it is not listed.")


class GuessResult(Result):
    """The letter to guess, and what is known of the word."""

    kind: Literal["guess"] = "guess"
    request: GuessRequest
    guess: str | None = Field(description="Null only when no blank is left.")
    optimal: bool = Field(
        description="Proven: no letter wins more often against `host`, if the word is listed."
    )
    host: HostKind
    share: float | None = Field(
        None, description="If the word is listed, the chance to win by the best play found."
    )
    share_bound: float | None = Field(None, description="No play does better. Null with `share`.")
    letters: dict[str, float] = Field(
        description="Each untried letter's chance of being there, the likeliest first."
    )
    unlisted: float = Field(description="The chance, now, that an unfinished word is not listed.")
    candidates: int = Field(description="How many listed words, or phrases of them, fit.")
    words: list[str] = Field(description="The hundred likeliest.")
    parts: list[Part] = Field(description="Each word of the board by itself.")
