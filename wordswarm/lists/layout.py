"""Works out, from a file's first rows, where its words and counts stand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from wordswarm.lists.counts import is_missing, is_number
from wordswarm.lists.rows import Row
from wordswarm.lists.spelling import composed, fault

# Headers, in lower case. A count's header need only contain one of its names.
WORD_HEADERS = {"word", "words", "term", "token", "lemma", "entry", "wort", "mot", "palabra"}
_COUNT = ("count", "freq", "occurrence", "zipf", "anzahl", "häufigkeit", "fréq", "frec")
_RANK = ("rank", "rang")
_OTHER = {"#", "id", "no", "index", "length", "letters", "year", "pos", "category", "notes"}
_OTHER |= {"definition", "meaning", "translation", "clue", "hint"}
_MAX_HEADING_ROWS = 10
_WIDE = 5  # so many words on a line are not a word and its meaning

Cells = list[str]


@dataclass(frozen=True)
class Layout:
    """How to read the rows. Columns are numbered from 0."""

    heading: int  # rows of title and header
    word: int | None  # None: every cell is a word
    count: int | None = None
    ranked: bool = False  # the counts are ranks, so less is commoner
    width: int | None = None  # cells past this many are part of the last, as in 'cold 5 200'


def find_layout(sample: Sequence[Row], separator: str) -> Layout:
    """The layout that the rows show."""
    rows = [cells[:1000] for _, cells in sample]
    if layout := _named_layout(rows):
        return layout
    if len(rows) == 1 and rows[0][0].lower() in WORD_HEADERS and rows[0][-1].lower() in _COUNT:
        return Layout(1, None)
    heading = _title_rows(sample, separator)
    body = rows[heading:]
    columns = _columns(body)
    numeric = _numeric(columns)
    textual = [i for i in columns if i not in numeric]
    one_line = len(body) == 1 and len(body[0]) > 2
    if one_line or (not (numeric and textual) and _is_grid(body, separator)):
        return Layout(heading, None)
    measures = [i for i in numeric if not (i == min(columns) and _numbers_rows(columns[i]))]
    word = min(textual or measures or [0])
    measures = [i for i in measures if i != word]
    if len(measures) != 1:
        return Layout(heading, word)
    return Layout(heading, word, measures[0], width=max(columns) + 1)


def cell_at(cells: Cells, column: int) -> str:
    """A row's cell, which is empty past the row's end."""
    return cells[column] if column < len(cells) else ""


def _named_layout(rows: list[Cells]) -> Layout | None:
    """The layout under a header that names the column of words and at least one more."""
    for index, cells in enumerate(rows[: min(_MAX_HEADING_ROWS, len(rows) - 1)]):
        names = [cell.lower() for cell in cells]
        word = next((i for i, name in enumerate(names) if name in WORD_HEADERS), None)
        if word is None or any(map(is_number, cells)):
            continue
        columns = _columns(rows[index + 1 :])
        numeric = _numeric(columns)
        if len(cells) <= max(numeric, default=0):
            continue  # a title such as "word list"
        named = {i: names[i] for i in numeric if i != word and names[i]}
        counts = [i for i, name in named.items() if any(part in name for part in _COUNT)]
        ranks = [i for i, name in named.items() if name.startswith(_RANK)]
        unknown = [i for i, name in named.items() if name not in _OTHER]
        if counts or ranks:
            return Layout(index + 1, word, (counts or ranks)[0], ranked=not counts)
        labelled = _OTHER.intersection(names) and len(cells) == len(columns)
        if word in columns and (named or labelled):
            return Layout(index + 1, word, unknown[0] if len(unknown) == 1 else None)
    return None


def _title_rows(sample: Sequence[Row], separator: str) -> int:
    """How many of the first rows are titles or an unnamed header."""
    for index in range(min(_MAX_HEADING_ROWS, len(sample) - 1)):
        if not _is_title(sample[index], sample[index + 1 :], separator):
            return index
    return min(_MAX_HEADING_ROWS, max(len(sample) - 1, 0))


def _is_title(row: Row, rest: Sequence[Row], separator: str) -> bool:
    line, cells = row
    first, others = _first(cells), [_first(cells) for _, cells in rest]
    if _heads_numbers(cells, [cells for _, cells in rest]):
        return True
    if len(cells) == 2 and is_number(cells[1]) and is_number(rest[-1][1][-1]):
        return False  # a word with its count
    alone = len(cells) == 1
    if alone and " " in first and separator not in ("", " "):
        return True
    # Else it takes two signs: an unlike first word, and a header's name, a gap or more text.
    below = others[_MAX_HEADING_ROWS:] or others[len(others) // 2 :]
    unlike = first[:1].isupper() and not any(_shape(other) == _shape(first) for other in below)
    if first.lower() in WORD_HEADERS:
        odd_length = len(others) > 2 and {len(others[0])} == set(map(len, others)) != {len(first)}
        out_of_order = len(others) >= _WIDE and first > others[0] and _is_sorted(others)
        return unlike or out_of_order or odd_length
    gap = rest[0][0] > line + 1 and rest[-1][0] - rest[0][0] < 2 * len(rest) - 2
    return unlike and (gap or not (alone or separator in ",;|"))


def _heads_numbers(cells: Cells, rows: list[Cells]) -> bool:
    """Whether a row has text where those below have numbers. A missing count is not text."""
    if any(map(is_number, cells)) or not any(cell.isalpha() for cell in cells):
        return False
    numeric = _numeric(_columns(rows))
    leading = _mostly(is_number(_first(row)) for row in rows)
    return leading or any(not is_missing(cell_at(cells, i)) for i in numeric)


def _is_grid(rows: list[Cells], separator: str) -> bool:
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
        or _is_sorted(cells)
        or _is_sorted(downward)
        or (separator != " " and len(widths) > 2)
        or (widths.most_common(1)[0][0] >= _WIDE and not _is_sorted([row[0] for row in rows[:50]]))
    )


def _columns(rows: list[Cells]) -> dict[int, Cells]:
    """The filled cells of each column that half of the rows fill."""
    columns = enumerate(zip_longest(*(row[:50] for row in rows), fillvalue=""))
    filled = {i: [cell for cell in column if cell] for i, column in columns}
    return {i: column for i, column in filled.items() if 2 * len(column) >= len(rows)}


def _numeric(columns: dict[int, Cells]) -> list[int]:
    return [i for i, column in columns.items() if _mostly(map(is_number, column))]


def _numbers_rows(column: Cells) -> bool:
    """Whether the column only counts its rows: 1, 2, 3."""
    numbers = [int(cell) for cell in column if cell.isdecimal() and is_number(cell)]
    return len(numbers) > 1 and _mostly(b == a + 1 for a, b in pairwise(numbers))


def _first(cells: Cells) -> str:
    return next(filter(None, cells))


def _shape(word: str) -> tuple[bool, bool]:
    return word[:1].isupper(), word.isupper()


def _is_sorted(words: Sequence[str]) -> bool:
    return all(a.lower() <= b.lower() for a, b in pairwise(words))


def _mostly(answers: Iterable[bool]) -> bool:
    tally = Counter(answers)
    return tally[True] > 2 * tally[False]
