"""What every puzzle's request and result have in common."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from wordswarm.errors import InputError
from wordswarm.limits import MAX_LETTERS, MAX_RESTARTS, MAX_SECONDS, MAX_WORDS

Json = dict[str, Any]
StoppedBy = Literal["proof", "time", "restarts", "cancel"]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ACTIVE = ("queued", "running")

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def parse_duration(text: str) -> float:
    """The seconds in `90`, `10m` or `48h`, or `InputError`."""
    clean = text.strip().lower()
    unit = _UNIT_SECONDS.get(clean[-1:])
    try:
        return float(clean[:-1]) * unit if unit else float(clean)
    except ValueError:
        raise InputError(f"{text!r} is not seconds, or a duration such as 10m or 48h") from None


def _in_seconds(value: object) -> object:
    return parse_duration(value) if isinstance(value, str) else value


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


def input_error(errors: Iterable[Mapping[str, Any]]) -> InputError:
    """Pydantic's errors as one of ours, which names each field and what is wrong with it."""
    faults = [(error["loc"], error["msg"], error["type"]) for error in errors][:5]
    lines = [
        (".".join(map(str, place)) + ": " if place else "")
        + ("unknown field" if kind == "extra_forbidden" else text.removeprefix("Value error, "))
        for place, text, kind in faults
    ]
    first = faults[0][0]
    return InputError("; ".join(lines), str(first[0]) if first else None)


class Input(BaseModel):
    """Fields that come from a user: unknown ones are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> Self:
        """The model, or an `InputError` that names the field."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise input_error(error.errors()) from error


class ListOptions(Input):
    """How a word list becomes the words that a puzzle may use."""

    case: Literal["keep", "fold"] | None = Field(None, description="Null: the puzzle's default.")
    exclude: Words = Field(default_factory=list, description="Words that may not be used.")
    fold_accents: bool = Field(False, description="Read é as e.")
    common: int | None = Field(
        None, ge=1, le=MAX_WORDS, description="Use only this many of the commonest words."
    )


class Request(ListOptions):
    """One puzzle to solve. `wordlist`, `words` and `label` matter to the service alone."""

    kind: str
    wordlist: str | None = Field(
        None, pattern=r"^[0-9a-f]{1,64}$", description="The id of an uploaded list."
    )
    words: Annotated[list[str], Field(max_length=MAX_WORDS, fail_fast=True)] | None = Field(
        None, exclude=True, repr=False, description="The list itself, in place of `wordlist`."
    )
    label: Label | None = Field(None, description="A name for the job.")

    @property
    def budget_seconds(self) -> float | None:
        """How long the search may run; None if only the search itself can end it."""
        return None


class Extension(Input):
    """More budget for a job."""

    time: Seconds | None = None
    restarts: int | None = Field(None, ge=1, le=MAX_RESTARTS)

    @model_validator(mode="after")
    def _adds_something(self) -> Self:
        if self.time is None and self.restarts is None:
            raise ValueError("give the time or the restarts to add")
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
