"""Reads a column of counts, however its numbers are punctuated."""

import re
from collections.abc import Sequence

_MISSING = frozenset(["", "-", "na", "n/a", "nan", "null", "none", "?"])
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,'’ \u00a0\u202f]{0,40}([eE][-+]?\d{1,2})? ?%?")
_MAX_DIGITS = 41  # as in the pattern, which plain digits need not wait for
_PADDING = re.compile(r"['’ \u00a0\u202f%]")


def is_number(cell: str) -> bool:
    """Whether the cell is a number such as 5200, 5,200, 0,52 or 5.2e3."""
    return (cell.isdecimal() and len(cell) <= _MAX_DIGITS) or _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether the cell says that there is no number, as NaN and a spreadsheet's #REF! do."""
    return cell.lower() in _MISSING or cell.startswith("#")


def read_counts(cells: Sequence[str]) -> list[float | None]:
    """The numbers, with None for a cell that is missing or makes no sense.

    A comma or a point groups thousands when it does so in every cell that has one. In such a
    column, a reading as decimals would differ in order only if whole numbers were mixed with
    numbers of exactly three decimals.
    """
    if all(map(str.isdecimal, cells)):
        return list(map(float, cells))
    plain = [_PADDING.sub("", cell) for cell in cells]
    grouping = [mark for mark in ",." if _groups_thousands(mark, plain)]
    for mark in grouping:
        plain = [cell.replace(mark, "") for cell in plain]
    return [_number(cell.replace(",", ".")) for cell in plain]


def _groups_thousands(mark: str, cells: Sequence[str]) -> bool:
    other = "." if mark == "," else ","
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?")
    marked = [cell for cell in cells if mark in cell]
    return bool(marked) and all(map(grouped.fullmatch, marked))


def _number(cell: str) -> float | None:
    try:
        return float(cell) + 0.0 if is_number(cell) else None
    except ValueError:
        return None
