"""Reads a word list from the bytes of a file."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from wordswarm.errors import InputError
from wordswarm.lists.counts import is_missing, is_number, read_counts
from wordswarm.lists.entries import Entries, Skipped, check_size
from wordswarm.lists.layout import WORD_HEADERS, Layout, cell_at, find_layout
from wordswarm.lists.rows import SAMPLE, Row, read_rows
from wordswarm.lists.spelling import excerpt, fault
from wordswarm.lists.text import decode, unpack
from wordswarm.lists.wordlist import WordList

__all__ = ["Reading", "Skipped", "read_wordlist"]


@dataclass(frozen=True)
class Reading:
    """A list, with what its reader would want a person to know."""

    wordlist: WordList
    notices: tuple[str, ...] = ()  # whole sentences: the encoding, how many lines were skipped
    skipped: tuple[Skipped, ...] = ()  # the first thousand
    skipped_count: int = 0
    entries: str = field(default="", repr=False)  # `in_order`, one on each line

    @property
    def in_order(self) -> list[str]:
        """The words as they stand in the file, with any repeats."""
        return self.entries.split()


def read_wordlist(data: bytes, encoding: str | None = None) -> Reading:
    """The list in a file's bytes, or `InputError`. docs/word-lists.md gives the forms it reads."""
    found = Entries()
    _read_rows(*read_rows(_text(data, encoding, found), found), found)
    skipped = tuple(sorted(found.skipped, key=lambda entry: entry.line))
    first = skipped and f"line {skipped[0].line:,} ({skipped[0].text}) {skipped[0].reason}"
    if not found.words:
        problem = f"has no words: {first}" if first else "is empty"
        raise InputError(f"the list {problem}; give a file with one word on each line")
    entries = "\n".join(found.words)
    capitals = entries.replace("ß", "").isupper()  # most lists have no capital ß
    wordlist = WordList.gather(found.take_words(), _counts(found), capitals)
    if capitals:
        found.notices.append(
            "The list is all in capitals, so it is folded to lower case unless you keep its case."
        )
    if count := found.skipped_count:
        lines = "1 line or entry" if count == 1 else f"{count:,} lines or entries"
        found.notices.append(f"Skipped {lines}: {first}.")
    return Reading(wordlist, tuple(found.notices), skipped, found.skipped_count, entries)


def _text(data: bytes, encoding: str | None, found: Entries) -> str:
    text, name = decode(unpack(data), encoding)
    if encoding is None and name != "UTF-8":
        found.notices.append(
            f"The list was read as {name}; name another encoding if that is wrong."
        )
    return text


def _read_rows(rows: Iterator[Row], separator: str, found: Entries) -> None:
    if not (sample := list(_bounded(islice(rows, SAMPLE)))):
        return
    layout = find_layout(sample, separator)
    for line, cells in sample[: layout.heading]:
        found.skip(line, separator.join(cells), "is a title or header")
    body = sample[layout.heading :]
    column = layout.word
    entries = [e for _, cells in body for e in (cells if column is None else cells[column:][:1])]
    found.numbers_are_words = _numbers_are_words(entries[:SAMPLE])
    found.notices += _layout_notices(layout, body)
    rows = chain(body, rows)
    if column is None:
        _read_grid(_bounded(rows) if separator else rows, found)
    else:
        headers = [cells for _, cells in sample[: layout.heading]]
        _read_table(_rejoined(rows, separator, layout.width), layout, column, headers, found)


def _layout_notices(layout: Layout, body: list[Row]) -> Iterator[str]:
    """How the file was read, wherever its writer may have meant something else."""
    if layout.word is not None:
        words = f"Words were read from column {layout.word + 1}"
        if layout.count is None:
            yield f"{words}; the rest of each line was not used."
        else:
            kind = "ranks" if layout.ranked else "counts"
            yield f"{words}, and {kind} from column {layout.count + 1}."
    elif len(body) > 1 and any(len(cells) > 1 for _, cells in body):
        yield "Every entry on every line was read as a word."
    if body and layout.count is None and (first := body[0][1][0]).lower() in WORD_HEADERS:
        yield f"The first entry, {first}, was read as a word; if it is a header, put # before it."


def _numbers_are_words(entries: list[str]) -> bool:
    """Yes in a list of numbers or of codes such as 0a1f; no for a lone count among words."""
    with_digits = sum(bool(re.search(r"\d", entry)) and not fault(entry) for entry in entries)
    return with_digits >= min(2, len(entries))


def _bounded(rows: Iterable[Row]) -> Iterator[Row]:
    entries = 0
    for row in rows:
        entries += len(row[1])
        check_size(entries)
        yield row


def _read_grid(rows: Iterable[Row], found: Entries) -> None:
    for line, cells in rows:
        for cell in cells:
            if cell:
                found.add(line, cell)


def _rejoined(rows: Iterable[Row], separator: str, width: int | None) -> Iterator[Row]:
    for line, cells in rows:
        if width and len(cells) > width and separator in (" ", ","):
            cells = [*cells[: width - 1], separator.join(cells[width - 1 :])]
        yield line, cells


def _read_table(
    rows: Iterable[Row], layout: Layout, column: int, headers: list[list[str]], found: Entries
) -> None:
    for line, cells in rows:
        word = cell_at(cells, column).removesuffix(":")
        if cells in headers:
            found.skip(line, " ".join(cells), "is a title or header")
        elif not word:
            found.skip(line, " ".join(cells), f"has no word in column {column + 1}")
        elif layout.count is None:
            found.add(line, word)
        elif _is_total(word, count := cell_at(cells, layout.count), found):
            found.skip(line, " ".join(cells), "is the sum of the counts")
        elif is_number(count):
            found.add(line, word, f"-{count}" if layout.ranked else count)
        elif is_missing(count):
            found.add(line, word, "")
        else:
            found.skip(line, " ".join(cells), f"has '{excerpt(count)}' in place of a count")


def _is_total(word: str, count: str, found: Entries) -> bool:
    """Whether the row is a spreadsheet's total of those above, and not the word itself."""
    if word.lower() not in ("total", "sum") or len(found.counts) < 2 or found.totals_left == 0:
        return False
    found.totals_left -= 1
    total, *above = read_counts([count, *found.counts])
    return total is not None and math.isclose(total, sum(filter(None, above)), rel_tol=1e-3)


def _counts(found: Entries) -> list[float] | None:
    """Each word's count. A word without one is rarer than the rest."""
    counts = read_counts(found.counts)
    known = [count for count in counts if count is not None]
    if not known:
        return None
    if min(known) == max(known) == 1:  # {"word": 1} is how JSON writes a set
        found.notices.append("Every count is 1, so the list is taken to have none.")
        return None
    if missing := len(counts) - len(known):
        found.notices.append(f"Words with no count, which are taken as the rarest: {missing:,}.")
    rarest = min(0.0, min(known) - 1)
    return [rarest if count is None else count for count in counts]
