"""Lines of several entries: CSV and its kin, words with counts or meanings, or wrapped words."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from wordswarm.errors import InputError
from wordswarm.lists.findings import MAX_ENTRIES, Findings, check_size
from wordswarm.lists.forms.file import File, unquoted
from wordswarm.lists.tables.cells import csv_rows
from wordswarm.lists.tables.labels import is_known, mentions_words
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Row, mostly

# In the order that settles a tie. The empty mark stands for a line with one entry.
_MARKS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", "": "", " ": "spaces"}
_HEADING = 5  # lines that may be a header
_QUOTE = re.compile("[\"'“‘]")
_QUOTED_CELL = re.compile(r'(?<=[\t,;])"[^"]*"(?=[\t,;\n]|$)')
_AFTER_FIRST_WORD = re.compile(r'(?:"[^"]*"|[^\s,;|]*)(?: *([\t,;|])|( ))?')


def read(file: File, findings: Findings) -> str | None:
    if not (separator := _separator(file.sample)):
        return None
    rows = _rows(file.lines(findings), separator, quoted='"' in file.text)
    read_table(rows, separator, findings, file.column)
    return f"text separated by {_MARKS[separator]}"


def _separator(sample: list[str]) -> str:
    """What most often ends a line's first word. A line of many words votes once for each."""
    votes = Counter(dict.fromkeys(_MARKS, 0))
    # A quoted cell may run over lines, which must not vote.
    lines = _QUOTED_CELL.sub('""', "\n".join(line[:1000] for line in sample)).split("\n")
    for line in lines:
        match = _AFTER_FIRST_WORD.match(line)
        mark = (match[1] or match[2] or "") if match else ""
        words = re.fullmatch(r"[^\s,;|]+(\s*[,;|]\s*[^\s,;|]+)+", line[:200].rstrip(",;| "))
        votes[mark] += line[:200].count(mark) if words and mark.strip() else 1
    winner = votes.most_common(1)[0][0] if sample else ""
    return (_between_phrases(lines) or " ") if winner == " " else winner


def _between_phrases(lines: list[str]) -> str | None:
    """The mark of a table whose first column is phrases, as in `Not warm,cold` under its header.

    It parts usual labels, and stands in most lines with no space after it, unlike in a sentence.
    """
    for mark in "\t,;|":
        between = re.compile(rf"[^\s\d][{mark}]\S|\S[{mark}][^\s\d]")
        headers = [line.split(mark) for line in lines[:_HEADING] if mark in line]
        headed = any(sum(map(is_known, h)) > 1 or any(map(mentions_words, h)) for h in headers)
        if headed and mostly(bool(between.search(line)) for line in lines):
            return mark
    return None


def _rows(lines: list[str], separator: str, quoted: bool) -> Iterator[Row]:
    check_size(max(line.count(separator) for line in lines))
    if separator == " ":
        records: Iterable[Row] = enumerate((line.split(None, MAX_ENTRIES) for line in lines), 1)
    elif quoted and _is_csv(lines, separator):
        records = enumerate(csv_rows(lines, separator), 1)
    else:
        records = enumerate((line.split(separator) for line in lines), start=1)
    for number, record in records:
        cells = list(map(unquoted if _QUOTE.search("".join(record)) else str.strip, record))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _is_csv(lines: list[str], separator: str) -> bool:
    """Whether the quotes pair up. If not, they are only text, and cannot swallow lines."""
    try:
        deque(csv_rows(lines, separator), maxlen=0)
    except InputError:
        return False
    return True
