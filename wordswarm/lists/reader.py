"""Reads a word list from the bytes of a file."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from wordswarm.errors import InputError
from wordswarm.lists.counts import is_missing, is_number, read_counts
from wordswarm.lists.harvest import Harvest, Skipped, check_size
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
    harvest = Harvest()
    _read_rows(*read_rows(_text(data, encoding, harvest), harvest), harvest)
    skipped = tuple(sorted(harvest.skipped, key=lambda entry: entry.line))
    first = skipped and f"line {skipped[0].line:,} ({skipped[0].text}) {skipped[0].reason}"
    if not harvest.words:
        problem = f"has no words: {first}" if first else "is empty"
        raise InputError(f"the list {problem}; give a file with one word on each line")
    entries = "\n".join(harvest.words)
    capitals = entries.replace("ß", "").isupper()  # most lists have no capital ß
    wordlist = WordList.gather(harvest.take_words(), _counts(harvest), capitals)
    if capitals:
        harvest.notices.append(
            "The list is all in capitals, so it is folded to lower case unless --case is keep."
        )
    if count := harvest.skipped_count:
        others = "; `wordswarm words` shows the others" if count > 1 else ""
        lines = "1 line or entry" if count == 1 else f"{count:,} lines or entries"
        harvest.notices.append(f"Skipped {lines}: {first}{others}.")
    return Reading(wordlist, tuple(harvest.notices), skipped, harvest.skipped_count, entries)


def _text(data: bytes, encoding: str | None, harvest: Harvest) -> str:
    text, name = decode(unpack(data), encoding)
    if encoding is None and name != "UTF-8":
        harvest.notices.append(f"The list was read as {name}; --encoding sets another encoding.")
    return text


def _read_rows(rows: Iterator[Row], separator: str, harvest: Harvest) -> None:
    if not (sample := list(_bounded(islice(rows, SAMPLE)))):
        return
    layout = find_layout(sample, separator)
    for line, cells in sample[: layout.heading]:
        harvest.skip(line, separator.join(cells), "is a title or header")
    body = sample[layout.heading :]
    column = layout.word
    entries = [e for _, cells in body for e in (cells if column is None else cells[column:][:1])]
    harvest.numbers_are_words = _numbers_are_words(entries[:SAMPLE])
    harvest.notices += _layout_notices(layout, body)
    rows = chain(body, rows)
    if column is None:
        _read_grid(_bounded(rows) if separator else rows, harvest)
    else:
        headers = [cells for _, cells in sample[: layout.heading]]
        _read_table(_rejoined(rows, separator, layout.width), layout, column, headers, harvest)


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


def _read_grid(rows: Iterable[Row], harvest: Harvest) -> None:
    for line, cells in rows:
        for cell in cells:
            if cell:
                harvest.add(line, cell)


def _rejoined(rows: Iterable[Row], separator: str, width: int | None) -> Iterator[Row]:
    for line, cells in rows:
        if width and len(cells) > width and separator in (" ", ","):
            cells = [*cells[: width - 1], separator.join(cells[width - 1 :])]
        yield line, cells


def _read_table(
    rows: Iterable[Row], layout: Layout, column: int, headers: list[list[str]], harvest: Harvest
) -> None:
    for line, cells in rows:
        word = cell_at(cells, column).removesuffix(":")
        if cells in headers:
            harvest.skip(line, " ".join(cells), "is a title or header")
        elif not word:
            harvest.skip(line, " ".join(cells), f"has no word in column {column + 1}")
        elif layout.count is None:
            harvest.add(line, word)
        elif _is_total(word, count := cell_at(cells, layout.count), harvest):
            harvest.skip(line, " ".join(cells), "is the sum of the counts")
        elif is_number(count):
            harvest.add(line, word, f"-{count}" if layout.ranked else count)
        elif is_missing(count):
            harvest.add(line, word, "")
        else:
            harvest.skip(line, " ".join(cells), f"has '{excerpt(count)}' in place of a count")


def _is_total(word: str, count: str, harvest: Harvest) -> bool:
    """Whether the row is a spreadsheet's total of those above, and not the word itself."""
    if word.lower() not in ("total", "sum") or len(harvest.counts) < 2 or harvest.totals_left == 0:
        return False
    harvest.totals_left -= 1
    total, *above = read_counts([count, *harvest.counts])
    return total is not None and math.isclose(total, sum(filter(None, above)), rel_tol=1e-3)


def _counts(harvest: Harvest) -> list[float] | None:
    """Each word's count. A word without one is rarer than the rest."""
    counts = read_counts(harvest.counts)
    known = [count for count in counts if count is not None]
    if not known:
        return None
    if min(known) == max(known) == 1:  # {"word": 1} is how JSON writes a set
        harvest.notices.append("Every count is 1, so the list is taken to have none.")
        return None
    if missing := len(counts) - len(known):
        harvest.notices.append(f"Words with no count, which are taken as the rarest: {missing:,}.")
    rarest = min(0.0, min(known) - 1)
    return [rarest if count is None else count for count in counts]
