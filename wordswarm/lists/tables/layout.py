"""Works out, from a table's header and a sample of its rows, where its words and counts stand."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wordswarm.errors import InputError
from wordswarm.lists.findings import Column
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.counts import is_missing, is_number
from wordswarm.lists.tables.shape import WIDE, Cells, Shape, cell_at, is_prose, mostly, word_share

EVERY_COLUMN = "all"
_MAX_CHOICES = 50
_MAX_CLASSES = 12  # a column with so few values, each repeated, sorts the words into classes
_MOST_CLASS_LINES = 200  # more lines than this, each with its own name, are a dictionary
_CLASS = "may be a class and its words"
_SHORT_TEXT = re.compile(r"[^\d\s]+( [^\d\s]+)?(?<!\.(?:png|jpg|gif|wav|ogg))")


class Layout(NamedTuple):
    """How to read the rows. Columns are numbered from 0."""

    word: int | None  # None: every cell is a word
    counts: int | None = None
    ranked: bool = False  # the counts are ranks, so less is commoner
    width: int = 0  # cells past this many are part of the last, as in 'cold,5,200'
    doubt: str | None = None  # why the rows cannot be read so, unless the user says


def find_layout(header: Cells, shape: Shape, chosen: str | None) -> Layout:
    """The layout of the rows under a header, which may be empty. `chosen` is the user's column."""
    rows, columns, numbers, mark = shape.rows, shape.columns, shape.numbers, shape.separator
    texts = [i for i in columns if i not in numbers]
    word = _chosen(chosen, header, rows) if chosen else _named(header, columns)
    if not (named := word is not None):
        few = len(rows) < _MOST_CLASS_LINES
        if not chosen and few and mark not in ("", " ") and _are_classes_and_words(rows):
            return Layout(None, doubt=_CLASS)
        labelled = not mark or (len(header) > 1 and all(map(labels.is_known, header)))
        mixed = numbers and texts and (len(rows) > 1 or len(columns) < 3)
        if chosen or (not labelled and not mixed and shape.is_grid):
            return Layout(None)
    measures = [i for i in numbers if not (i == min(columns) and _numbers_rows(columns[i]))]
    if word is None:
        word = max(texts, key=lambda i: _promise(i, header, shape), default=min(measures or [0]))
    sparse = [i for i, name in enumerate(header) if _holds_some_counts(name, i, rows)]
    label = {i: cell_at(header, i) for i in numbers + sparse if i != word}
    counts = [i for i in label if labels.names_counts(label[i])]
    ranks = [i for i in label if labels.names_ranks(label[i])]
    unknown = [i for i in measures if i != word and not labels.names_other_numbers(label[i])]
    unknown = [i for i in unknown if label[i] or not (named and header)]
    count = next(iter(counts or ranks or (unknown if len(unknown) == 1 else [])), None)
    rejoined = count is not None and mark in (" ", ",") and not (named and header)
    width = max(columns) + 1 if rejoined else len(header) * (mark == " ")
    doubt = None if named or len(columns) < 2 - (mark == " ") else _doubt(word, header, shape)
    return Layout(word, count, bool(ranks and not counts), width, doubt)


def choices(header: Cells, rows: Sequence[Cells]) -> list[Column]:
    """The filled columns, each by its label where that is enough to choose it, or by number."""
    found = []
    for i in range(min(max(map(len, rows), default=0), _MAX_CHOICES)):
        label = cell_at(header, i)
        usable = label and label == excerpt(label) and _place(label, header) == i
        if example := next(filter(None, (cell_at(row, i) for row in rows)), None):
            found.append(Column(name=label if usable else str(i + 1), example=excerpt(example)))
    return found


def no_such_column(chosen: str, columns: Sequence[Column]) -> InputError:
    offer = ", ".join(f"{column.name} ({column.example})" for column in columns[:20])
    way_out = f"choose from {offer}" if len(columns) > 1 else "it has only one"
    return InputError(f"the list has no column '{excerpt(chosen)}'; {way_out}", "column")


def _holds_some_counts(label: str, place: int, rows: Sequence[Cells]) -> bool:
    """Whether the column says that it has counts or ranks, and has, however many are missing."""
    cells = (cell for row in rows if not is_missing(cell := cell_at(row, place)))
    named = labels.names_counts(label) or labels.names_ranks(label)
    return bool(named) and mostly(map(is_number, cells))


def _place(chosen: str, header: Cells) -> int | None:
    """The column of that number, from 1, or of that label."""
    if chosen.isdecimal() and len(chosen) < 10:
        return int(chosen) - 1
    return next((i for i, it in enumerate(header) if it.casefold() == chosen.casefold()), None)


def _chosen(chosen: str, header: Cells, rows: Sequence[Cells]) -> int | None:
    place, width = _place(chosen, header), max(map(len, [header, *rows]))
    if place in range(width) or (place is None and chosen.lower() == EVERY_COLUMN):
        return place
    raise no_such_column(chosen, choices(header, rows))


