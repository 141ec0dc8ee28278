"""Checks a request of any kind."""

from collections.abc import Callable

from wordswarm.contract.models import Request
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList
from wordswarm.runtime.registry import PUZZLES, search_of

WordListOf = Callable[[Request], WordList]


def parse(fields: object, wordlist_of: WordListOf, *, strict: bool = False) -> Request:
    """A request of any kind, as it was given, or `InputError`."""
    if not isinstance(fields, dict):
        raise InputError("a request is a JSON object; give fields in braces")
    if fields.get("kind") not in list(PUZZLES):
        raise InputError(f"give one of {', '.join(PUZZLES)}", "kind")
    request: Request = search_of(fields["kind"]).parse(fields, wordlist_of, strict=strict)
    return request
