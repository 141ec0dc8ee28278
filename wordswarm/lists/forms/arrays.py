"""Finds the words in nested arrays and objects, from JSON or from source code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from wordswarm.errors import InputError
from wordswarm.lists.findings import SAMPLE, Findings
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.counts import is_number
from wordswarm.lists.tables.layout import no_such_column
from wordswarm.lists.tables.parts import Part, choose, names
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import WIDE, Cells, mostly, word_share

_Path = tuple[str, ...]
_MAX_FIELDS = 64  # the keys of a larger object are words, if they can be
_MAX_DEPTH = 8
_PEEK = 50  # items that show what an array or object is made of
_NOT_TEXT = "(not text)"
_PAIR = ["key", "value"]


def arrays_in(values: Iterable[tuple[str, object]], chosen: str | None) -> list[Part]:
    """The arrays in these named values. Those of one name, as in a list of levels, are joined."""
    joined: defaultdict[tuple[str, int], list[Any]] = defaultdict(list)
    for name, value in values:
        for path, items in _walk((name,), value, chosen):
            # An object's keys are words only for want of an array, and "words" leaves no doubt.
            claim = 1 if "words" in path[1:] else -isinstance(items[0], tuple)
            joined[".".join(filter(None, path)), claim] += items
    return [array(name, items, claim) for (name, claim), items in joined.items()]


def array(name: str, items: list[Any], claim: int) -> Part:
    return Part(name, items, [_cells(item) for item in items[:_PEEK]], claim)


def read_arrays(arrays: list[Part], findings: Findings) -> None:
    """Reads those of the arrays that hold the words. An item's place stands for its line."""
    taken = choose(arrays, "array", findings)
    if len(taken) > 1 and not any(it.holds_words(or_numbers=True) for it in taken):
        message = f"the list has several arrays ({names(taken)}), none of them of words"
        raise InputError(f"{message}; to read their names, choose the column 'key'", "column")
    by_kind: defaultdict[type, list[Any]] = defaultdict(list)
    for part in taken:
        by_kind[k if (k := type(part.items[0])) in (dict, list, tuple) else str] += part.items
    if findings.chosen and list(by_kind) == [str] and len(arrays) > 1:
        raise no_such_column(findings.chosen, findings.columns)
    for kind, items in by_kind.items():
        if kind is str:
            entries = [item.strip() if isinstance(item, str) else _NOT_TEXT for item in items]
            titled = entries[0].lower() in ("word", "words")
            read_table(entries, findings, keys=None if titled else [])
        elif kind is dict:
            records = (item for item in items[:SAMPLE] if isinstance(item, dict))
            keys = list(dict.fromkeys(chain.from_iterable(records)))[:_MAX_FIELDS]
            read_table(items, findings, partial(_row, keys=keys), keys=keys)
        else:
            read_table(items, findings, _row, ",", _PAIR if kind is tuple else None)


def _walk(path: _Path, value: object, chosen: str | None) -> Iterator[tuple[_Path, list[Any]]]:
    if not value or len(path) > _MAX_DEPTH:
        return
    if isinstance(value, list) and _wraps_arrays(value[:_PEEK], chosen):
        for item in value:
            yield from _walk((*path, ""), item, chosen)
    elif isinstance(value, list):
        yield path, value
    elif isinstance(value, dict):
        first_key, first = next(iter(value.items()))
        if _is_record(value) and all(map(labels.is_known, value)):
            yield path, [value]
        elif _is_record(first) and first_key.lower() not in map(str.lower, _cells(first)):
            yield path, list(value.values())  # records by id or date
        elif chosen == _PAIR[0] or _keys_are_entries(value):
            yield path, list(value.items())
        else:
            for key, inner in value.items():
                in_one_string = key == "words" and isinstance(inner, str)
                inner = inner.replace(",", " ").split() if in_one_string else inner
                yield from _walk((*path, key), inner, chosen)


def _wraps_arrays(items: list[Any], chosen: str | None) -> bool:
    """Whether the items are groups of words, and not a table's rows or records."""
    if all(isinstance(item, list) for item in items):
        cells = [cell for item in items for cell in item[:_PEEK]]
        if cells and all(isinstance(cell, dict | list) for cell in cells):
            return True
        ragged = len(items) == 1 or len(set(map(len, items))) > 1
        wide = len(items[0]) > max(len(items), WIDE) and not labels.is_known(_cells(items[0])[0])
        return (ragged or wide) and word_share(_cells(cells)) > 0.9
    if not isinstance(first := items[0], dict) or _is_record(first):
        return False
    nested = [key for key, value in first.items() if isinstance(value, dict | list)]
    texts = [key for key, value in first.items() if isinstance(value, str) and not is_number(value)]
    return any(labels.names_list(key) or key == chosen for key in nested) or (
        not all(map(labels.names_remarks, nested)) and all(map(labels.names_remarks, texts))
    )


def _is_record(value: object) -> bool:
    """Whether the value is such as {"word": "cold", "hint": "Not warm"}."""
    fields = value if isinstance(value, dict) and len(value) <= _MAX_FIELDS else {}
    return word_share(_cells([cell for key, cell in fields.items() if labels.names_words(key)])) > 0


def _keys_are_entries(fields: dict[str, Any]) -> bool:
    """Whether the object maps words to something, and does not just name its arrays."""
    values = list(islice(fields.values(), _PEEK))
    nested = [value for value in values if isinstance(value, dict | list)]
    if len(fields) > _MAX_FIELDS:
        return not nested or word_share(list(islice(fields, SAMPLE))) > 0.1
    if not nested:
        return not (len(fields) < 8 and " " in _cells(fields.get("words"))[0])
    if len(nested) < 2 or {*map(type, values)} != {dict} or all(map(labels.is_known, fields)):
        return False  # the last are a data frame's columns
    inner = [pair for value in values for pair in islice(value.items(), _PEEK)]
    if any(key == "words" or (labels.names_list(key) and type(v) is list) for key, v in inner):
        return False
    alike = 10 * len({key for key, _ in inner}) <= 7 * len(inner)
    flat = not all(isinstance(value, dict | list) for _, value in inner)
    return not inner or (alike and flat) or mostly(labels.describes_entry(key) for key, _ in inner)


def _cells(item: object) -> Cells:
    cells = item if isinstance(item, list | tuple) else [item]
    cells = list(item.values()) if isinstance(item, dict) else cells
    return [cell.strip() if isinstance(cell, str) else "" for cell in cells] or [""]


def _row(item: object, keys: Sequence[str] = ()) -> Cells:
    cells = _cells([*map(item.get, keys)] if isinstance(item, dict) else item)
    return cells if any(cells) else [_NOT_TEXT]
