"""A word list's file, in the views that its readers share."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from wordswarm.lists.findings import SAMPLE, Findings, check_size
from wordswarm.lists.spelling import visible
from wordswarm.lists.tables.cells import Sheets

_COMMENT = ("#", "//", "```")
_CLOSING = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_BULLET = re.compile(r"^\s*(?:[-*•]\s+|\d+[.)](?:\s+|(?=[^\W\d]{2})))")


@dataclass
class File:
    """A text or a workbook's sheets, and where the user said that the words stand."""

    content: str | Sheets
    column: str | None = None

    @cached_property
    def text(self) -> str:
        text = self.content if isinstance(self.content, str) else ""
        text = visible(text).replace("\u00a0", " ")
        ends = sum(map(text.count, "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029"))
        check_size(ends + text.count("\r") - text.count("\r\n"))
        return text

    @cached_property
    def written(self) -> list[str]:
        """The first lines that are not blank or comments, trimmed."""
        lines = filter(None, map(str.strip, map(_uncommented, self._lines)))
        return list(islice(lines, SAMPLE))

    @cached_property
    def sample(self) -> list[str]:
        """The same, without bullets or numbering."""
        if not self._bulleted:
            return self.written
        return list(filter(None, (_BULLET.sub("", line) for line in self.written)))

    def lines(self, findings: Findings) -> list[str]:
        """Every line, without bullets. Comments are reported and blanked, so numbers still hold."""
        lines = self._lines
        if any(mark in self.text for mark in (*_COMMENT, "sep=")):
            for index, line in enumerate(lines):
                if not line.isalpha() and (kept := _uncommented(line)) != line:
                    lines[index] = kept
                    if not kept:
                        findings.pass_over(index + 1, line.strip(), "is a comment")
        return [_BULLET.sub("", line) for line in lines] if self._bulleted else lines

    def count_lines(self) -> int:
        """How many lines are not empty."""
        return len(self._lines) - self._lines.count("")

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.splitlines()

    @cached_property
    def _bulleted(self) -> bool:
        return 2 * sum(bool(_BULLET.match(line)) for line in self.written) > len(self.written)


def unquoted(cell: str) -> str:
    """The cell without the space and quotes around it."""
    cell = cell.strip()
    quoted = len(cell) > 1 and _CLOSING.get(cell[0]) == cell[-1]
    return cell[1:-1].strip() if quoted else cell


def _uncommented(line: str) -> str:
    bare = line.strip()
    # A header may begin "#,word", and Excel may begin a file "sep=;".
    if (bare.startswith(_COMMENT) and bare[1:2] not in (",", ";", "\t")) or bare[:-1] == "sep=":
        return ""
    return line.partition(" # ")[0] if '"' not in line else line
