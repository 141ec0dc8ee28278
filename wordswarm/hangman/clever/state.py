"""What a job against the clever host stores, what its slices are given, and what they hand back.

An array travels as text from `arrays.packed`, which only a slice or an artefact need read.
"""

from typing import Literal

from pydantic import BaseModel

from wordswarm.contract import Json

WHOLE = 10**9  # published chances are whole numbers of parts in this, so their bounds are exact
CLOSE_ENOUGH = 1e-6


class Picks(BaseModel):
    """The host's side, as it would be published."""

    parts: str  # int32[word]
    likeliest: list[Json]  # as the result shows them
    words: int  # how many it has
    expected: float  # what the best strategy of the pool wins against it


class CleverState(BaseModel):
    """The facts are these.

    `pool` lists the strategies in hand by name, and each has `strategy:NAME` and `won:NAME`.
    `mix` and `picks` are what the bounds hold for. `aim` has what to reply to, `trial` the newest
    picks, and `proving` those whose proof has begun.
    """

    version: int = 1
    round: int = 0  # how many times the programme has been solved
    lower: float = 0.0
    upper: float = 1.0
    candidates: int = 0
    words: list[str] = []
    picks: list[Json] = []
    first_letters: list[Json] = []
    room: int = 0  # for more strategies in the pool
    width: int = 1  # of a reply
    pull: float = 0.25  # how far each round moves the centre toward the programme's picks
    support: int = 128  # the most words that picks may have, if their proof is to end
    proven_round: int = 0  # whose trial was last taken up
    is_proving: bool = False
    trial_steps: int = 0  # that the proof under way has taken
    owed_steps: int = 0  # of replies, before the programme is worth solving again
    proof_steps: int = 0
    steps: int = 0
    slices: int = 0  # of replies
    replies: int = 0
    nodes: int = 0


class Aim(BaseModel):
    """Both are float32[word]. The centre is a running mean of the programme's picks."""

    centre: str
    duals: str


class ReplyWork(BaseModel):
    kind: Literal["reply"] = "reply"
    aim: Aim
    number: int  # which gives it a blend of its own
    gap: float
    width: int
    count: int
    steps: int  # for each reply


class ProgrammeWork(BaseModel):
    kind: Literal["programme"] = "programme"
    round: int
    aim: Aim | None  # None in the first round, which finds its own strategies
    won: dict[str, str]  # by each strategy, as bits
    lower: float
    gap: float
    pull: float
    support: int


class ProofWork(BaseModel):
    kind: Literal["picks"] = "picks"
    round: int
    picks: Picks
    upper: float
    steps: int


Work = ReplyWork | ProgrammeWork | ProofWork


class Solution(BaseModel):
    """Of the programme."""

    round: int
    candidates: int
    words: list[str]
    lower: float
    mix: dict[str, int]  # parts of WHOLE by strategy, which win `lower` at least
    unused: list[str]
    room: int
    aim: Aim
    trial: Picks


class Limit(BaseModel):
    """No strategy wins more than `upper` against the work's picks."""

    work: ProofWork
    upper: float = 1.0
    is_exact: bool = False


class Outcome(BaseModel):
    strategies: dict[str, tuple[str, str]] = {}  # by name, the stored form and the words won
    width: int = 0
    solution: Solution | None = None
    limit: Limit | None = None
    nodes: int = 0
    steps: int = 0
