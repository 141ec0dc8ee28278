"""Reads a batch's requests as people write them: a sweep, a table, or JSON Lines."""

import json
import math
import re
import shlex
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple

from pydantic_core import to_json

from wordswarm.base.faults import shown
from wordswarm.base.fields import Json
from wordswarm.base.limits import MAX_BATCH, MAX_JSON_BYTES, MAX_JSON_FIELDS
from wordswarm.batches.table import Standing
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.sheets import Table, tables_in
from wordswarm.lists.tables.cells import Notify, Sheets, content_of
from wordswarm.lists.text import unpack
from wordswarm.runtime.registry import PUZZLES, search_of, searches

# Columns that are left out: those that people add for themselves, and those of a batch's results.
_REMARK = re.compile(rf"#.*|id|no|number|row|(note|comment|remark)s?|{'|'.join(Standing._fields)}")
_COMMENT_LINE = re.compile(r"^[ \t]*(#|//|```).*", re.MULTILINE)
_TRUTHS = dict.fromkeys(["true", "yes", "y", "1", "x"], True) | dict.fromkeys(
    ["false", "no", "n", "0"], False
)
_RANGE = re.compile(r"(\d{1,19}) *\.\. *(\d{1,19})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([\s,.'’_]\d{3}){1,6}")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class Written(NamedTuple):
    """One request. Nothing has checked its values yet."""

    fields: Json
    origin: str  # where its author finds it: `line 3`, or a sweep's `letters=9`


def is_sweep(text: str) -> bool:
    return bool(re.match(r"\s*(?!sep=.[\r\n])[\w-]+=", text))


def read_sweep(terms: Sequence[str]) -> list[Written]:
    """Each combination of terms such as `letters=2..5,9`. The last term changes fastest."""
    choices: dict[str, list[str]] = {}
    for term in terms:
        name, equals, values = term.partition("=")
        if not equals:
            raise InputError(f"{shown(term)} is not a field and its values, such as letters=2..5")
        if (name := _known(name)) in choices:
            raise InputError(f"{name} is given twice; join its values with commas")
        choices[name] = list(islice(_values(name, values), MAX_BATCH + 1))
    if "kind" not in choices:
        raise InputError(f"the sweep names no puzzle; add kind= and one of {', '.join(searches())}")
    _check_count(math.prod(map(len, choices.values())))
    varied = [name for name, values in choices.items() if len(values) > 1]
    rows = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return [Written(typed(row), " ".join(f"{n}={row[n]}" for n in varied)) for row in rows]


def read_requests(data: bytes, notify: Notify = lambda notice: None) -> list[Written]:
    """The requests in a file, or `InputError`. Its text may also be a sweep."""
    if len(data) > MAX_JSON_BYTES or len(data := unpack(data)) > MAX_JSON_BYTES:
        raise TooLargeError(f"it is over the limit of {MAX_JSON_BYTES // 2**20} MiB")
    content = content_of(data, notify)
    text = content if isinstance(content, str) else ""
    if is_sweep(text):
        return read_sweep(_terms(text))
    bare = _COMMENT_LINE.sub("", re.sub(r"\r\n?", "\n", text))
    is_json = re.match(r"\s*(\{|\[\s*[\[{\]])", bare)
    rows = _json_rows(bare) if is_json else _table_rows(content)
    requests = [Written(typed(row), origin) for row, origin in islice(rows, MAX_BATCH + 1)]
    _check_count(len(requests))
    return requests


def _check_count(count: int) -> None:
    if not count:
        raise InputError("it holds no request")
    if count > MAX_BATCH:
        raise TooLargeError(f"a batch holds at most {MAX_BATCH:,} requests; split this one")


def _terms(text: str) -> list[str]:
    if len(text) > MAX_BATCH * 20:
        raise TooLargeError("the sweep is too long; give its requests as CSV")
    try:
        return shlex.split(re.sub(r",\s+(?![\w-]+=)", ",", text))
    except ValueError as error:
        raise InputError("the sweep has a quote that is never closed") from error


def _values(name: str, text: str) -> Iterator[str]:
    forms = _forms(None, name)
    for value in map(str.strip, text.split(",")):
        if forms & {"integer", "number"} and (span := _RANGE.fullmatch(value)):
            if int(span[1]) > int(span[2]):
                raise InputError(f"{name}={value} runs backwards; give the smaller number first")
            yield from map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            yield value.replace("+", " ") if "array" in forms else value


