"""A Hunspell dictionary: a count, and then stems such as `cold/SM po:adj`."""

import re

from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.file import File
from wordswarm.lists.forms.lines import entries_on
from wordswarm.lists.tables.rows import read_column
from wordswarm.lists.tables.shape import mostly

_FLAGGED = re.compile(r"(?![\d.]+/\d+/)[^\s/,;:]+/\S")  # and not a date
_AFTER_STEM = re.compile(r"(?<=\S)([/\t]| \w\w:).*")


def read(file: File, findings: Findings) -> str | None:
    sample = file.sample
    flagged = sum(bool(_FLAGGED.match(line)) for line in sample) / (len(sample) or 1)
    counted = _begins_with_count(file, flagged)
    if not counted and flagged <= 0.5:
        return None
    lines = file.lines(findings)
    if counted:
        first = next(index for index, line in enumerate(lines) if line.strip())
        findings.pass_over(first + 1, lines[first].strip(), "is the count of the entries")
        lines[first] = ""
    stems = [
        stem if (stem := line.partition("/")[0]).isalpha() else _AFTER_STEM.sub("", line)
        for line in lines
    ]
    read_column(entries_on(stems), findings, file.column, titled=not counted)
    if "/" in file.text:
        findings.notices.append(
            "The list is a Hunspell dictionary: its stems were read, and affixes are not expanded."
        )
    return "Hunspell dictionary"


def _begins_with_count(file: File, flagged: float) -> bool:
    """Whether a number comes first that counts the stems. Hunspell asks only for a rough one."""
    first, *stems = file.sample or [""]
    if not (first.isdecimal() and len(first) < 10 and stems):
        return False
    if flagged > 0.05:
        return True
    if not mostly(not re.search(r"^\d+$|[\s,;|]", stem) for stem in stems):
        return False  # a list of numbers, or a table
    error = abs(int(first) / (file.count_lines() - 1) - 1)
    return error < (0.5 if "/" in file.text else 0.05)
