"""Reads a word list from the bytes of a file."""

from dataclasses import dataclass

from pydantic import BaseModel

from wordswarm.lists.wordlist import WordList


class Skipped(BaseModel):
    """A line, or an entry on it, that gave no word."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Reading:
    """A list, with what its reader would want a person to know."""

    wordlist: WordList
    notices: tuple[str, ...] = ()  # whole sentences: the encoding, how many lines were skipped
    skipped: tuple[Skipped, ...] = ()  # the first thousand
    skipped_count: int = 0


def read_wordlist(data: bytes, encoding: str | None = None) -> Reading:
    """The list in a file's bytes, or `InputError`."""
    return Reading(WordList.of(data.decode(encoding or "utf-8").split()))
