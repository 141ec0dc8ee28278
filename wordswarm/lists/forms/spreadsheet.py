"""Workbooks: xlsx, xls and ods."""

from wordswarm.lists.findings import Findings
from wordswarm.lists.forms.file import File
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.parts import Part, choose
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Row

_PEEK = 50  # rows that show what a sheet holds


def read(file: File, findings: Findings) -> str | None:
    if isinstance(file.content, str):
        return None
    sheets = []
    for name, rows in file.content.items():
        for cells in rows:
            while cells and not cells[-1]:
                cells.pop()
        if any(rows):
            sheets.append(_part(name, [row for row in enumerate(rows, 1) if row[1]]))
    if sheets:
        taken, column = choose(sheets, "sheet", findings, file.column)
        for sheet in taken:
            read_table(sheet.content, "\t", findings, column)
    return "spreadsheet"


def _part(name: str, rows: list[Row]) -> Part[list[Row]]:
    """A sheet whose header names the words has the better claim."""
    sample = [cells for _, cells in rows[:_PEEK]]
    headed = any(labels.sureness(cell) == 0 for cells in sample[:3] for cell in cells)
    return Part(name, rows, sample, claim=headed)
