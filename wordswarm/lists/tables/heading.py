"""Tells a table's titles and header from its first words."""

from collections.abc import Sequence

from wordswarm.lists.tables import labels
from wordswarm.lists.tables.counts import is_missing, is_number
from wordswarm.lists.tables.shape import (
    WIDE,
    Cells,
    Row,
    cell_at,
    columns_of,
    is_grid,
    is_sorted,
    mostly,
    numeric,
)

_MAX_ROWS = 10  # of a heading


def heading_rows(sample: Sequence[Row], separator: str, chosen: str | None = None) -> int:
    """How many of the first rows are titles and header. `chosen` is a column's name, if any."""
    rows = [cells for _, cells in sample]
    candidates = range(min(_MAX_ROWS, len(rows) - 1))
    for index in candidates:
        if chosen and chosen.casefold() in map(str.casefold, rows[index]):
            return index + 1
    for index in candidates:
        if _is_header_of_words(rows[:index], rows[index], rows[index + 1 :], separator):
            return index + 1
    if len(rows) == 1:
        labelled = len(rows[0]) > 1 and all(map(labels.is_known, filter(None, rows[0])))
        return int(labelled and any(map(labels.names_words, rows[0])))
    titles = (_is_title(sample[index], sample[index + 1 :], separator) for index in candidates)
    return next((index for index, title in enumerate(titles) if not title), len(candidates))


def may_be_header(first: str, others: Sequence[str]) -> bool:
    """Whether an entry that was read as the first word leaves room for doubt."""
    out_of_order = len(others) > 2 and first.lower() > others[0].lower()
    return labels.names_words(first) or (
        out_of_order and (labels.is_known(first) or _is_unlike(first, others))
    )


def _is_header_of_words(above: list[Cells], cells: Cells, below: list[Cells], mark: str) -> bool:
    """Whether the row names the column of words and at least one more."""
    word = next((i for i, cell in enumerate(cells) if labels.names_words(cell)), None)
    others = {i: cell for i, cell in enumerate(cells) if i != word and not is_missing(cell)}
    if word is None or len(cells) == 1 or any(map(is_number, cells)):
        return False
    columns = columns_of(below)
    numbers = numeric(columns)
    if len(cells) <= max(numbers, default=0):
        return False  # a title such as "word list"
    if others.keys() & numbers:
        return True
    if len(cells) < len(columns) or (mark == " " and len(cells) > len(columns)):
        return False
    known = sum(map(labels.is_known, others.values()))
    first = all(len(title) < len(cells) for title in above)
    in_grid = is_grid([*([] if first else above), cells, *below], mark)
    if mark == " " or not first:  # then a sentence or a later row might be taken for one
        return known == len(others) > 0 and (first or not in_grid)
    if known and (2 * known >= len(others) or not in_grid):
        return True
    # With no other usual label, the row must not pass for one like the rest.
    if any(cell_at(row, i) == cell for row in below if row != cells for i, cell in others.items()):
        return False  # such as `solution,noun` above more nouns
    under = [cell_at(row, word) for row in below]
    return _is_unlike(cells[word], under) or not (
        in_grid or is_sorted([cells[word], *under]) or any(cell.count(" ") > 1 for cell in cells)
    )


def _is_title(row: Row, rest: Sequence[Row], separator: str) -> bool:
    line, cells = row
    below = [cells for _, cells in rest]
    first, others = _first(cells), list(map(_first, below))
    if _heads_numbers(cells, below) or _is_header_of_text(cells, below):
        return True
    if len(cells) == 2 and is_number(cells[1]) and is_number(below[-1][-1]):
        return False  # a word with its count
    alone = len(cells) == 1
    if (alone and " " in first and separator not in ("", " ")) or first.lower() == "headword":
        return True
    # Else it takes two signs: an unlike first word, and a usual label, a gap or more text.
    unlike = _is_unlike(first, others)
    if labels.names_words(first):
        odd_length = len(others) > 2 and {len(others[0])} == set(map(len, others)) != {len(first)}
        # Few lists begin with "word" by chance, unless they are sorted or of its length.
        stray = labels.sureness(first) == 0 and not mostly(len(o) == len(first) for o in others)
        out_of_order = not is_sorted([first, *others]) and ((alone and stray) or is_sorted(others))
        return unlike or odd_length or (out_of_order and len(others) >= WIDE)
    gap = rest[0][0] > line + 1 and rest[-1][0] - rest[0][0] < 2 * len(rest) - 2
    more_text = not alone and separator in " \t"
    return unlike and (gap or more_text or (alone and labels.is_known(first)))


def _heads_numbers(cells: Cells, rows: list[Cells]) -> bool:
    """Whether a row has text where those below have numbers. A missing count is not text."""
    if any(map(is_number, cells)) or not any(cell.isalpha() for cell in cells):
        return False
    leading = mostly(is_number(_first(row)) for row in rows)
    return leading or any(not is_missing(cell_at(cells, i)) for i in numeric(columns_of(rows)))


def _is_header_of_text(cells: Cells, rows: list[Cells]) -> bool:
    """Whether a row is such as `English,French`, or a data frame's `0,1,2`."""
    filled = list(filter(None, cells))
    if len(filled) < 2:
        return False
    if all(cell == str(place) for place, cell in enumerate(filled)):
        return not any(map(is_number, rows[0][1:]))
    if all(map(labels.is_known, filled)):
        return True
    # Names that sort first, as in 'Aaron, Abel' above 'able, about', are words.
    start = [cell for row in [cells, *rows[:20]] for cell in row]
    return (
        all(cell[0].isupper() for cell in filled)
        and not all(cell[:1].isupper() for cell in rows[0])
        and _is_unlike(filled[0], list(map(_first, rows)))
        and not (len(start) > 2 * WIDE and (start == sorted(start) or is_sorted(start)))
    )


def _is_unlike(first: str, others: Sequence[str]) -> bool:
    """Whether the entry has capitals as none of those well below it has."""
    below = others[_MAX_ROWS:] or others[len(others) // 2 :]
    return first[:1].isupper() and not any(_case(other) == _case(first) for other in below)


def _first(cells: Cells) -> str:
    return next(filter(None, cells), "")


def _case(word: str) -> tuple[bool, bool]:
    return word[:1].isupper(), word.isupper()
