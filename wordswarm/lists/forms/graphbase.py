"""Knuth's `words.dat`, from the Stanford GraphBase: lines such as `abbey*3,1,3`."""

import re
from operator import mul

from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Row, mostly

# A word, whether it is common (*) or advanced (+), and its counts in up to seven texts.
_ENTRY = re.compile(r"([^\W\d]+)(?:([*+ ])((?:\d{0,9},){0,6}\d{0,9}))?")
# The GraphBase's own default weights.
_MARK_WEIGHTS = {"*": 100, "+": 10}
_TEXT_WEIGHTS = (4, 2, 2, 1, 1, 1, 1)


def read(file: File, findings: Findings) -> str | None:
    entries = [_ENTRY.fullmatch(line) for line in file.sample if not line.startswith("*")]
    if not (
        mostly(map(bool, entries)) and any(e and e[2] in _MARK_WEIGHTS and e[3] for e in entries)
    ):
        return None
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, file.lines(findings)), start=1):
        if entry := _ENTRY.fullmatch(line):
            rows.append((number, [entry[1], str(_weight(entry[2], entry[3] or ""))]))
        elif line.startswith("*"):
            findings.pass_over(number, line, "is a comment")
        elif line:
            findings.skip(number, line, "is not a word with its counts")
    read_table(rows, "", findings, file.column, keys=["word", "weight"])
    return "Stanford GraphBase words"


def _weight(mark: str, counts: str) -> int:
    numbers = (int(count or 0) for count in counts.split(","))
    return _MARK_WEIGHTS.get(mark, 0) + sum(map(mul, numbers, _TEXT_WEIGHTS))
