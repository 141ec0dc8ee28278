"""Writes CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would run, or read as a value and then show otherwise. A whole number of a few
# digits is shown as it was written, so it needs no mark.
_NOT_KEPT = re.compile(
    rf"""\s*(?![1-9]\d{{0,10}}\Z|0\Z)(
        ['=+\-@＝＋－＠\t\r\n].* | true | false
        | [$€£(.]*\d[\d\s.,:/%()-]*(e[+-]?\d+|[ap]m?)?
        | \d+[\s/-]*{_MONTH}[\d\s/-]* | {_MONTH}[\s/-]*\d[\d\s,/-]*
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def as_text(cell: str) -> str:
    """The cell, behind an apostrophe if it would be taken for a formula, number, date or truth."""
    return f"'{cell}" if _NOT_KEPT.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell.removeprefix("'")


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """The rows in UTF-8. Strings are guarded, and None is an empty cell.

    Excel reads UTF-8 only after a byte-order mark, which ASCII is spared.
    """
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = sheet.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
