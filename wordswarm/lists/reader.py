"""Reads a word list from the bytes of a file."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from wordswarm.base.fields import Json
from wordswarm.lists.findings import Column, Findings, Skipped
from wordswarm.lists.forms import anki, dictionaries, markup, separated, source
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.cells import content_of
from wordswarm.lists.tables.counts import read_counts
from wordswarm.lists.tables.parts import read_sheets
from wordswarm.lists.text import unpack
from wordswarm.lists.wordlist import WordList

# The first that knows a text reads it. Those with the surest signs come first.
_FORMS = (source.read_json, anki.read, markup.read, source.read_brackets, source.read_code)
_LINED_FORMS = (dictionaries.hunspell, dictionaries.graphbase, separated.read)


class Told(BaseModel):
    """What reading a list's file found."""

    form: str = Field(description="What the file was taken for, such as JSON.")
    first_words: list[str] = Field(description="As they stand in the file.")
    columns: list[Column] = Field(description="Where else the words could be read from.")
    notices: list[str]
    skipped: list[Skipped] = Field(description="The first thousand.")
    skipped_count: int


@dataclass(frozen=True)
class Reading:
    """A list, with what its reader would want a person to know."""

    wordlist: WordList
    notices: tuple[str, ...] = ()  # whole sentences
    skipped: tuple[Skipped, ...] = ()  # the first thousand
    skipped_count: int = 0
    entries: str = field(default="", repr=False)  # `in_order`, one on each line
    form: str = "the bundled list"  # what the file was taken for
    columns: tuple[Column, ...] = ()  # what `column` may choose, where there is a choice

    @property
    def in_order(self) -> list[str]:
        """The words as they stand in the file, with any repeats."""
        return self.entries.split()

    @property
    def first_words(self) -> list[str]:
        """The first ten, as they stand in the file."""
        return self.entries[:1000].split()[:10] or list(self.wordlist.words[:10])

    @property
    def told(self) -> Json:
        return {name: getattr(self, name) for name in Told.model_fields}


def read_wordlist(
    data: bytes, encoding: str | None = None, column: str | int | None = None
) -> Reading:
    """The list in a file's bytes, or `InputError`. docs/word-lists.md gives the forms it reads.

    `column` says where the words stand: a column's name or its number from 1, the name of an array
    or a sheet, or "all".
    """
    findings = Findings(None if column is None else str(column).strip() or None)
    form = _read(unpack(data), encoding, findings)
    findings.check_fit()
    entries, counts = "\n".join(findings.words), _counts(findings)
    capitals = entries.replace("ß", "").isupper()  # most lists have no capital ß
    wordlist = WordList.gather(findings.take_words(), counts, capitals)
    notices = dict.fromkeys([*findings.notices, *_about_case(wordlist, entries)])
    skipped = tuple(sorted(findings.skipped, key=lambda entry: entry.line))
    if count := findings.skipped_count:
        amount = "1 line or entry" if count == 1 else f"{count:,} lines or entries, the first"
        first = skipped[0]
        notices[f"Skipped {amount}: line {first.line:,} ({first.text}) {first.reason}."] = None
    columns = tuple({column.name: column for column in findings.columns[::-1]}.values())[::-1]
    offered = columns if len(columns) > 1 else ()
    return Reading(wordlist, tuple(notices), skipped, count, entries, form, offered)


def _read(data: bytes, encoding: str | None, findings: Findings) -> str:
    """The file's form. Its text is let go before the words are sorted."""
    if data.startswith(b"bplist0"):
        return markup.read_plist(data, findings)
    way_out = "save it as UTF-8, or name its encoding"
    content = content_of(data, findings.notices.append, encoding, way_out)
    if isinstance(content, dict):
        return read_sheets(content, findings)
    file = File(content)
    return next(filter(None, (read(file, findings) for read in (*_FORMS, *_LINED_FORMS))))


def _about_case(wordlist: WordList, entries: str) -> Iterator[str]:
    if wordlist.capitals:
        yield "The list is all in capitals, so it is folded to lower case unless you keep its case."
    if "I" in entries and not entries.isascii() and wordlist.turkish:
        yield "The list has Turkish letters, so I folds to ı, and İ to i."


def _counts(findings: Findings) -> list[float] | None:
    """Each word's count. A word without one is rarer than the rest."""
    if not any(findings.counts.values()):
        return None
    counts: list[float | None] = [None] * len(findings.words)
    for start, written in findings.counts.items():
        counts[start : start + len(written)] = read_counts(written)
    findings.counts.clear()
    known = [count for count in counts if count is not None]
    if not known:
        return None
    if min(known) == max(known) == 1:  # {"word": 1} is how JSON writes a set
        findings.notices.append("Every count is 1, so the list is taken to have none.")
        return None
    if missing := len(counts) - len(known):
        findings.notices.append(f"Words with no count, which are taken as the rarest: {missing:,}.")
    rarest = min(0.0, min(known) - 1)
    return [rarest if count is None else count for count in counts]
