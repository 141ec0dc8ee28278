"""Puts what Pydantic finds wrong with some input into our own sentences."""

from collections.abc import Iterable, Mapping
from typing import Any

from wordswarm.errors import Fault, InputError

MAX_FAULTS = 20  # in one error

# By the start of Pydantic's name for the fault. The first that fits is taken.
_SENTENCES = {
    "value_error": "{error}",
    "missing": "give a value",
    "extra_forbidden": "unknown field",
    "json_invalid": "this is not JSON ({error})",
    "greater_than_equal": "{value} is too small; give {ge:,.0f} or more",
    "greater_than": "{value} is too small; give more than {gt:,.0f}",
    "less_than_equal": "{value} is too large; give {le:,.0f} or less",
    "less_than": "{value} is too large; give less than {lt:,}",
    "literal_error": "{value} is not one of {expected}",
    "int_": "{value} is not a whole number",
    "float_": "{value} is not a number",
    "finite_number": "{value} is not a number",
    "bool_": "{value} is neither true nor false",
    "string_too_short": "it is empty",
    "string_too_long": "{value} is over the limit of {max_length:,} characters",
    "string_pattern": "{value} holds a character that is not allowed here",
    "string_": "{value} is not text",
    "too_short": "it is empty",
    "too_long": "it is over the limit of {max_length:,} entries",
    "list_": "{value} is not a list",
    "tuple_": "{value} is not a list",
    "dict_": "{value} is not an object with fields",
    "model_": "{value} is not an object with fields",
    "": "{value} cannot be used",
}


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, Mapping | list | tuple) and len(value) > 9:
        return f"a collection of {len(value):,}"
    text = repr(value[:99] if isinstance(value, str) else value)
    return text if len(text) <= 60 else text[:59] + "…"


def input_error(errors: Iterable[Mapping[str, Any]]) -> InputError:
    """Pydantic's errors as one of ours, with the first of each field."""
    faults: dict[str | None, list[Fault]] = {}
    for error in errors:
        field, *within = error["loc"] or [None]
        field = None if field is None else str(field)[:60]
        form = next(text for name, text in _SENTENCES.items() if error["type"].startswith(name))
        context = error.get("ctx", {}) | {"value": shown(error.get("input"))}
        if isinstance(context.get("error"), InputError):
            sentences = [fault.detail for fault in context["error"].faults]
        else:
            sentences = [form.format_map(context)]
        place = [f"entry {part + 1:,}" if isinstance(part, int) else part for part in within]
        faults.setdefault(field, [Fault(field, ": ".join([*place, each])) for each in sentences])
        if len(faults) == MAX_FAULTS:
            break
    return InputError.of(fault for found in faults.values() for fault in found)
