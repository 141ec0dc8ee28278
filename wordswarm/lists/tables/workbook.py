"""A program that turns a workbook on standard input into JSON: each visible sheet's rows, by name.

Its arguments are the most bytes of memory to take, and the most cells to give. It imports nothing
of ours, so that it starts at once.
"""

import io
import json
import resource
import sys
from contextlib import suppress

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    """The cells as text, from A1 on."""
    values = sheet.to_python(skip_empty_area=False)
    below_header = (cell for row in values[1:1000] for cell in row if isinstance(cell, str))
    capitals = "".join(below_header).isupper()
    return [[_text(value, capitals) for value in row] for row in values]


def _text(value: object, capitals: bool) -> str:
    if isinstance(value, bool):  # what a spreadsheet makes of the words true and false
        return str(value).upper() if capitals else str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, float) and str(value)[-4:-3] == ".":
        return f"{value}0"  # 1.234 could be taken for a thousand and more
    return str(value).strip()


def main(max_bytes: int, max_cells: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS refuses, and a lower limit may stand
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    shown = (it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible)
    sheets = {name: book.get_sheet_by_name(name) for name in shown}
    if sum((it.total_height + 1) * (it.total_width + 1) for it in sheets.values()) > max_cells:
        raise MemoryError
    sys.stdout.write(json.dumps({name: _rows(sheet) for name, sheet in sheets.items()}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
