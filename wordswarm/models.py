"""What every puzzle's request and result have in common."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from operator import mul
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from wordswarm.errors import InputError
from wordswarm.faults import MAX_FAULTS, input_error, shown
from wordswarm.limits import MAX_LETTERS, MAX_SECONDS, MAX_WORDS

Json = dict[str, Any]
StoppedBy = str  # proof, cancel, or the request field of the budget that ran out, such as time
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Priority = Literal["low", "normal", "high"]
ACTIVE = ("queued", "running")
REPLY = "reply"  # the context in which a client reads a model, and ignores unknown fields

_UNITS = {86400: "d|days?", 3600: "h|hrs?|hours?", 60: "m|mins?|minutes?", 1: "s|secs?|seconds?"}
_AMOUNT = r"\d{1,12}(?:\.\d{0,12}|,\d\d?)?|\.\d{1,12}"  # 1,500 could be either of two numbers
_DURATION = "".join(rf"(?:({_AMOUNT}) ?(?:{unit})\.?,? ?(?:and )?)?" for unit in _UNITS.values())
_CLOCK = r"()(\d{1,4}):([0-5]\d):([0-5]\d)"  # as a spreadsheet shows a duration


def parse_duration(text: str) -> float:
    """The seconds in `90`, `10 min`, `30 seconds`, `1h30m` or `1:30:00`, or `InputError`."""
    clean = " ".join(text.lower().split())
    with suppress(ValueError):
        return float(clean)
    for form in (_DURATION, _CLOCK, rf"()()()({_AMOUNT})"):
        if clean and (found := re.fullmatch(form, clean)):
            amounts = (float(amount.replace(",", ".") or 0) for amount in found.groups(""))
            return sum(map(mul, amounts, _UNITS), 0.0)
    with suppress(ValueError, KeyError):  # any of Python's numbers, such as 1e3s or -5m
        return float(clean[:-1]) * dict(zip("dhms", _UNITS, strict=True))[clean[-1]]
    raise InputError(f"{shown(text)} is not seconds, or a duration such as 10 min or 1h30m")


def _in_seconds(value: object) -> object:
    seconds = parse_duration(value) if isinstance(value, str) else value
    if isinstance(seconds, int | float) and seconds > MAX_SECONDS:
        raise ValueError(f"{shown(value)} is over the limit of {MAX_SECONDS // 86400} days")
    return seconds


def _split_commas(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Seconds = Annotated[
    float,
    Field(gt=0, le=MAX_SECONDS, allow_inf_nan=False),
    BeforeValidator(_in_seconds, json_schema_input_type=float | str),
]
Letters = Annotated[int, Field(ge=1, le=MAX_LETTERS)]
# Room for a word of MAX_LETTERS whose accents are typed as separate marks.
Word = Annotated[str, Field(min_length=1, max_length=4 * MAX_LETTERS)]
Words = Annotated[
    list[Word],
    Field(max_length=MAX_WORDS, fail_fast=True),
    BeforeValidator(_split_commas, json_schema_input_type=list[str] | str),
]
Label = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class Input(BaseModel):
    """Fields that come from a user: unknown ones are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, fields: Mapping[str, Any], *, strict: bool = False) -> Self:
        """The model, or `InputError`. If `strict`, each value must be of its own JSON type."""
        if len(fields) > len(cls.model_fields) + MAX_FAULTS:  # each would cost Pydantic an error
            names = islice(fields, len(cls.model_fields) + MAX_FAULTS)
            fields = {name: fields[name] for name in (*cls.model_fields, *names) if name in fields}
        try:
            if strict:
                return cls.model_validate_json(to_json(fields), strict=True)
            return cls.model_validate(fields)
        except ValidationError as error:
            raise input_error(error.errors(include_url=False)) from error


def later_field(default: Any, **options: Any) -> Any:
    """A request field that 0.1.0 lacked. Its client refuses one, so a default is never echoed."""
    return Field(default, exclude_if=lambda value: value == default, **options)


class ListOptions(Input):
    """How a word list becomes the words that a puzzle may use."""

    case: Literal["keep", "fold"] | None = Field(None, description="Null: the puzzle's default.")
    exclude: Words = Field(default_factory=list, description="Words that may not be used.")
    fold_accents: bool = Field(False, description="Read é as e.")
    common: int | None = Field(
        None, ge=1, le=MAX_WORDS, description="Use only this many of the commonest words."
    )
    # Set on the jobs of 0.1.0 whose words would fold otherwise today. It is never echoed.
    early_folding: SkipJsonSchema[bool] = later_field(False)


class Request(ListOptions):
    """One puzzle to solve. `wordlist`, `words`, `label` and `priority` are for the service."""

    kind: str
    wordlist: str | None = Field(
        None, pattern=r"^[0-9a-f]{1,64}$", description="The id of an uploaded list."
    )
    words: Annotated[list[str], Field(max_length=MAX_WORDS, fail_fast=True)] | None = Field(
        None, exclude=True, repr=False, description="The list itself, in place of `wordlist`."
    )
    label: Label | None = Field(None, description="A name for the job.")
    priority: Priority = later_field("normal", description="Who takes the next free worker.")

    @property
    def budget_seconds(self) -> float | None:
        """How long the search may run; None if only the search itself can end it."""
        return None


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
