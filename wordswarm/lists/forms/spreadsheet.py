"""Workbooks: xlsx, xls and ods."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

from wordswarm.base.limits import MAX_LIST_BYTES
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.findings import MAX_ENTRIES, Findings, check_size
from wordswarm.lists.forms.file import File
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables import labels
from wordswarm.lists.tables.parts import Part, choose
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import Row
from wordswarm.lists.text import check_bytes

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_SECONDS = 120
_MAX_MEMORY_BYTES = 12 * MAX_LIST_BYTES
_PEEK = 50  # rows that show what a sheet holds
_WAY_OUT = "save the words as plain text or CSV"


def read(file: File, findings: Findings) -> str | None:
    if not file.data.startswith((_ZIP, _XLS)):
        return None
    if file.data.startswith(_ZIP):
        _check_unpacked(file.data)
    sheets = [_part(name, rows) for name, rows in _sheets(file.data) if rows]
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


def _check_unpacked(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeError) as error:
        raise InputError(f"the list is a damaged binary file ({error}); get it again") from error


def _sheets(data: bytes) -> list[tuple[str, list[Row]]]:
    """The visible sheets' names and rows, from a process of their own.

    Calamine makes room for every cell between a sheet's corners, up to gigabytes, and ends its
    process if it cannot. So a file of a few kilobytes could otherwise end the caller.
    """
    script = Path(__file__).with_name("workbook.py")
    command = [sys.executable, "-P", str(script), str(_MAX_MEMORY_BYTES), str(MAX_ENTRIES)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TooLargeError(
            f"the spreadsheet was not read in {_MAX_SECONDS} s; {_WAY_OUT}"
        ) from error
    if done.returncode < 0 or re.search(b"MemoryError|Cell limit", done.stderr):
        raise TooLargeError(f"the spreadsheet spans too many cells; {_WAY_OUT}")
    if done.returncode:
        cause = excerpt(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        raise InputError(
            f"the list is a binary file, and no workbook that opens ({cause}); {_WAY_OUT}"
        )
    check_bytes(len(done.stdout) // 2)
    cells, sheets = json.loads(done.stdout)
    check_size(cells)
    return list(sheets)
