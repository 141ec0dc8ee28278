"""Finds the arrays and objects that are written out in source code, without running it.

Python, JavaScript, TypeScript, Java and their like write these nearly alike, so one scan serves
them all, and also what is only a pasted piece of a program. A language's own parser would refuse
such a piece, and takes far more memory.
"""

import re
from dataclasses import dataclass, field

from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.findings import check_size

Literal = list[object] | dict[str, object]  # of strings, more literals, and None for anything else

_MAX_DEPTH = 200
_MAX_TOKENS = 4_000_000  # half a million records; a run of plain quoted words is one token
# A string or comment that is never closed ends with its line or the file, so no text is read twice.
_TOKEN = re.compile(
    r"""\s*+(?:
      (?P<run>(?:(?:"\w++"|'\w++')\s*+,\s*+){2,10000}+)
    | (?P<comment>(?:\#|//|```)[^\r\n]*+|/\*.*?(?:\*/|\Z))
    | [rRuUbB]?(?:(?P<long>"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z))
    | (?P<string>"(?:[^"\\\r\n]++|\\.)*+"?|'(?:[^'\\\r\n]++|\\.)*+'?|`[^`]*+`?
        |“[^”\r\n]*+”?|‘[^’\r\n]*+’?))
    | (?P<split>(?:\.\w++\(\)\s*+){0,3}?\.split\([^()\r\n]{0,40}\))
    | (?P<number>-?\d[\w.]*+)
    | (?P<spread>(?:\.\.\.|\*)[\w$.]++)
    | (?P<name>[\w$]++)
    | (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<comma>,) | (?P<colon>=>|:)
    | (?P<statement>[=;]) | (?P<other>.) | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt])|(.))")
# What stands before a literal that is given a name: `WORDS: string[] = new Set(`.
_ASSIGNED = re.compile(
    r"""(?<![\w$])([\w$]++)(?:\[\w*\])*+[ ]*+
    (?:(?::[^=\n]*+)?(?:[+|]?=|<-)\s*+[^\n"'=]{0,60} | :[ ]* | \.(?:extend|update))\Z""",
    re.VERBOSE,
)
_JOINED = re.compile(r"(?:[\])}]\s*+[+|][\s\\]*+|\.concat)\Z")  # to the literal before it
_COLLECTOR = re.compile(r"(?i)(of|list|array|set|tuple|\bc)\Z")  # as in `List.of("a", "b")`


@dataclass
class _Bracket:
    """What has been met since a bracket opened."""

    start: int
    values: list[object] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)
    inner: list[tuple[int, Literal]] = field(default_factory=list)  # with where each starts
    key: str | None = None  # of the field being read
    last: str = ""  # the last name or string, which a colon would make a key
    code: int = 0  # names and operators outside the fields
    statements: bool = False

    def take(self, value: object) -> None:
        if self.key is None:
            self.values.append(value)
        elif self.fields.get(self.key) is None:
            self.fields[self.key] = value

    def split_last(self) -> Literal | None:
        """Makes words of the last string, or of the strings in the last bracket."""
        last = self.fields.pop(self.key, None) if self.key else self.values and self.values.pop()
        pieces = last if isinstance(last, list) else [last]
        text = " ".join(piece for piece in pieces if isinstance(piece, str))
        if self.inner and self.inner[-1][1] is last:
            self.inner.pop()
        check_size(sum(map(text.count, " \t\n,;|")))
        words: list[object] = re.findall(r"[^\s,;|]+", text)
        return words if len(words) > 1 else None

    def literal(self) -> Literal | None:
        """What the bracket holds, unless that is code."""
        if self.statements:
            return None
        if self.fields:
            return self.fields
        return self.values if 2 * self.code < len(self.values) or not self.code else None


def literals_in(text: str) -> list[tuple[str, Literal]]:
    """The outermost literals, each with the name it is given or "", or `InputError`."""
    check_size(sum(map(text.count, ",[{(")))
    found: list[tuple[int, Literal]] = []
    stack = [top := _Bracket(0, statements=True)]
    value_start = 0
    for count, token in enumerate(_TOKEN.finditer(text)):
        kind = token.lastgroup or "comment"
        piece = token[kind] if token.lastgroup else ""
        if kind == "run":
            top.values += re.findall(r"\w+", piece)
        elif kind in ("string", "long", "number"):
            top.last = piece if kind == "number" else _unescaped(piece, 3 if kind == "long" else 1)
            top.take(top.last)
            value_start = token.start(kind)
        elif kind == "comma":
            top.key = None
        elif kind in ("name", "other"):
            top.last = piece
            top.take(None)
            top.code += top.key is None
        elif kind == "colon" and top.key is None and top.values and not top.statements:
            top.code -= top.values.pop() is None
            top.key = top.last
        elif kind == "statement":
            top.statements, top.key = True, None
        elif kind == "split" and (words := top.split_last()):
            top.take(words)
            top.inner.append((value_start, words))
        elif kind == "open":
            if len(stack) > _MAX_DEPTH:
                raise InputError(f"the list has brackets over {_MAX_DEPTH} deep; give a flat list")
            stack.append(top := _Bracket(token.start(kind)))
        elif kind == "close" and len(stack) > 1:
            closed, top = stack.pop(), stack[-1]
            value_start = closed.start
            if (literal := _value(closed, text)) is None:
                found += closed.inner
            else:
                top.take(literal)
                top.inner.append((closed.start, literal))
        if count > _MAX_TOKENS:
            limit = f"{_MAX_TOKENS:,} names, values and marks"
            raise TooLargeError(f"the code has more than {limit}; save the list as JSON or text")
    for bracket in stack[1:]:
        if bracket.literal():
            line = text.count("\n", 0, bracket.start) + 1
            raise InputError(f"the bracket on line {line:,} is never closed; is it cut short?")
    found += [pair for bracket in stack for pair in bracket.inner]
    found.sort(key=lambda pair: pair[0])
    name = ""
    named = [(name := _name_at(start, text, name), literal) for start, literal in found]
    return [pair for pair in named if pair[1]]


def _value(closed: _Bracket, text: str) -> Literal | None:
    """The bracket's literal. An index has none, and a call only if it makes a collection."""
    before, mark = text[max(closed.start - 20, 0) : closed.start], text[closed.start]
    attached = mark != "{" and (before[-1:].isalnum() or before.endswith(("_", ")", ">")))
    if mark == "(" and len(closed.values) == len(closed.inner) == 1:
        return closed.inner[0][1]  # as in `new Set([...])`
    if attached and not (mark == "(" and _COLLECTOR.search(before)):
        return None
    return closed.literal()


def _name_at(start: int, text: str, previous: str) -> str:
    line = text[max(start - 160, 0) : start]
    if previous and _JOINED.search(line[-40:]):
        return previous
    match = any(map(line.__contains__, ("=", ":", "<-", "."))) and _ASSIGNED.search(line)
    return match[1] if match else ""


def _unescaped(string: str, quotes: int) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else " " if escape[3] else escape[4]

    inside = string[quotes:-quotes]
    return _ESCAPE.sub(character, inside) if "\\" in inside else inside
