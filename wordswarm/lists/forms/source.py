"""Arrays of words in source code, such as Python or JavaScript. The code is never run."""

import re

from wordswarm.errors import InputError
from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.arrays import arrays_in, read_arrays
from wordswarm.lists.forms.file import File
from wordswarm.lists.forms.literals import literals_in
from wordswarm.lists.tables.shape import mostly

_DECLARED = r"[\w$@][\w$.:<>\[\]&*;|?, ]{0,100}?"  # such as `export const WORDS: string[] `
_BEFORE = (
    rf"{_DECLARED}(?:=|<-)\s*[\w.<>!\[\]() ]{{0,60}}?",  # `words = new Set(`
    r"[\w ]{1,60}: *",  # `easy: `
    r"""[\w: ]{1,60}(?:= ?["']\w*+["'],? *+\w++ ?)++= ?""",  # `Input: end = "cog", words = `
    r"\w{1,30}\(",  # `frozenset(`, as Python prints one
    "export default |return |",
)
_OPENED = r"""[\[({]\s*+(?:/\*[^*]{0,200}\*/\s*)?(?:[ur]?["'`“‘]|[\[({]|\w+ ?:)"""
_LITERAL = re.compile(rf"^(?:{'|'.join(_BEFORE)}){_OPENED}", re.MULTILINE)
_ASSIGNMENT = re.compile(rf"{_DECLARED}=")
_PROGRAM = re.compile(r"(def|function) \w+\(|from [\w.]+ import |(export )?(const|let|var) \w+ =")


def read(file: File, findings: Findings) -> str | None:
    lines = [line[:300] for line in file.written]
    is_program = any(map(_PROGRAM.match, lines))
    if not (is_program or _has_literal(lines, file.text)):
        return None
    literals = literals_in(file.text)
    if len(literals) > 1 and not is_program and not any(name for name, _ in literals):
        literals = [("", [value for _, value in literals])]  # one record on each line
    # Arrays with no name come last, since most are such as in `if reply in ("y", "yes")`.
    for candidates in ([pair for pair in literals if pair[0]], literals):
        arrays = arrays_in(candidates, file.column)
        if any(array.holds_words or array.holds_numbers for array in arrays):
            read_arrays(arrays, findings, file.column)
            return "source code"
    if is_program:
        raise InputError("the file is source code with no array of words; give the list itself")
    return None  # such as words with their meanings: `cold: ["not warm"]`


def _has_literal(lines: list[str], text: str) -> bool:
    """Whether a line begins or assigns an array, and is not a stray among plain words."""
    if ".split(" in text and any(map(_ASSIGNMENT.match, lines)):
        return True
    return not mostly(map(str.isalpha, lines)) and _LITERAL.search("\n".join(lines)) is not None
