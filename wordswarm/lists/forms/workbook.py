"""A program that turns a workbook on standard input into JSON: `[cells, [[name, rows], ...]]`.

Its arguments are the most bytes of memory to take, and the most cells to give. It imports nothing
of ours, so that it starts at once.
"""

import io
import json
import resource
import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

_MAX_CELL = 200  # characters; more than any word or label has


def _rows(sheet: CalamineSheet) -> list[tuple[int, list[str]]]:
    """The filled rows by their number, as text, with column A first."""
    values = sheet.to_python(skip_empty_area=False)
    below_header = (cell for row in values[1:1000] for cell in row if isinstance(cell, str))
    capitals = "".join(cell[:_MAX_CELL] for cell in below_header).isupper()
    rows = []
    for number, row in enumerate(values, start=1):
        while row and row[-1] == "":
            row.pop()
        if any(cells := [_text(value, capitals) for value in row]):
            rows.append((number, cells))
    return rows


def _text(value: object, capitals: bool) -> str:
    if isinstance(value, bool):  # what a spreadsheet makes of the words true and false
        return str(value).upper() if capitals else str(value).lower()
    if isinstance(value, float):
        # With an exponent, 1.234 cannot be taken for a thousand and more.
        return str(int(value)) if value.is_integer() else f"{value:.16e}"
    return str(value).strip()[:_MAX_CELL]


def main(max_bytes: int, max_cells: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS refuses, and a lower limit may stand
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    cells, sheets = 0, []
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and cells <= max_cells:
            sheet = book.get_sheet_by_name(about.name)
            cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            sheets.append((about.name, _rows(sheet) if cells <= max_cells else []))
    sys.stdout.write(json.dumps([cells, sheets], separators=(",", ":")))


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except CalamineError as error:
        sys.exit(str(error))
