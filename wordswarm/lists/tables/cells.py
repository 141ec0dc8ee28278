"""The one reader of tables, for word lists, batches and sets of puzzles: CSV, and workbooks."""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from wordswarm.base.limits import MAX_LIST_BYTES
from wordswarm.errors import InputError, TooLargeError
from wordswarm.lists.findings import MAX_ENTRIES
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.text import ZIP, check_bytes, decode

Cells = list[str]
Sheets = dict[str, list[Cells]]
Notify = Callable[[str], object]
_XLS = b"\xd0\xcf\x11\xe0"
_MAX_SECONDS = 120
_PADDING = re.compile(r'(?<=") +(?=[,;\t|]|$)')


def content_of(
    data: bytes, notify: Notify, encoding: str | None = None, way_out: str = "save it as UTF-8"
) -> str | Sheets:
    """An unpacked file's text or sheets. `way_out` says what to do about a wrong encoding."""
    if data.startswith((ZIP, _XLS)):
        return _sheets(data)
    text, detected = decode(data, encoding, way_out)
    if detected:
        notify(f"The file was read as {detected}; if that is wrong, {way_out}.")
    return text.lstrip("\ufeff").rstrip("\x1a")


def csv_rows(lines: Iterable[str], separator: str, above: int = 0) -> Iterator[Cells]:
    """A row for each line, or `InputError`. A line that only continues a cell has an empty one."""
    ended = (_PADDING.sub("", line) + "\n" for line in lines)
    reader, done = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            yield from [row, *[[]] * (reader.line_num - done - 1)]
            done = reader.line_num
    except csv.Error as error:
        problem = f"line {above + done + 1:,} cannot be read as CSV ({error})"
        raise InputError(f"{problem}; mind its quotes") from None


def _sheets(data: bytes) -> Sheets:
    """The visible sheets, from a process of their own.

    Calamine makes room for every cell between a sheet's corners, up to gigabytes, and ends its
    process if it cannot. So a file of a few kilobytes could otherwise end the caller.
    """
    script, way_out = Path(__file__).with_name("workbook.py"), "save it as plain text or CSV"
    command = [sys.executable, "-P", str(script), str(12 * MAX_LIST_BYTES), str(MAX_ENTRIES)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TooLargeError(f"the workbook was not read in {_MAX_SECONDS} s; {way_out}") from error
    if done.returncode < 0 or re.search(b"MemoryError|Cell limit", done.stderr):
        raise TooLargeError(f"the workbook spans too many cells; {way_out}")
    if done.returncode:
        cause = excerpt(done.stderr.decode(errors="replace").rpartition("Error: ")[2].strip())
        raise InputError(f"the file is binary, and no workbook that opens ({cause}); {way_out}")
    check_bytes(len(done.stdout) // 2)
    return dict(json.loads(done.stdout))
