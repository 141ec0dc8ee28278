"""Reads a word list from the bytes of a file."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wordswarm.errors import InputError
from wordswarm.lists.findings import Column, Findings, Skipped
from wordswarm.lists.forms import (
    brackets,
    graphbase,
    hunspell,
    json_text,
    lines,
    separated,
    source,
    spreadsheet,
)
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.cells import content_of
from wordswarm.lists.tables.counts import read_counts
from wordswarm.lists.text import unpack
from wordswarm.lists.wordlist import WordList

__all__ = ["Column", "Reading", "Skipped", "read_wordlist"]

# The first that knows a file reads it. Those with the surest signs come first.
FORMS = (spreadsheet, json_text, brackets, source, hunspell, graphbase, separated, lines)

_FIRST_WORDS = 10
# More text than this for each word suggests words that were not seen. The first figure leaves room
# for a short meaning. The second, for a named column, leaves room for a dictionary's entry.
_TEXT_PER_WORD, _TEXT_PER_NAMED_WORD = 100, 2000


@dataclass(frozen=True)
class Reading:
    """A list, with what its reader would want a person to know."""

    wordlist: WordList
    notices: tuple[str, ...] = ()  # whole sentences, the weightiest first
    skipped: tuple[Skipped, ...] = ()  # the first thousand
    skipped_count: int = 0
    entries: str = field(default="", repr=False)  # `in_order`, one on each line
    form: str = "the bundled list"  # what the file was taken for
    columns: tuple[Column, ...] = ()  # what `column` may choose, where there is a choice
    doubtful: bool = False  # it gave far fewer words than it has room for, as the first notice says

    @property
    def in_order(self) -> list[str]:
        """The words as they stand in the file, with any repeats."""
        return self.entries.split()

    @property
    def first_words(self) -> list[str]:
        """The first ten, as they stand in the file."""
        return _first_words(self.entries) or list(self.wordlist.words[:_FIRST_WORDS])


def read_wordlist(
    data: bytes, encoding: str | None = None, column: str | int | None = None
) -> Reading:
    """The list in a file's bytes, or `InputError`. docs/word-lists.md gives the forms it reads.

    `column` says where the words stand: a column's name or its number from 1, the name of an array
    or a sheet, or "all".
    """
    findings = Findings()
    form, size = _read(unpack(data), encoding, column, findings)
    skipped = tuple(sorted(findings.skipped, key=lambda entry: entry.line))
    first = skipped and f"line {skipped[0].line:,} ({skipped[0].text}) {skipped[0].reason}"
    if not findings.words:
        problem = f"has no words: {first}" if first else "is empty"
        raise InputError(f"the list {problem}; give a file with one word on each line")
    entries, met = "\n".join(findings.words), len(findings.words) + findings.strangers
    capitals = entries.replace("ß", "").isupper()  # most lists have no capital ß
    counts = _counts(findings)
    wordlist = WordList.gather(findings.take_words(), counts, capitals)
    notices = [*findings.notices, *_about_case(wordlist, entries)]
    if shortfall := _shortfall(len(wordlist.words), met, size, findings.named):
        begins = ", ".join(_first_words(entries))
        notices.insert(
            0, f"{shortfall}, so it may be misread. Read as {form}, it begins: {begins}."
        )
    if count := findings.skipped_count:
        amount = "1 line or entry" if count == 1 else f"{count:,} lines or entries, the first"
        notices.append(f"Skipped {amount}: {first}.")
    columns = tuple({column.name: column for column in findings.columns[::-1]}.values())[::-1]
    return Reading(
        wordlist,
        tuple(dict.fromkeys(notices)),
        skipped,
        findings.skipped_count,
        entries,
        form,
        columns if len(columns) > 1 else (),
        bool(shortfall),
    )


def _read(
    data: bytes, encoding: str | None, column: str | int | None, findings: Findings
) -> tuple[str, int]:
    """The file's form, and the size of its text. The text is let go before the words are sorted."""
    way_out = "save it as UTF-8, or name its encoding"
    content = content_of(data, findings.notices.append, encoding, way_out)
    file = File(content, None if column is None else str(column).strip() or None)
    form = next(filter(None, (module.read(file, findings) for module in FORMS)))
    return form, len(file.text)


def _first_words(entries: str) -> list[str]:
    return entries[: 100 * _FIRST_WORDS].split()[:_FIRST_WORDS]


def _shortfall(words: int, entries: int, size: int, named: bool) -> str | None:
    """The counts, if the file gave far fewer words than it has room for."""
    gave = f"The file gave only {words:,} {'word' if words == 1 else 'different words'}"
    if 2 * words < entries:
        return f"{gave} from {entries:,} lines or entries"
    if size > words * (_TEXT_PER_NAMED_WORD if named else _TEXT_PER_WORD):
        return f"{gave} from {size:,} characters"
    return None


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
