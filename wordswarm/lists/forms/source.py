"""Arrays of words in source code, such as Python or JavaScript. The code is never run."""

import re

from wordswarm.errors import InputError
from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.arrays import arrays_in, read_arrays
from wordswarm.lists.forms.file import File
from wordswarm.lists.forms.literals import literals_in
from wordswarm.lists.tables.shape import mostly

_DECLARED = r"[\w$@][\w$.:<>\[\]&*;|?, ]{0,100}?"  # such as `export const WORDS: string[] `
_OPENED = r"""[\[({]\s*+(?:/\*[^*]{0,200}\*/\s*)?(?:[ur]?["'`“‘]|[\[({]|\w+ ?:)"""
_LITERAL = re.compile(
    rf"""^(?:{_DECLARED}(?:=|<-)\s*[\w.<>!\[\]( ]{{0,60}}?|[\w ]{{1,60}}: *|export default |return )?
    {_OPENED}""".replace("\n    ", ""),
    re.MULTILINE,
)
_ASSIGNMENT = re.compile(rf"{_DECLARED}=")
_PROGRAM = re.compile(r"(def|function) \w+\(|from [\w.]+ import |(export )?(const|let|var) \w+ =")


def read(file: File, findings: Findings) -> str | None:
    lines = [line[:300] for line in file.written]
    is_program = any(map(_PROGRAM.match, lines))
    is_split = ".split(" in file.text and any(map(_ASSIGNMENT.match, lines))
    if not (is_program or is_split or _has_literal(lines)):
        return None
    literals = literals_in(file.text)
    if all(not name for name, _ in literals) and len(literals) > 1 and not is_program:
        literals = [("", [value for _, value in literals])]  # one record on each line
    # A program has other arrays too, such as the replies in `if reply in ("y", "yes")`.
    arrays = arrays_in([pair for pair in literals if pair[0]] or literals, file.column)
    if not any(array.holds_words for array in arrays):
        arrays = arrays_in(literals, file.column)
    if not any(array.holds_words for array in arrays):
        if not is_program and (len(lines) > 2 and mostly(map(str.isalpha, (s[0] for s in lines)))):
            return None  # words with their meanings, as in `cold: ["not warm"]`
        if not arrays or (is_program and not any(array.sample[0][0].isalnum() for array in arrays)):
            raise InputError("the file is source code with no array of words; give the list itself")
    read_arrays(arrays, findings, file.column)
    return "source code"


def _has_literal(lines: list[str]) -> bool:
    """Whether a line begins or assigns an array, and is not a stray among plain words."""
    return not mostly(map(str.isalpha, lines)) and _LITERAL.search("\n".join(lines)) is not None
