"""Arrays of words in JSON, or in source code such as Python or JavaScript, which is never run."""

import json
import re
from contextlib import suppress
from functools import partial

from wordswarm.errors import InputError
from wordswarm.lists.findings import ONE_ON_EACH_LINE, Findings, check_size
from wordswarm.lists.forms.arrays import arrays_in, read_arrays
from wordswarm.lists.forms.file import File
from wordswarm.lists.forms.literals import literals_in
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import WIDE, mostly, unquoted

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
_PROGRAM = re.compile(
    r"(def|function|func?|fn|int|void) \w+\(|from [\w.]+ import |(export )?(const|let|var) \w+ ="
    r"|<\?php|(import|using|package) [\w.*]+;|(public |final )*class \w+ ?[{:]"
    r"|\w+ ?= ?(%w[\[(]|\($)|cat <<|Dim \S+ As "
)
_SQL = re.compile(
    r"(?i)(insert( \w+){0,2} into|create table( if not exists)?) \S+ *(\(|values\b)"
    r"|insert \[\w+\]\.\["
)
# `words.add("cold")`, `words[0] = "cold"` or `new Word("cold", 3)`
_ADDING = r"(?<!classList)\.(?i:add|append|push|insert|put)\w*+\(|\[\d++\] ?= ?|Word\("
_BUILT = re.compile(rf"""({_ADDING})["']\w\w++["']""")
_JSON = re.compile(r'\[\s*["\[{\]]|\[\s*\d+\s*,|\{\s*["}]')
# Numbers stay as they were written, since they may be words.
_loads = partial(json.loads, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_OPENING = re.compile(r"(?:[\w ]{1,60}[=:] *)?[\[({]")
_BARE = re.compile(_OPENING.pattern + r"""\s*+(?!["'“‘`])([^\[\](){}:="]*+)[\])}][;.]?""")


def read_json(file: File, findings: Findings) -> str | None:
    """Also JSON Lines, and JSON with comments or a trailing comma."""
    if not _JSON.match("".join(line[:100] for line in file.head[:3])):
        return None
    check_size(sum(map(file.text.count, ",[{")))
    value, form = _parsed(file)
    read_arrays(arrays_in([("", value)], findings.chosen), findings)
    return form


def _parsed(file: File) -> tuple[object, str]:
    try:
        return _loads(file.text), "JSON"
    except (ValueError, RecursionError) as error:
        with suppress(ValueError, RecursionError):
            lines = (line.strip().removesuffix(",") for line in file.raw)
            return _loads(f"[{','.join(filter(None, lines))}]"), "JSON Lines"
        with suppress(InputError):
            if values := [value for _, value in literals_in(file.text)]:
                return values if len(values) > 1 else values[0], "JSON"
        raise InputError(f"the list begins as JSON, but is not valid JSON: {error}") from error


def read_brackets(file: File, findings: Findings) -> str | None:
    """Bare words in brackets, as Java prints a list: `[rain, ruin, rein]`."""
    if not (file.head and _OPENING.match(file.head[0])):
        return None
    text = re.sub(r"\],?\s*+\[", "\n", "\n".join(file.lines(Findings(None))).strip())
    if not (match := _BARE.fullmatch(text)):
        return None
    marks = ",;\n" if "," in match[1] or ";" in match[1] else " \t\n"
    check_size(sum(map(match[1].count, marks)))
    entries = map(unquoted, re.split(f"[{marks}]", match[1]))
    read_table(list(filter(None, entries)), findings, keys=[])
    return "words in brackets"


def read_code(file: File, findings: Findings) -> str | None:
    lines = [line[:300] for line in file.written]
    is_program = any(map(_PROGRAM.match, lines))
    if not is_program and any(map(_SQL.match, lines)):
        raise InputError(f"the file is SQL; export its table as CSV, or {ONE_ON_EACH_LINE}")
    splits = ".split(" in file.text and any(map(_ASSIGNMENT.match, lines))
    stray = mostly(map(str.isalpha, lines))  # as an array would be, among plain words
    if not (is_program or splits or (not stray and _LITERAL.search("\n".join(lines)))):
        return None
    calls = {number: line for number, line in enumerate(file.raw, 1) if _BUILT.search(line)}
    literals = literals_in(file.text)
    if len(literals) > 1 and not is_program and not any(name for name, _ in literals):
        literals = [("", [value for _, value in literals])]  # one record on each line
    # Arrays with no name come last, since most are such as in `if reply in ("y", "yes")`.
    for candidates in ([pair for pair in literals if pair[0]], literals):
        arrays = arrays_in(candidates, findings.chosen)
        if any(it.holds_words(or_numbers=not is_program or len(it.items) > WIDE) for it in arrays):
            read_arrays(arrays, findings)
            for number, line in calls.items():
                findings.skip(number, line.strip(), "adds a word by code, which is not run")
            return "source code"
    if is_program:
        how = f", and line {min(calls):,} adds a word by a call" if calls else ""
        raise InputError(f"the file is source code with no array of words{how}; {ONE_ON_EACH_LINE}")
    return None  # such as words with their meanings: `cold: ["not warm"]`
