"""A word list's text, in the views that its readers share."""

import re
from itertools import islice

from wordswarm.lists.findings import SAMPLE, Findings, check_size
from wordswarm.lists.spelling import visible

_COMMENT = ("#", "//", "```")
_BULLET = re.compile(r"^\s*(?:[-*•]\s+|\d+[.)](?:\s+|(?=[^\W\d]{2})))")


class File:
    """`written` is the first lines that are not blank or comments; `head` lacks their bullets."""

    def __init__(self, text: str) -> None:
        self.text = text = visible(text).replace("\u00a0", " ")
        ends = sum(text.count(end) for end in "\n\v\f\x1c\x1d\x1e\x85\u2028\u2029" if end in text)
        check_size(ends + text.count("\r") - text.count("\r\n"))
        self.raw = text.splitlines()
        written = filter(None, map(str.strip, map(_uncommented, self.raw)))
        self.head = self.written = list(islice(written, SAMPLE))
        if 2 * sum(bool(_BULLET.match(line)) for line in self.written) > len(self.written):
            self.head = [_BULLET.sub("", line) for line in self.written]

    def lines(self, findings: Findings, comments: tuple[str, ...] = _COMMENT) -> list[str]:
        """Every line, without bullets. Comments are reported and blanked, so numbers still hold."""
        lines = self.raw.copy()
        if any(mark in self.text for mark in (*comments, "sep=")):
            for index, line in enumerate(lines):
                if not line.isalpha() and (kept := _uncommented(line, comments)) != line:
                    lines[index] = kept
                    if not kept:
                        findings.pass_over(index + 1, line.strip(), "is a comment")
        return lines if self.head is self.written else [_BULLET.sub("", line) for line in lines]


def _uncommented(line: str, comments: tuple[str, ...] = _COMMENT) -> str:
    bare = line.strip()
    # A header may begin "#,word", and Excel may begin a file "sep=;".
    if (bare.startswith(comments) and bare[1:2] not in (",", ";", "\t")) or bare[:-1] == "sep=":
        return ""
    return line.partition(" # ")[0] if '"' not in line else line