def _named(header: Cells, columns: dict[int, Cells]) -> int | None:
    """The column that the header gives for the words. Of `Entry,Word`, the one that holds some."""
    wordy = {i for i, cells in columns.items() if header and _is_wordy(cells)}
    if sure := [i for i, label in enumerate(header) if labels.names_words(label)]:
        return max(sure, key=lambda i: (i in wordy, labels.SURENESS[header[i].lower()]))
    mentions = (i for i, label in enumerate(header) if labels.mentions_words(label))
    return next((i for i in mentions if i in wordy and not _classes(columns[i])), None)


def _promise(place: int, header: Cells, shape: Shape) -> tuple[bool, ...]:
    """The words are in the first column that is not dates, sentences, remarks or classes."""
    cells = [cell.removesuffix(":") for cell in shape.columns[place]]
    classes = shape.separator != " " and _classes(cells)
    return _is_wordy(cells), not labels.names_remarks(cell_at(header, place)), not classes


def _doubt(word: int, header: Cells, shape: Shape) -> str | None:
    """Why a column that was only guessed cannot be taken for the words."""
    columns, own = shape.columns, shape.columns.get(word, [])
    if len(set(own)) <= min(_MAX_CLASSES, (len(own) + 1) // 3):
        return "has no column of different words"
    for keys in (_classes(columns[i]) for i in columns if i < word):
        names = [key.strip("- ") for key in keys]
        if names[1:] and (any(map(labels.names_words, names)) or all(map(labels.is_known, names))):
            return "is one field of a record that runs over several lines"
    for i, cells in columns.items():
        if i == word or _classes(cells) or labels.names_remarks(label := cell_at(header, i)):
            continue
        if i < word and not label and mostly(map(_SHORT_TEXT.fullmatch, cells)):
            return f"may hold its word in column {i + 1}, with something else"
        pairs = [[name, cell] for name, cell in zip(own, cells, strict=False) if "," in cell]
        if label and len(own) == len(pairs) <= _MAX_CLASSES and _are_classes_and_words(pairs):
            return _CLASS
    beside = [cells for i, cells in columns.items() if abs(i - word) == 1 and _is_wordy(cells)]
    tagged = shape.numbers and all(_classes(it) or len(it) > 10 * len(set(it)) for it in beside)
    cut = (
        shape.separator == " "
        and not any(map(labels.is_known, header))
        and not (tagged or (word > 0 and not beside))
    )
    return "may be a phrase, several words, or a word and its meaning" if cut else None


def _are_classes_and_words(rows: Sequence[Cells]) -> bool:
    """Whether the rows may be such as `Trees: ash, elm`, and not a word and its synonyms.

    Classes are few for their members, or have capitals, or are named in the plural.
    """
    lines, rows = len(rows), [row for row in rows if len(row) > 1]
    rest = ",".join(cell.strip("()[]") for row in rows for cell in row[1:])
    members = re.findall(r"[^,;/|\s]+(?: [^,;/|\s]+)*", rest)
    titled = 2 * sum(row[0][:1].isupper() for row in rows) > len(rows)
    if max(map(len, rows), default=0) > 2:
        found = titled and len(rows) > 1 and rest.islower() and not rows[-1][0].isupper()
        found = found or any(re.match(r"[^\d:]+(: ?| - | ?= ?)\w", row[0]) for row in rows)
    else:
        if not (listed := len(members) >= 1.75 * len(rows)):
            members = " ".join(members).split()
        each = len(members) / (len(rows) or 1) if listed or not is_prose(members) else 0
        plural = 2.5 * sum(bool(re.search("[^isu]s$", row[0].lower())) for row in rows) >= len(rows)
        few = len(rows) < 6 or (each > 3.5 and listed) or each >= WIDE
        found = each >= (1.75 if listed or plural else 3) and (few or titled or plural)
    distinct = len(set(members)) > max(lines, 0.9 * len(members))
    return found and distinct and word_share(members) > 0.7


def _is_wordy(cells: Cells) -> bool:
    return word_share(cells) > 0.1 and "".join(cells).count(" ") < 2.5 * len(cells)


def _classes(cells: Cells) -> set[str]:
    """The few values of a column that only sorts or numbers its rows, as `easy` or `word1` does."""
    values = {cell.rstrip("0123456789") for cell in cells}
    return values if len(values) <= min(_MAX_CLASSES, len(cells) // 2) else set()


def _numbers_rows(column: Cells) -> bool:
    """Whether the column only counts its rows: 1, 2, 3."""
    numbers = [int(cell) for cell in column if cell.isdecimal() and len(cell) < 20]
    return len(numbers) > 1 and mostly(b == a + 1 for a, b in pairwise(numbers))
