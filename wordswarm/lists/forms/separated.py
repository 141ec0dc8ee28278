"""Lines of text: one entry on each, or several that a mark parts."""

import re
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from itertools import repeat

from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.findings import HEADING, PLAIN, SIGNS, Findings, check_size
from wordswarm.lists.forms import sections
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables.cells import csv_rows
from wordswarm.lists.tables.labels import is_known
from wordswarm.lists.tables.layout import EVERY_COLUMN
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import CSV_MARKS, QUOTE, Cells, spread, trimmed, unquoted

_COUNTED, _GLOSSED, _DASH, _WIDE = "spaces from counts", "spaces from meanings", "dashes", "gaps"
_NAMES = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
_QUOTED_CELL = re.compile(r'(?<![^\t,;\n])"[^"]*"(?=[\t,;\n]|$)')
_DASHES = re.compile(r"[–—]+| -++(?!>)|(?<!-)--++(?!>)|- ")
_MARK = re.compile(rf"(?P<dash>{_DASHES.pattern})|[,;|]| / |(?!(?<=\d):\d\d\b)-?[{SIGNS}]+")
_OWN_MARK = re.compile(r"[^\W_]++([_&!?·`]++)(?=\S+ )")  # but `ice_cream` is one entry
_NUMBER = re.compile(r"(?<!\S)[-+]?\d[\d.,:/%eE+-]*+(?<=[\d%])(?!\S)")
_BESIDE_NUMBER = re.compile(r"(?<=[\d%]) ++(?![\d-])|(?<=[^\d\s]) ++(?=-?\d)")
# An entry whose meaning is set off by its capitals, a bracket, or a part of speech.
_HEADWORD = re.compile(
    rf"""^(?:[A-Z]{{2,}}(?=\ +[A-Z]?[a-z]) | \w++(?=\ .*\[[a-z]+\ -?[A-Z][^\[\]]*\]$)
    | {PLAIN}{{1,64}}?(?=\ *\(
        |\ +([\[{{"“]|/\S|(n|v[it]?|ad[jv]|noun|(ad)?verb|adjective)\b)))""",
    re.VERBOSE,
)


def read(file: File, findings: Findings) -> str:
    """Reads by the first of the likeliest marks that explains the file, or raises `InputError`."""
    lines, errors = file.lines(findings), []
    headings = [] if findings.chosen else sections.headings(file)
    if not findings.chosen:
        sections.check_records(file)
        for place in (*headings, *sections.settings(file)):
            if lines[place].strip():
                findings.pass_over(place + 1, lines[place].strip(), "is a heading or a setting")
                lines[place] = ""
    sample = [lines[place].strip()[:1000] for place in spread(lines, str.strip)]
    for mark in _likeliest_marks(sample):
        trial = deepcopy(findings)
        if headings and mark == ",":  # a class's members
            trial.chosen = EVERY_COLUMN
        try:
            _read_parted(lines, mark, sample, trial)
            trial.check_fit()
        except TooLargeError:
            raise
        except InputError as error:
            errors.append(error)
        else:
            vars(findings).update(vars(trial))
            return (
                f"text separated by {_NAMES.get(mark, mark)}" if mark else "one word on each line"
            )
    raise errors[0]


def _likeliest_marks(sample: list[str]) -> list[str]:
    """What most often ends a line's first entry, and a rival. The empty mark is a line's end."""
    votes = Counter(dict.fromkeys([*CSV_MARKS, ""], 0))
    for place, line in enumerate(_QUOTED_CELL.sub("x", "\n".join(sample)).split("\n")):
        mark = _mark_in(line)  # a header speaks for all lines, and a long line for several
        header = place < 5 and mark in CSV_MARKS and sum(map(is_known, line.split(mark))) > 1
        votes[mark] += (
            len(sample) if header else (1 + len(line[:160]) // 16) * (not HEADING.fullmatch(line))
        )
    if votes[""] > 1 and 9 * votes[""] >= votes[" "]:  # phrases among words
        votes[""] += votes.pop(" ", 0)
    best, *others = [mark for mark, count in votes.most_common(2) if count] or [""]
    return [best, *others] if not best else [best, ""] if votes[""] else [best]


def _mark_in(line: str) -> str:
    if "\t" in line or line.isalnum():
        return "\t" * ("\t" in line)
    mark, rest = _MARK.search(line), _NUMBER.sub("", line)
    if rest != line and " " in line and not _MARK.search(rest):
        return _COUNTED if rest.strip() else " "
    if (own := _OWN_MARK.match(line)) and not (mark and mark.start() < own.end()):
        return own[1]
    if (headword := _HEADWORD.match(line)) and not (mark and mark.start() < headword.end()):
        return _GLOSSED
    if mark and "  " not in line[: mark.start()].strip():
        return _DASH if mark["dash"] else mark[0]
    return _WIDE if "  " in line else " " * (" " in line)


def _read_parted(lines: list[str], mark: str, sample: list[str], findings: Findings) -> None:
    text = "".join(lines)
    if not mark:
        entries = (line if line.isalnum() else unquoted(line.strip().strip(",;")) for line in lines)
        return read_table(lines if text.isalpha() else list(entries), findings)
    separator = {_COUNTED: " ", _WIDE: "\t"}.get(mark, mark)
    check_size(max(map(str.count, lines, repeat(separator))))
    if mark in CSV_MARKS and '"' in text:
        check_size(text.count(mark))
        try:
            rows = list(csv_rows(lines, mark))
        except InputError:
            pass  # quotes that do not pair up are only text
        else:
            return read_table(rows, findings, trimmed, mark)
    split, clean = _splitter(mark, sample), separator == " " and not QUOTE.search(text)
    return read_table(lines, findings, split if clean else lambda s: trimmed(split(s)), separator)


def _splitter(mark: str, sample: list[str]) -> Callable[[str], Cells]:
    if mark == _COUNTED:  # a line that is longer than the short ones holds a phrase
        widths = sorted(len(line.split()) for line in sample if _mark_in(line) == _COUNTED)
        width = widths[len(widths) // 10] if widths else 0
        return lambda s: it if len(it := s.split()) <= width else _BESIDE_NUMBER.split(s.strip())
    if mark == _GLOSSED:
        return lambda s: _HEADWORD.sub("\\g<0>\n", s.strip()[:1000], count=1).split("\n")
    if mark in (" ", *CSV_MARKS):
        return lambda line: line.split(None if mark == " " else mark)
    pattern = (
        _DASHES if mark == _DASH else re.compile(" {2,}" if mark == _WIDE else re.escape(mark))
    )
    return lambda line: [line] if HEADING.fullmatch(line := line.strip()) else pattern.split(line)
