"""The fields that come from a user, and the model that checks them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from operator import mul
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from wordswarm.base.faults import MAX_FAULTS, input_error, shown
from wordswarm.base.limits import MAX_LETTERS, MAX_SECONDS, MAX_WORDS
from wordswarm.errors import InputError

Json = dict[str, Any]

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


def split_commas(value: object) -> object:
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
    BeforeValidator(split_commas, json_schema_input_type=list[str] | str),
]
Label = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]
Url = Annotated[str, Field(max_length=2000)]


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
