"""Hunspell's stems, such as `cold/SM po:adj`, and the Stanford GraphBase's `abbey*3,1,3`."""

import re
from operator import mul

from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Cells, mostly

_FLAGGED = re.compile(r"(?!\W?[\d.]+/\d+/)[^\s/,;:=<]+/\S")  # and not a date
_AFTER_STEM = re.compile(r"(?<=\S)([/\t]| \w\w:).*")
# A word, whether it is common (*) or advanced (+), and its counts in up to seven texts.
_WEIGHED = re.compile(r"([^\W\d]+)(?:([*+ ])((?:\d{0,9},){0,6}\d{0,9}))?")
_MARK_WEIGHTS, _TEXT_WEIGHTS = {"*": 100, "+": 10}, (4, 2, 2, 1, 1, 1, 1)  # the GraphBase's own


def hunspell(file: File, findings: Findings) -> str | None:
    flagged = sum(bool(_FLAGGED.match(line)) for line in file.head) / (len(file.head) or 1)
    if not (counted := _begins_with_count(file, flagged)) and flagged <= 0.5:
        return None
    stems = [
        stem if (stem := line.partition("/")[0]).isalpha() else _AFTER_STEM.sub("", line).strip()
        for line in file.lines(findings)
    ]
    if counted:
        first = next(index for index, stem in enumerate(stems) if stem)
        findings.pass_over(first + 1, stems[first], "is the count of the entries")
        stems[first] = ""
    read_table(stems, findings, keys=[] if counted else None)
    if "/" in file.text:
        findings.notices.append("Hunspell's stems were read, and affixes are not expanded.")
    return "Hunspell dictionary"


def _begins_with_count(file: File, flagged: float) -> bool:
    """Whether a number comes first that counts the stems. Hunspell asks only for a rough one."""
    first, *stems = file.head or [""]
    if not (first.isdecimal() and len(first) < 10 and stems):
        return False
    error = abs(int(first) / (len(file.raw) - file.raw.count("") - 1) - 1)
    bare = mostly(not re.search(r"^\d+$|[\s,;|]", stem) for stem in stems)  # no numbers, no table
    return flagged > 0.05 or (bare and error < (0.5 if "/" in file.text else 0.05))


def graphbase(file: File, findings: Findings) -> str | None:
    found = [_WEIGHED.fullmatch(line) for line in file.head if not line.startswith("*")]
    if not (mostly(found) and any(it and it[2] in _MARK_WEIGHTS and it[3] for it in found)):
        return None
    read_table(file.lines(findings, comments=("*",)), findings, _weighed, keys=["word", "weight"])
    return "Stanford GraphBase words"


def _weighed(line: str) -> Cells:
    if not (entry := _WEIGHED.fullmatch(line := line.strip())):
        return [line] if line else []
    counts = (int(count or 0) for count in (entry[3] or "").split(","))
    return [entry[1], str(_MARK_WEIGHTS.get(entry[2], 0) + sum(map(mul, counts, _TEXT_WEIGHTS)))]
