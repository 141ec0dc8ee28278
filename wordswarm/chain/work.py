"""What a chain's slices are given, and what they hand back.

Scores travel twice: in whole units, which compare exactly, and in points, which people read.
A chain travels as its words joined by spaces.
"""

from pydantic import BaseModel

from wordswarm.base.spans import Span
from wordswarm.chain.models import Scores


class Bound(BaseModel):
    """A score that no legal chain passes."""

    units: int
    score: float


class Found(BaseModel):
    """A chain's score, and where it came from."""

    units: int
    score: float
    restart: int
    strategy: str

    def beats(self, other: "Found | None") -> bool:
        """Ties go to the lowest restart, and within one restart to the chain it found first."""
        return other is None or (self.units, -self.restart) > (other.units, -other.restart)


class Work(BaseModel):
    """What the job knew when it planned the slice."""

    best: Found | None = None
    bound: Bound | None = None
    chain: str | None = None  # the best one, for a timed job to start from


class RestartsWork(Work):
    span: Span


class SolverWork(Work):
    stage: int  # the first of the solver's models that is still to be solved
    seconds: float
    failures: int = 0  # so far; each new try takes another way


AnyWork = RestartsWork | SolverWork


class Outcome(BaseModel):
    found: Found | None = None  # only if it beats the best that the slice knew of
    chain: str | None = None
    scores: Scores | None = None
    bound: Bound | None = None
    done: Span | None = None  # restarts that ran to their end
    seconds: float = 0.0  # that the slice took; only in its last outcome
    stage: int | None = None  # that the solver has reached
    solved: bool = False  # the solver has solved its last model
    failure: str | None = None  # why it ended short of that
    lasting: bool = False  # another try would fail in the same way
