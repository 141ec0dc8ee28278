"""Gathers a file's words, and accounts for everything else in it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from wordswarm.base.limits import MAX_LETTERS, MAX_WORDS
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.spelling import composed, excerpt, fault

MAX_ENTRIES = 2 * MAX_WORDS  # lines or cells of a file, with repeats and blanks
SAMPLE = 1000  # lines or entries that settle how the rest are read
ONE_ON_EACH_LINE = "save one word on each line"
WAY_OUT = f"choose the column that holds the words, or {ONE_ON_EACH_LINE}"
# Marks that may part an entry from what follows it, and the characters of ordinary entries.
SIGNS = ":=~#*^@$%+<>\\\\¦§¬°±¶»،؛\u2020-\u2023\u2190-\u27bf、，：；＝｜～"
PLAIN = rf'[^{SIGNS},;|–—()\[\]{{}}"“”\x00-\x1f]'
HEADING = re.compile(rf"{PLAIN}+:|[\[(]{PLAIN}+[\])]|[=*]++{PLAIN}+[=*]+|\W+")
_PHRASE = re.compile(rf"(?!.* [-/]+ )({PLAIN}++|, |\\')++")
_MAX_SHOWN = 1000
_RUN = 64  # entries that are checked in one step; one stranger among them slows only these


class Skipped(BaseModel):
    """A line, or an entry on it, that gave no word."""

    line: int
    text: str
    reason: str


class Column(BaseModel):
    """A column, array or sheet that the words could be read from."""

    name: str = Field(description="Give this as `column` to read it.")
    example: str = Field(description="Its first entry.")


def check_size(entries: int) -> None:
    """Refuses a file of too many entries, before they are made into objects."""
    if entries > MAX_ENTRIES:
        raise TooLargeError(f"the list has more than {MAX_ENTRIES:,} lines or entries; shorten it")


class Findings:
    """What has been read so far. `chosen` is the user's column, until an array takes it."""

    def __init__(self, chosen: str | None) -> None:
        self.chosen, self._obeying = chosen, bool(chosen)
        self.words: list[str] = []
        self.counts: dict[int, list[str]] = {}  # as written, for the words from each place on
        self.notices: list[str] = []
        self.columns: list[Column] = []
        self.skipped: list[Skipped] = []
        self.skipped_count = 0
        self._phrases = self._misfits = 0.0
        self._first: dict[bool, str] = {}  # the first misfit, and the first phrase
        self._numbers_are_words = True

    def expect(self, sample: Sequence[str]) -> None:
        """Settles whether numbers are words: yes among numbers or codes such as 0a1f."""
        coded = sum(bool(re.search(r"\d", entry)) and not fault(entry) for entry in sample)
        self._numbers_are_words = coded >= min(2, len(sample))

    def add(self, line: int, entry: str) -> bool:
        """Takes the entry as a word or skips it, and says which."""
        if not (entry.isascii() and entry.isalpha() and len(entry) <= MAX_LETTERS):
            entry = composed(entry)
            if not (problem := fault(entry)) and not self._numbers_are_words and entry.isdecimal():
                problem = "is a number among words"
            if problem:
                self.skip(line, entry, problem, fits=bool(_PHRASE.fullmatch(entry[:300])))
                return False
        self.words.append(entry)
        return True

    def add_all(self, entries: Sequence[str], first_line: int, step: int) -> None:
        """As `add`, for entries that are `step` lines apart. Empty ones are passed by."""
        check_size(len(self.words) + self.skipped_count + len(entries) - 1)
        for start in range(0, len(entries), _RUN):
            run = entries[start : start + _RUN]
            if (
                (letters := "".join(run)).isalpha()
                and max(map(len, run)) <= MAX_LETTERS
                and unicodedata.is_normalized("NFC", letters)
            ):
                self.words += filter(None, run)
                continue
            for place, entry in enumerate(run, start):
                if entry:
                    self.add(first_line + step * place, entry)

    def take_words(self) -> Iterator[str]:
        """Hands the words over, so that their memory is free once the last has been read."""
        words, self.words = self.words, []
        return iter(words)

    def skip(self, line: int, text: str, reason: str, fits: bool = False) -> None:
        """Records what stood where a word should. It `fits` if lists often have such: `co-op`."""
        self.pass_over(line, text, reason)
        if HEADING.fullmatch(text[:300]):
            return
        if fits not in self._first:
            self._first[fits] = f"line {line:,} ({excerpt(text)}) {reason}"
        if fits:  # each space makes it likelier to hide a word and its meaning
            self._phrases += text.count(" ") or 0.25
        else:  # and a long one to hide many words
            self._misfits += 1 + len(text) // 200

    def check_fit(self) -> None:
        """Refuses a reading that does not explain nine in ten of the entries.

        Phrases are explained by the words beside them, so fewer words allow fewer for each.
        """
        if not (words := len(self.words)):
            passed = (f"line {it.line:,} ({it.text}) {it.reason}" for it in self.skipped)
            first = self._first.get(False) or self._first.get(True) or next(passed, None)
            problem = f"has no words: {first}; {WAY_OUT}" if first else "is empty; give some words"
            raise InputError(f"the list {problem}")
        misfits = 10 * (self._misfits - 1) >= words + self.skipped_count
        if not self._obeying and (misfits or self._phrases > words * min(words, 9)):
            problem = f"too few of the list's entries are words: {self._first[not misfits]}"
            raise InputError(f"{problem}; {WAY_OUT}")

    def pass_over(self, line: int, text: str, reason: str = "is a title or header") -> None:
        """Records a line that was never meant as a word."""
        self.skipped_count += 1
        if len(self.skipped) < _MAX_SHOWN:
            self.skipped.append(Skipped(line=line, text=excerpt(text), reason=reason))
