"""Checks a request of any kind."""

from collections.abc import Callable

from wordswarm.contract import InputError, Json, Request, WordList
from wordswarm.runtime.registry import PUZZLES, search_of, searches

WordListOf = Callable[[Request], WordList]


def parse(fields: object, wordlist_of: WordListOf, *, strict: bool = False) -> Request:
    """A request of any kind, as it was given, or `InputError`."""
    if not isinstance(fields, dict):
        raise InputError("a request is a JSON object; give fields in braces")
    if fields.get("kind") not in list(PUZZLES):
        raise unknown_kind()
    request: Request = search_of(fields["kind"]).parse(fields, wordlist_of, strict=strict)
    return request


def unknown_kind() -> InputError:
    return InputError(f"give one of {', '.join(searches())}", "kind")


def own_schema(kind: str) -> Json:
    """The JSON Schema of the kind's request, without the fields that every request has."""
    schema: Json = search_of(kind).request_type.model_json_schema()
    own = {
        name: it for name, it in schema["properties"].items() if name not in Request.model_fields
    }
    return schema | {"properties": own}
