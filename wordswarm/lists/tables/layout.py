"""Works out, from a table's header and first rows, where its words and counts stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from wordswarm.errors import InputError
from wordswarm.lists.findings import Column
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.counts import is_number
from wordswarm.lists.tables.shape import (
    MAX_COLUMNS,
    Cells,
    cell_at,
    columns_of,
    is_grid,
    mostly,
    numeric,
    word_share,
)

EVERY_COLUMN = "all"
_MAX_CLASSES = 12  # a column with so few values, each repeated, sorts the words into classes
_FEW = 0.1  # a share of words that a column of dates or sentences stays under


@dataclass(frozen=True)
class Layout:
    """How to read the rows. Columns are numbered from 0."""

    word: int | None  # None: every cell is a word
    named: bool = False  # by the header or the user, and not guessed
    count: int | None = None
    ranked: bool = False  # the counts are ranks, so less is commoner
    width: int | None = None  # cells past this many are part of the last, as in 'cold 5 200'


def find_layout(header: Cells, rows: list[Cells], separator: str, chosen: str | None) -> Layout:
    """The layout of the rows under a header, which may be empty. `chosen` is the user's column."""
    columns = columns_of(rows)
    numbers = numeric(columns)
    texts = [i for i in columns if i not in numbers]
    word = _chosen(chosen, header, rows) if chosen else _named(header, columns)
    named = word is not None
    if word is None and (
        chosen or _all_are_words(header, rows, separator, bool(numbers and texts))
    ):
        return Layout(None, named=bool(chosen))
    measures = [i for i in numbers if not (i == min(columns) and _numbers_rows(columns[i]))]
    if word is None:
        word = _likeliest(texts, header, columns, separator) if texts else min(measures or [0])
    label = {i: cell_at(header, i) for i in numbers if i != word}
    counts = [i for i in label if labels.names_counts(label[i])]
    ranks = [i for i in label if labels.names_ranks(label[i])]
    unknown = [i for i in measures if i != word and not labels.names_other_numbers(label[i])]
    if named and header:
        unknown = [i for i in unknown if label[i]]
    if not (counts or ranks or len(unknown) == 1):
        return Layout(word, named)
    width = None if named and header else max(columns) + 1
    return Layout(word, named, (counts or ranks or unknown)[0], bool(ranks and not counts), width)


def choices(header: Cells, rows: Sequence[Cells]) -> list[Column]:
    """The filled columns, each by its label where that is enough to choose it, or by number."""
    found = []
    for i in range(min(max(map(len, rows), default=0), MAX_COLUMNS)):
        label = cell_at(header, i)
        usable = label and label == excerpt(label) and _place(label, header) == i
        if example := next(filter(None, (cell_at(row, i) for row in rows)), None):
            found.append(Column(name=label if usable else str(i + 1), example=excerpt(example)))
    return found


def no_such_column(chosen: str, columns: Sequence[Column]) -> InputError:
    offer = ", ".join(f"{column.name} ({column.example})" for column in columns[:20])
    way_out = f"choose from {offer}" if len(columns) > 1 else "it has only one"
    return InputError(f"the list has no column '{excerpt(chosen)}'; {way_out}", "column")


def _place(chosen: str, header: Cells) -> int | None:
    """The column of that number, from 1, or of that label."""
    if chosen.isdecimal() and len(chosen) < 10:
        return int(chosen) - 1
    folded = [label.casefold() for label in header]
    return folded.index(chosen.casefold()) if chosen.casefold() in folded else None


def _chosen(chosen: str, header: Cells, rows: list[Cells]) -> int | None:
    place = _place(chosen, header)
    if place is None and chosen.lower() == EVERY_COLUMN:
        return None
    if place is None or not 0 <= place < max(map(len, [header, *rows])):
        raise no_such_column(chosen, choices(header, rows))
    return place


def _named(header: Cells, columns: dict[int, Cells]) -> int | None:
    """The column that the header gives for the words. Of `Entry,Word`, the one that holds some."""
    if not header:
        return None
    wordy = {i for i, cells in columns.items() if word_share(cells) > _FEW}
    sure = {i: s for i, label in enumerate(header) if (s := labels.sureness(label)) is not None}
    if sure:
        return max(sure, key=lambda i: (i in wordy, sure[i]))
    mentions = (i for i, label in enumerate(header) if labels.mentions_words(label))
    return next((i for i in mentions if i in wordy and not _are_classes(columns[i])), None)


def _all_are_words(header: Cells, rows: list[Cells], separator: str, mixed: bool) -> bool:
    if len(header) > 1 and all(map(labels.is_known, header)):
        return False
    return (len(rows) == 1 and len(rows[0]) > 2) or (not mixed and is_grid(rows, separator))


def _likeliest(texts: list[int], header: Cells, columns: dict[int, Cells], separator: str) -> int:
    """The first column of text that is not dates, sentences, remarks or classes such as `easy`."""

    def promise(i: int) -> tuple[bool, bool, bool]:
        cells = [cell.removesuffix(":") for cell in columns[i]]
        classes = separator != " " and _are_classes(cells)
        return word_share(cells) > _FEW, not labels.names_remarks(cell_at(header, i)), not classes

    return texts[0] if all(promise(texts[0])) else max(texts, key=promise)


def _are_classes(cells: Cells) -> bool:
    return len(set(cells)) <= min(_MAX_CLASSES, len(cells) // 2)


def _numbers_rows(column: Cells) -> bool:
    """Whether the column only counts its rows: 1, 2, 3."""
    numbers = [int(cell) for cell in column if cell.isdecimal() and is_number(cell)]
    return len(numbers) > 1 and mostly(b == a + 1 for a, b in pairwise(numbers))