def _json_rows(text: str) -> Iterator[tuple[Json, str]]:
    """Objects one after another, in an array, or under `requests` as the API takes them."""
    if sum(map(text.count, ":[{")) > MAX_JSON_FIELDS:
        raise TooLargeError(f"it is over the limit of {MAX_JSON_FIELDS:,} fields")
    start, end, line = 0, 0, 1
    while (following := _BETWEEN_VALUES.match(text, end)) and following.end() < len(text):
        line, start = line + text.count("\n", start, following.end()), following.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {line:,} is not JSON: {getattr(error, 'msg', error)}") from None
        if isinstance(value, dict) and value.keys() == {"requests"}:
            value = value["requests"]
        for row in value if isinstance(value, list) else [value]:
            if not isinstance(row, dict):
                raise InputError(
                    f"line {line:,} has {shown(row)} where a request in braces belongs"
                )
            fields = {_plain(name): cell for name, cell in row.items() if not _is_remark(name)}
            yield fields, f"line {line}" if row is value else ""


def _finite(text: str) -> float:
    """Whole if it can be, since pandas writes 5.0 in a column that has empty cells."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{shown(text)} is not a number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def _table_rows(content: str | Sheets) -> Iterator[tuple[Json, str]]:
    if not (tables := list(tables_in(content, lambda cells: "kind" in map(_plain, cells)))):
        raise InputError("it has no header with a column `kind`, such as kind,start,end")
    for table in tables:
        names = _columns(table)
        for place, cells in table.rows:
            if any(c for title, c in zip(table.header[1:], cells[1:], strict=False) if not title):
                raise InputError(f"{place} has a value in a column with no name; name it")
            fields = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
            kind = _plain(fields.get("kind", ""))  # a header may be repeated, and a label be #1
            if fields and kind != "kind" and (kind in PUZZLES or not _COMMENT_LINE.match(cells[0])):
                if kind not in PUZZLES:
                    raise _no_request(place, fields.get("kind"))
                yield fields, place


def _no_request(place: str, kind: str | None) -> InputError:
    found = f"the kind {shown(kind)}" if kind else "no kind"
    way_out = "if it is a total or a note, delete it or begin it with #"
    return InputError(f"{place} has {found}; give one of {', '.join(searches())}, or {way_out}")


def _columns(table: Table) -> list[str | None]:
    """The field in each column; None for a column of remarks, or of the rows' numbers."""
    try:
        names = [_known(cell) if cell and not _is_remark(cell) else None for cell in table.header]
    except InputError as error:
        way_out = "A column whose name begins with # is left out"
        raise InputError(f"{table.place}: {error}. {way_out}") from None
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f"{table.place} has two columns for {name}; keep one")
    return names


def _plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def _is_remark(name: str) -> bool:
    return bool(_REMARK.fullmatch(_plain(name)))


def _known(name: str) -> str:
    known = list(dict.fromkeys(field for kind in searches() for field in _schemas(kind)))
    if (plain := _plain(name)) in known:
        return plain
    close = get_close_matches(plain[:60], known, 1)
    hint = f"the nearest is {close[0]}" if close else f"the fields are {', '.join(known)}"
    raise InputError(f"{shown(name)} is no field of a request; {hint}")


@cache
def _schemas(kind: str) -> Json:
    schemas: Json = search_of(kind).request_type.model_json_schema()["properties"]
    return schemas


def _forms(kind: str | None, name: str) -> frozenset[str]:
    """The JSON types that a field takes, in that puzzle or in any; `name` is one of a few texts."""
    forms = set()
    for schema in (_schemas(each).get(name, {}) for each in ([kind] if kind else searches())):
        for option in schema.get("anyOf", [schema]):
            named = "enum" in option or "const" in option
            forms.add("name" if named else option.get("type", "object" if option else ""))
    return frozenset(forms)


def typed(row: Json) -> Json:
    """The fields that are filled, with each text turned into what its field takes."""
    try:
        to_json(row)
    except ValueError:
        raise InputError("a request holds half a character, or is nested too deeply") from None
    kind = str(row.get("kind")).strip().lower()
    return {
        name: _value(cell, _forms(kind if kind in PUZZLES else None, name))
        if isinstance(cell, str)
        else cell
        for name, cell in row.items()
        if cell is not None and cell != ""
    }


def _value(text: str, forms: frozenset[str]) -> Any:
    """Text that fits none of the forms stays text, for the request's own check to refuse."""
    if "integer" in forms:
        if whole := re.fullmatch(r"([+-]?\d{1,20})([.,]0{1,2})?", text):
            return int(whole[1])
        if _GROUPED.fullmatch(text) and not re.fullmatch(r"\d+\.000", text):  # 5, or 5,000?
            return int(re.sub(r"\D", "", text))
    if "boolean" in forms:
        return _TRUTHS.get(text.lower(), text)
    if ("object" in forms and text[0] == "{") or ("array" in forms and text[0] == "["):
        try:
            return _DECODER.decode(text)
        except (ValueError, RecursionError):
            return text
    if "array" in forms:
        words = " ".join(re.findall(r"[^\s,;|]+", text))
        return words if "string" in forms else words.split()
    return text.lower() if "name" in forms and re.fullmatch(r"[\w-]+", text) else text
