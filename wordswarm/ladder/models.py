"""A ladder's request and result."""

from typing import Literal

from pydantic import Field

from wordswarm.models import Request, Result, Word

MAX_LADDERS = 1000  # that `all` lists


class LadderRequest(Request):
    """The shortest way from `start` to `end`, a letter at a time."""

    kind: Literal["ladder"] = "ladder"
    start: Word
    end: Word
    all: bool = Field(False, description=f"List every shortest ladder, up to {MAX_LADDERS:,}.")
    prefer: Literal["common"] | None = Field(None, description="Which shortest ladder to give.")


class LadderResult(Result):
    """A shortest ladder, or the reason why there is none."""

    kind: Literal["ladder"] = "ladder"
    request: LadderRequest
    words: list[str]
    length: int = Field(description="Words in the ladder; 0 when there is none.")
    steps: int | None
    count: int = Field(description="How many shortest ladders there are.")
    reason: str | None = Field(None, description="Why there is no ladder.")
    notice: str | None = Field(None, description="Set when the ladder's start is not in the list.")
    ladders: list[list[str]] | None = Field(None, description="With `all`: in word order.")
