"""Gathers a file's words, and accounts for everything else in it."""

from collections.abc import Iterator

from pydantic import BaseModel

from wordswarm.errors import TooLargeError
from wordswarm.limits import MAX_LETTERS, MAX_WORDS
from wordswarm.lists.spelling import composed, excerpt, fault

MAX_ENTRIES = 2 * MAX_WORDS  # lines or cells of a file, with repeats and blanks
_MAX_SHOWN = 1000


class Skipped(BaseModel):
    """A line, or an entry on it, that gave no word."""

    line: int
    text: str
    reason: str


def check_size(entries: int) -> None:
    """Refuses a file of too many entries, before they are made into objects."""
    if entries > MAX_ENTRIES:
        raise TooLargeError(f"the list has more than {MAX_ENTRIES:,} lines or entries; shorten it")


class Entries:
    """What has been read so far."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.counts: list[str] = []  # as written, one for each word; or none at all
        self.notices: list[str] = []
        self.skipped: list[Skipped] = []
        self.skipped_count = 0
        self.numbers_are_words = True
        self.totals_left = 6  # rows to test for being a total; each test reads every count

    def add(self, line: int, entry: str, count: str | None = None) -> None:
        """Takes the entry as a word, or skips it."""
        if not (entry.isascii() and entry.isalpha() and len(entry) <= MAX_LETTERS):
            entry = composed(entry)
            if problem := fault(entry):
                return self.skip(line, entry, problem)
            if not self.numbers_are_words and entry.isdecimal():
                return self.skip(line, entry, "is a number among words")
        self.words.append(entry)
        if count is not None:
            self.counts.append(count)

    def take_words(self) -> Iterator[str]:
        """Hands the words over, so that their memory is free once the last has been read."""
        words, self.words = self.words, []
        return iter(words)

    def skip(self, line: int, text: str, reason: str) -> None:
        """Records that the text gave no word."""
        self.skipped_count += 1
        if len(self.skipped) < _MAX_SHOWN:
            self.skipped.append(Skipped(line=line, text=excerpt(text), reason=reason))
