"""One word on each line: what a file is when it is nothing else."""

from collections.abc import Iterable

from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.file import File, unquoted
from wordswarm.lists.tables.rows import read_column


def read(file: File, findings: Findings) -> str:
    read_column(entries_on(file.lines(findings)), findings, file.column)
    return "one word on each line"


def entries_on(lines: Iterable[str]) -> list[str]:
    """Each line without the space, quotes and stray separators around its entry."""
    return [line if line.isalnum() else unquoted(line.strip().strip(",;")) for line in lines]
