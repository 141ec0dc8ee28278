"""What a sample of rows looks like: its columns, and which of them hold words or numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from wordswarm.lists.spelling import composed, fault
from wordswarm.lists.tables.counts import is_number

Cells = list[str]  # trimmed, up to the last that is filled
Row = tuple[int, Cells]  # with its line's number
WIDE = 5  # so many words on a line are not a word and its meaning
MAX_COLUMNS = 50  # that are looked at


def cell_at(cells: Cells, column: int) -> str:
    """A row's cell, which is empty past the row's end."""
    return cells[column] if column < len(cells) else ""


def columns_of(rows: Sequence[Cells]) -> dict[int, Cells]:
    """The filled cells of each column that half of the rows fill."""
    columns = enumerate(zip_longest(*(row[:MAX_COLUMNS] for row in rows), fillvalue=""))
    filled = {i: [cell for cell in column if cell] for i, column in columns}
    return {i: column for i, column in filled.items() if 2 * len(column) >= len(rows)}


def numeric(columns: dict[int, Cells]) -> list[int]:
    return [i for i, column in columns.items() if mostly(map(is_number, column))]


def word_share(cells: Sequence[str]) -> float:
    """How many of the cells are words and not mere numbers, from 0 to 1."""
    words = sum(not (cell.isdecimal() or fault(composed(cell))) for cell in cells)
    return words / (len(cells) or 1)


def is_grid(rows: Sequence[Cells], separator: str) -> bool:
    """Whether every cell is a word, and not only those of one column."""
    cells = [cell for row in rows for cell in row if cell]
    if len(rows) in (1, len(cells)):
        return True
    words = [cell for cell in cells if not fault(composed(cell))]
    if 10 * len(words) < 8 * len(cells) or 10 * len(set(words)) < 7 * len(words):
        return False  # meanings, or labels such as parts of speech
    downward = [cell for column in zip_longest(*rows) for cell in column if cell]
    widths = Counter(map(len, rows))
    return (
        len(set(map(len, words))) == 1
        or is_sorted(cells)
        or is_sorted(downward)
        or (separator != " " and len(widths) > 2)
        or (widths.most_common(1)[0][0] >= WIDE and not is_sorted([row[0] for row in rows[:50]]))
    )


def is_sorted(words: Sequence[str]) -> bool:
    return all(a.lower() <= b.lower() for a, b in pairwise(words))


def mostly(answers: Iterable[bool]) -> bool:
    tally = Counter(answers)
    return tally[True] > 2 * tally[False]
