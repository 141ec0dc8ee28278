"""Tells a table's titles and header from its first words."""

from collections.abc import Sequence

from wordswarm.lists.tables import labels
from wordswarm.lists.tables.counts import is_missing, is_number
from wordswarm.lists.tables.shape import WIDE, Cells, Row, Shape, cell_at, is_sorted, mostly

_MAX_ROWS = 10  # of a heading


def heading_rows(sample: Sequence[Row], separator: str, chosen: str | None) -> int:
    """How many of the first rows are titles and header. `chosen` is a column's name, if any."""
    rows = [cells for _, cells in sample]
    if len(rows) == 1:
        return len(rows[0]) > 1 and all(map(labels.is_known, filter(None, rows[0])))
    candidates = range(min(_MAX_ROWS, len(rows) - 1))
    for index in candidates:
        named = chosen and chosen.casefold() in map(str.casefold, rows[index])
        if named or _is_header_of_words(rows, index, separator):
            return index + 1
    titles = (_is_title(sample[index], sample[index + 1 :], separator) for index in candidates)
    return next((index for index, title in enumerate(titles) if not title), len(candidates))


def _is_header_of_words(rows: list[Cells], index: int, mark: str) -> bool:
    """Whether the row names the column of words and at least one more."""
    cells, below = rows[index], rows[index + 1 :]
    word = next((i for i, cell in enumerate(cells) if labels.names_words(cell)), None)
    if word is None or len(cells) == 1 or any(map(is_number, cells)):
        return False
    others = {i: cell for i, cell in enumerate(cells) if i != word and not is_missing(cell)}
    twins = sum(row[0] == cells[0] != "" and row != cells for row in rows)
    if twins > 1 + len(rows) // 10 or not (shape := Shape(below, mark)).is_labelled_by(cells):
        return False  # a field such as `word: cold`, or a title such as "word list"
    if others.keys() & shape.numbers:
        return True
    known, in_grid = sum(map(labels.is_known, others.values())), Shape(rows, mark).is_grid
    first = all(len(title) < len(cells) for title in rows[:index])
    if mark == " " or not first:  # then a sentence or a later row might be taken for one
        return known == len(others) > 0 and (first or not in_grid)
    if known and (2 * known >= len(others) or not in_grid):
        return True
    # With no other usual label, the row must not pass for one like the rest.
    if any(cell_at(row, i) == cell for row in below if row != cells for i, cell in others.items()):
        return False  # such as `solution,noun` above more nouns
    under = [cell_at(row, word) for row in below]
    return is_unlike(cells[word], under) or not (
        in_grid or is_sorted([cells[word], *under]) or any(cell.count(" ") > 1 for cell in cells)
    )


def _is_title(row: Row, rest: Sequence[Row], separator: str) -> bool:
    (line, cells), below = row, [cells for _, cells in rest]
    first, *others = (next(filter(None, it), "") for it in [cells, *below])
    if not any(map(is_number, cells)) and any(map(str.isalpha, cells)):
        over = (cell_at(cells, i) for i in Shape(below).numbers)
        if mostly(map(is_number, others)) or not all(map(is_missing, over)):
            return True  # text, where the rows below have numbers
    alone, unlike = len(cells) == 1, is_unlike(first, others)
    if _is_header_of_text(list(filter(None, cells)), below, unlike):
        return True
    if len(cells) == 2 and is_number(cells[1]) and is_number(below[-1][-1]):
        return False  # a word with its count
    if (alone and " " in first and separator not in ("", " ")) or first.lower() == "headword":
        return True
    # Else it takes two signs: an unlike first word, and a usual label, a gap or more text.
    if labels.names_words(first):
        odd_length = len(others) > 2 and {len(others[0])} == set(map(len, others)) != {len(first)}
        # Few lists begin with "word" by chance, unless they are sorted or of its length.
        stray = not (labels.SURENESS[first.lower()] or mostly(len(o) == len(first) for o in others))
        out_of_order = not is_sorted([first, *others]) and ((alone and stray) or is_sorted(others))
        return unlike or odd_length or (out_of_order and len(others) >= WIDE)
    gap = rest[0][0] > line + 1 and rest[:50][-1][0] - rest[0][0] < 2 * len(rest[:50]) - 2
    return unlike and (gap or (labels.is_known(first) if alone else separator in " \t"))


def _is_header_of_text(filled: Cells, rows: list[Cells], unlike: bool) -> bool:
    """Whether a row is such as `English,French`, or a data frame's `0,1,2`."""
    if len(filled) < 2 or all(map(labels.is_known, filled)):
        return len(filled) > 1
    if all(cell == str(place) for place, cell in enumerate(filled)):
        return not any(map(is_number, rows[0][1:]))
    # Names that sort first, as in 'Aaron, Abel' above 'able, about', are words.
    start = [cell for row in [filled, *rows[:20]] for cell in row]
    in_order = len(start) > 2 * WIDE and (start == sorted(start) or is_sorted(start))
    capitals = [all(cell[:1].isupper() for cell in row) for row in (filled, rows[0])]
    return unlike and capitals == [True, False] and not in_order


def is_unlike(first: str, others: Sequence[str]) -> bool:
    """Whether the entry has capitals as none of those well below it has."""
    below = others[_MAX_ROWS:] or others[len(others) // 2 :]
    cased = (other for other in below if other[:1].isupper())
    return first[:1].isupper() and all(other.isupper() != first.isupper() for other in cased)
