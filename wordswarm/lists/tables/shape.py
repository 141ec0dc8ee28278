"""What a sample of rows looks like: its columns, and which of them hold words or numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise, zip_longest
from typing import TypeVar

from wordswarm.lists.spelling import composed, fault
from wordswarm.lists.tables.counts import is_number

T = TypeVar("T")
Cells = list[str]  # trimmed, up to the last that is filled
Row = tuple[int, Cells]  # with its line's number
WIDE = 5  # so many words on a line are not a word and its meaning
MAX_COLUMNS = 50  # that are looked at
CSV_MARKS = ("\t", ",", ";", "|")
QUOTE = re.compile("[\"'“‘]")
_IN_SENTENCES = {"a", "an", "the", "of", "to", "or", "and", "in", "with", "that", "for", "not"}
_CLOSING = {'"': '"', "'": "'", "“": "”", "‘": "’"}


class Shape:
    """`columns` has the filled cells of each column that half of the rows fill."""

    def __init__(self, rows: Sequence[Cells], separator: str = "") -> None:
        self.rows, self.separator = rows, separator
        columns = zip_longest(*(row[:MAX_COLUMNS] for row in rows), fillvalue="")
        filled = enumerate(list(filter(None, column)) for column in columns)
        self.columns = {i: cells for i, cells in filled if 2 * len(cells) >= len(rows)}
        self.numbers = [i for i, cells in self.columns.items() if mostly(map(is_number, cells))]

    def is_labelled_by(self, cells: Cells) -> bool:
        """Whether a row is wide enough for a header. Spaces part a title's words too."""
        width = max(self.columns, default=0) + 1
        return len(cells) == width if self.separator == " " else len(cells) >= width

    @property
    def is_grid(self) -> bool:
        """Whether every cell is a word, and not only those of one column."""
        rows, spaced = self.rows, self.separator == " "
        if len(rows) in (1, len(cells := [cell for row in rows for cell in row if cell])):
            told = len(set(cells)) < 0.8 * len(cells) or "".join(cells).endswith((".", "!", "?"))
            return not (spaced and told and is_prose(cells))
        words = [cell for cell in cells if not fault(composed(cell))]
        widths, distinct = Counter(map(len, rows)), len(set(words)) / (len(words) or 1)
        wide = widths.most_common(1)[0][0] >= WIDE and not is_sorted([row[0] for row in rows[:50]])
        shares = list(map(word_share, self.columns.values())) or [0]
        alike = not spaced and min(shares) > max(shares) / 4  # then each column has its phrases
        if (len(words) < 0.8 * len(cells) and not alike) or distinct < 0.7:
            return False  # meanings, or labels such as parts of speech
        if self.separator not in (*CSV_MARKS, " "):
            return wide
        downward = [cell for column in zip_longest(*rows) for cell in column if cell]
        if len(set(map(len, words))) == 1 or is_sorted(cells) or is_sorted(downward):
            return True
        if spaced:  # sentences repeat their words, and end anywhere
            lengths = sorted(len(" ".join(row)) for row in rows[:-1])
            even = len(widths) < 3 or 4 * lengths[len(lengths) // 4] > 3 * lengths[-1]
            return wide and even and distinct > 0.9 and not is_prose(cells)
        return wide or len(widths) > 2 or len(rows[-1]) < len(rows[0]) > 2


def spread(items: Sequence[T], is_filled: Callable[[T], object]) -> list[int]:
    """The places of the first filled items, and of about a thousand more from start to end."""
    head = islice((place for place, item in enumerate(items) if item and is_filled(item)), 100)
    starts = [*range(0, len(items), max(len(items) // 40, 25)), max(len(items) - 25, 0)]
    runs = (place for start in starts for place in range(start, min(start + 25, len(items))))
    return sorted({*head, *(place for place in runs if is_filled(items[place]))})


def unquoted(cell: str) -> str:
    """The cell without the space and quotes around it."""
    cell = cell.strip()
    return cell[1:-1].strip() if len(cell) > 1 and _CLOSING.get(cell[0]) == cell[-1] else cell


def trimmed(row: Cells) -> Cells:
    """The cells without space and quotes, up to the last that is filled."""
    cells = list(map(unquoted if QUOTE.search("".join(row)) else str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def cell_at(cells: Cells, column: int) -> str:
    """A row's cell, which is empty past the row's end."""
    return cells[column] if column < len(cells) else ""


def word_share(cells: Sequence[str]) -> float:
    """How many of the cells are words and not mere numbers, from 0 to 1."""
    words = sum(not (cell.isdecimal() or fault(composed(cell))) for cell in cells)
    return words / (len(cells) or 1)


def is_prose(words: Sequence[str]) -> bool:
    return 50 * sum(word in _IN_SENTENCES for word in words) > len(words)


def is_sorted(words: Sequence[str]) -> bool:
    return all(a.lower() <= b.lower() for a, b in pairwise(words))


def mostly(answers: Iterable[object]) -> bool:
    tally = Counter(map(bool, answers))
    return tally[True] > 2 * tally[False]
