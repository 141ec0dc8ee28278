"""A chain's request and result."""

from typing import Literal

from pydantic import Field

from wordswarm.limits import MAX_RESTARTS, MAX_WORDS
from wordswarm.models import Input, Letters, Request, Result, Seconds, Word, Words

Rule = Literal["free", "ban-letter", "ban-every-letter", "new-position"]
Preset = Literal["classic", "cycle", "free", "new-position"]
Scoring = Literal["rarity", "count", "scrabble"]
Strategy = Literal[
    "auto", "random", "trail", "most-neighbours", "most-points", "bridge", "layered"
]


class Rules(Input):
    """The keys of a rule file."""

    levels: tuple[Rule, ...] = ("free", "ban-letter", "new-position")
    level_length: int = Field(10, ge=1)
    after: Literal["hold", "cycle", "free", "stop"] = "hold"
    ban: Literal["placed", "contained"] = "placed"
    ban_from: Literal["first", "previous"] = "first"


class ChainRequest(Request):
    """The best-scoring run of one-letter changes."""

    kind: Literal["chain"] = "chain"
    start: Word | None = None
    played: Words = Field(default_factory=list)
    letters: Letters | None = None
    rules: Preset | Rules = "classic"
    scoring: Scoring | dict[str, float] = "rarity"
    max_words: int | None = Field(None, ge=1, le=MAX_WORDS)
    strategy: Strategy = "auto"
    time: Seconds | None = None
    restarts: int | None = Field(None, ge=1, le=MAX_RESTARTS)
    seed: int | None = Field(None, ge=0, lt=2**63)

    @property
    def budget_seconds(self) -> float | None:
        return self.time


class ChainResult(Result):
    """The best chain found, and a score that no legal chain passes."""

    kind: Literal["chain"] = "chain"
    request: ChainRequest
    words: list[str]
    score: float
    upper_bound: float
    optimal: bool
    strategy: str = Field(description="The strategy that found the chain.")
    level_length: int
    levels: list[Rule] = Field(description="The rule of each level that the chain reaches.")
