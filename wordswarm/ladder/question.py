"""Settles what a ladder's words and options mean on a given list."""

from typing import TypeVar

from wordswarm.errors import InputError, check_all
from wordswarm.lists.lexicon import normalise
from wordswarm.lists.wordlist import WordList
from wordswarm.models import ListOptions

Options = TypeVar("Options", bound=ListOptions)


def with_case(options: Options, wordlist: WordList) -> Options:
    """The options with a ladder's default for case: kept, unless the file was all capitals."""
    default = "fold" if wordlist.capitals else "keep"
    return options.model_copy(update={"case": options.case or default})


def ends(start: str, end: str, options: ListOptions) -> tuple[str, str]:
    """The two words as the list would hold them, or `InputError`."""
    start, end = check_all(
        lambda: normalise(start, options, "start"), lambda: normalise(end, options, "end")
    )
    if len(start) != len(end):
        raise InputError(
            f"{start!r} has {len(start)} letters and {end!r} has {len(end)}; "
            "choose words of equal length",
            "end",
        )
    return start, end
