"""Sheets with a header: writes them so that text stays text, and reads them back."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from wordswarm.errors import InputError
from wordswarm.lists.tables.cells import Cells, Sheets, csv_rows

_TITLE_LINES = 100  # that may stand above the header
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would run, or read as an error or a value and then show otherwise. A whole
# number of a few digits is shown as it was written, so it needs no mark.
_NOT_KEPT = re.compile(
    rf"""[\s"]*+(?![1-9]\d{{0,10}}\Z|0\Z)(
        ['=+\-@＝＋－＠].* | \#[^\d\s].* | \d{{4}}-\d\d-\d\dT.*
        | true | false | wahr | falsch | vrai | faux | verdade(i?)ro | vero | falso | (on)?waar
        | [$€£¥(.,]*\d[\d\s.,:/%()-]*+(e[+-]?\d+|[ap]m?|[$€£])?
        | \d+[\s/-]*{_MONTH}[\d\s/-]*+ | {_MONTH}[\s/-]*\d[\d\s,/-]*+
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
# A spreadsheet that splits at another mark than the comma does so inside our quotes too.
_PIECE = re.compile(r"[^;|\t\r\n]+")


class Table(NamedTuple):
    header: Cells
    place: str  # of the header, such as `line 3`
    rows: Iterator[tuple[str, Cells]]  # those that are filled, each with its place


def as_text(cell: str) -> str:
    """The cell, with an apostrophe before each piece that a spreadsheet would not keep as text."""
    return _PIECE.sub(lambda it: _mark(it[0]) + it[0], cell)


def from_text(cell: str) -> str:
    """The inverse of `as_text`. An apostrophe that it would not have put there stays."""
    return _PIECE.sub(lambda it: it[0].removeprefix(_mark(it[0][1:])), cell)


def _mark(piece: str) -> str:
    return "'" if _NOT_KEPT.fullmatch(piece) else ""


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """The rows in UTF-8, which Excel knows by a byte-order mark. None is an empty cell."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = sheet.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def tables_in(content: str | Sheets, is_header: Callable[[Cells], bool]) -> Iterator[Table]:
    """The table of a text, or of each sheet, that has such a header below any titles."""
    if isinstance(content, dict):
        for name, rows in content.items():
            top = next((i for i, row in enumerate(rows[:_TITLE_LINES]) if is_header(row)), None)
            if top is not None:
                yield _table(iter(rows[top:]), top + 1, f" of {name}" * (len(content) > 1))
        return
    lines = content.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for top, separator in product(range(min(len(lines), _TITLE_LINES + 1)), ",;\t|"):
        header: Cells = []
        with suppress(InputError):  # a title may have a stray quote
            header = next(csv_rows((line[:20_000] for line in lines[top : top + 20]), separator))
        if is_header(header):
            yield _table(csv_rows(lines[top:], separator, top), top + 1, "")
            return


def _table(rows: Iterator[Cells], top: int, sheet: str) -> Table:
    header = [cell.strip() for cell in next(rows)]

    def filled() -> Iterator[tuple[str, Cells]]:
        for line, row in enumerate(rows, top + 1):
            cells = [from_text(cell.lstrip()).strip() for cell in row[: len(header)]]
            if "".join(row[len(header) :]).strip():
                way_out = "put quotes round a cell that holds the separator"
                raise InputError(f"line {line:,} has more cells than the header; {way_out}")
            if any(cells) and cells != header:
                yield f"line {line}{sheet}", cells

    return Table(header, f"line {top}{sheet}", filled())
