"""Bare words in brackets, as Java prints a list: `[rain, ruin, rein]`."""

import re

from wordswarm.lists.findings import Findings, check_size
from wordswarm.lists.forms.file import File, unquoted
from wordswarm.lists.tables.rows import read_column

_OPENING = re.compile(r"(?:[\w ]{1,60}[=:] *)?[\[({]")
_WHOLE = re.compile(_OPENING.pattern + r"""\s*+(?!["'“‘`])([^\[\](){}:="]*+)[\])}][;.]?""")
_NEXT_PAIR = re.compile(r"\],?\s*+\[")


def read(file: File, findings: Findings) -> str | None:
    if not (file.sample and _OPENING.match(file.sample[0])):
        return None
    text = _NEXT_PAIR.sub("\n", "\n".join(file.lines(Findings())).strip())
    if not (match := _WHOLE.fullmatch(text)):
        return None
    inside = match[1].strip()
    marks = ",;\n" if "," in inside or ";" in inside else " \t\n"
    check_size(sum(map(inside.count, marks)))
    entries = [unquoted(entry) for entry in re.split(f"[{marks}]", inside)]
    read_column(list(filter(None, entries)), findings, file.column, titled=False)
    return "words in brackets"
