"""What every puzzle's request and result have in common."""

import hashlib
import json
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, Field, model_validator

from wordswarm.base.fields import Input, Label, Seconds, Url
from wordswarm.base.limits import MAX_WORDS
from wordswarm.lists.options import ListOptions

# proof, cancel, estimate if there was nothing to prove, or the field of the budget that ran out
StoppedBy = str
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Priority = Literal["low", "normal", "high"]
ACTIVE, ENDED = ("queued", "running"), ("succeeded", "failed", "cancelled")
REPLY = "reply"  # the context in which a client reads a model, and ignores unknown fields


def digest_of(*parts: object) -> str:
    """The same for the same JSON values, whatever the order of their fields."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Request(ListOptions):
    """One puzzle to solve. The fields from `wordlist` on are for the service."""

    # No part of what it asks. A `seed` is matched apart, and only if it was given.
    not_asked: ClassVar[set[str]] = {"wordlist", "label", "priority", "fresh", "time", "seed"}

    kind: str
    wordlist: str | None = Field(
        None, pattern=r"^[0-9a-f]{1,64}$", description="The id of an uploaded list."
    )
    words: Annotated[list[str], Field(max_length=MAX_WORDS, fail_fast=True)] | None = Field(
        None, exclude=True, repr=False, description="The list itself, in place of `wordlist`."
    )
    label: Label | None = Field(None, description="A name for the job.")
    priority: Priority = Field("normal", description="Who takes the next free worker.")
    fresh: bool = Field(False, description="Search even if a stored job has proven the answer.")
    webhook: Url | None = Field(
        None, exclude=True, repr=False, description="Gets a POST at the end. It is never shown."
    )

    @property
    def budget_seconds(self) -> float | None:
        """The field `time`; None if it has none, and so only the search itself can end it."""
        return getattr(self, "time", None)

    def question_key(self, wordlist_digest: str) -> str:
        """The same for all prepared requests that ask the same of the same words."""
        return digest_of(wordlist_digest, self.model_dump(mode="json", exclude=self.not_asked))

    def seeded_key(self, wordlist_digest: str) -> str:
        """The same, for whatever may also depend on a `seed`."""
        return digest_of(self.question_key(wordlist_digest), getattr(self, "seed", None))


class Extension(Input):
    """More budget for a job. A puzzle with budgets of its own adds them in a subclass."""

    time: Seconds | None = None

    @model_validator(mode="after")
    def _adds_something(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise ValueError(f"give the {' or the '.join(type(self).model_fields)} to add")
        return self


class Result(BaseModel):
    """The best answer so far. Each puzzle adds its answer's fields."""

    kind: str
    request: Request
    wordlist: str = Field(description="A digest of the words as read.")
    version: str
    seconds: float
    job: str | None = Field(description="Null when solved in the calling process.")
    stopped_by: StoppedBy | None = Field(description="Null while the search runs.")
    reused_from: str | None = Field(None, description="The job whose proven answer this is.")
