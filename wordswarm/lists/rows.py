"""Cuts a word list's text into rows of cells."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from wordswarm.errors import InputError
from wordswarm.lists.entries import MAX_ENTRIES, Entries, check_size
from wordswarm.lists.spelling import excerpt

Row = tuple[int, list[str]]  # a line's number, and its trimmed cells up to the last that is filled
SAMPLE = 1000  # rows that settle a file's layout
_MAX_JSON_FIELDS = 64  # the keys of a larger object are words

_COMMENT = ("#", "//", "```")
_JSON = re.compile(r'\[\s*["\[{\]]|\[\s*\d+\s*,|\{\s*["}]')
_BULLET = re.compile(r"^\s*([-*•]|\d+[.)])\s+")
_QUOTED_CELL = re.compile(r'(?<=[\t,;])"[^"]*"(?=[\t,;\n]|$)')
_HUNSPELL_FLAGS = re.compile(r"(?<=\S)([/\t]| \w\w:).*")
# What follows a line's first word.
_FIRST_SEPARATOR = re.compile(r'(?:"[^"]*"|[^\s,;|]*)(?: *([\t,;|])|( ))?')
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\x1a": "", "\u00a0": " "}


def read_rows(text: str, found: Entries) -> tuple[Iterator[Row], str]:
    """The rows that are not blank or comments, and their separator: "" if a row is one cell."""
    for character, plain in _INVISIBLE.items():
        text = text.replace(character, plain)
    ends = sum(map(text.count, "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029"))
    check_size(ends + text.count("\r") - text.count("\r\n"))
    lines = text.splitlines()
    _clear_comments(lines, text, found)
    sample = _sample(lines)
    if 2 * sum(bool(_BULLET.match(line)) for line in sample) > len(sample):
        sample = _sample(lines := [_BULLET.sub("", line) for line in lines])
    opening = "".join(line[:100] for line in sample[:3])
    if _JSON.match(opening):
        return _json_rows("\n".join(lines)), ","
    if re.match(r"\[\s*'", opening):  # a list as Python prints it
        lines = "\n".join(lines).replace("[", "", 1).rstrip().removesuffix("]").split("\n")
    if _is_hunspell(sample):
        found.notices.append(
            "The list is a Hunspell dictionary: its stems were read, and affixes are not expanded."
        )
        return _single(_HUNSPELL_FLAGS.sub("", line) for line in lines), ""
    if not (separator := _separator(sample)):
        return _single(lines), ""
    return _split(lines, separator, quoted='"' in text), separator


def _sample(lines: list[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, lines)), SAMPLE))


def _clear_comments(lines: list[str], text: str, found: Entries) -> None:
    """Blanks the comments, so that the other lines keep their numbers."""
    if not any(mark in text for mark in (*_COMMENT, "sep=")):
        return
    for index, line in enumerate(lines):
        bare = line.strip()
        # A header may begin "#,word", and Excel may begin a file "sep=;".
        if (bare.startswith(_COMMENT) and bare[1:2] not in (",", ";", "\t")) or bare[:-1] == "sep=":
            found.skip(index + 1, bare, "is a comment")
            lines[index] = ""
        elif " # " in line and '"' not in line:
            lines[index] = line.partition(" # ")[0]


def _is_hunspell(sample: list[str]) -> bool:
    """Whether a count comes first and some stem has flags, or most lines have flags."""
    flagged = sum(bool(re.match(r"[^\s/,;]+/\S", line)) for line in sample)
    return flagged > 0 and (sample[0].isdecimal() or 2 * flagged > len(sample))


def _separator(sample: list[str]) -> str:
    """What most often ends a line's first word. A line of many words votes once for each."""
    votes = Counter(dict.fromkeys(["\t", ",", ";", "|", "", " "], 0))  # ties go to the earliest
    # A quoted cell may run over lines, which must not vote.
    for line in _QUOTED_CELL.sub('""', "\n".join(line[:1000] for line in sample)).split("\n"):
        match = _FIRST_SEPARATOR.match(line)
        mark = (match[1] or match[2] or "") if match else ""
        words = re.fullmatch(r"[^\s,;|]+(\s*[,;|]\s*[^\s,;|]+)+", line[:200].rstrip(",;| "))
        votes[mark] += line[:200].count(mark) if words and mark.strip() else 1
    return votes.most_common(1)[0][0] if sample else ""


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] + cell[-1] in ('""', "''", "“”")
    return cell[1:-1].strip() if quoted else cell


def _single(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        if cell := line if line.isalnum() else _unquoted(line.strip().strip(",;")):
            yield number, [cell]


def _split(lines: list[str], separator: str, quoted: bool) -> Iterator[Row]:
    check_size(max(line.count(separator) for line in lines))
    if separator == " ":
        records: Iterable[Row] = enumerate((line.split(None, MAX_ENTRIES) for line in lines), 1)
    elif quoted and _is_csv(lines, separator):
        records = _csv_records(lines, separator)
    else:
        records = enumerate((line.split(separator) for line in lines), start=1)
    for number, record in records:
        cells = [cell if cell.isalnum() else _unquoted(cell) for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _csv_records(lines: list[str], separator: str) -> Iterator[Row]:
    ended = (line.rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    return ((reader.line_num, record) for record in reader)


def _is_csv(lines: list[str], separator: str) -> bool:
    """Whether the quotes pair up. If not, they are only text, and cannot swallow lines."""
    try:
        deque(_csv_records(lines, separator), maxlen=0)
    except csv.Error:
        return False
    return True


def _json_rows(text: str) -> Iterator[Row]:
    """An array of words, of pairs or of objects, or an object from words to counts.

    An entry's place in the array stands for its line.
    """
    check_size(sum(map(text.count, ",[{")))
    try:
        value = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the list begins as JSON, but is not valid JSON: {error}") from error
    if isinstance(value, dict) and len(value) <= _MAX_JSON_FIELDS:
        value = _unwrapped(value)
    entries = list(map(list, value.items())) if isinstance(value, dict) else value
    if entries and isinstance(entries[0], dict):
        yield 1, (keys := list(entries[0])[:100])
        entries = ([e.get(key) for key in keys] if isinstance(e, dict) else e for e in entries)
    for number, entry in enumerate(entries, start=1):
        cells = entry if isinstance(entry, list) else [entry]
        if any(row := [cell.strip() if isinstance(cell, str) else "" for cell in cells]):
            yield number, row
        elif not isinstance(entry, str):
            yield number, ["(not text)"]


def _unwrapped(fields: dict[str, Any]) -> Any:
    """The array that an object such as {"name": ..., "words": [...]} holds; else the object."""
    if isinstance(fields.get("words"), list | dict):
        return fields["words"]
    arrays = [key for key, value in fields.items() if isinstance(value, list)]
    if len(arrays) > 1:
        keys = excerpt(", ".join(arrays))
        raise InputError(f"the list is a JSON object of several arrays ({keys}); give one array")
    return fields[arrays[0]] if arrays else fields
