"""A set of puzzles as a sheet, with a row for each."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from wordswarm.base.faults import input_error
from wordswarm.errors import InputError
from wordswarm.ladder.models import MoveNames, PuzzleSet
from wordswarm.ladder.moves import USUAL
from wordswarm.lists.sheets import from_text, write_csv
from wordswarm.lists.text import decode

_NEEDED = {"start", "end", "solution"}
_SEPARATORS = ",;\t|"
_TITLE_LINES = 100  # that may stand above the header


def _ungrouped(cell: object) -> object:
    grouped = isinstance(cell, str) and re.fullmatch(r"\d{1,3}([\s,.'’]\d{3})+", cell)
    return re.sub(r"\D", "", grouped[0]) if grouped else cell


def _words(cell: object) -> object:
    return re.findall(r"[^\s,;>→-]+", cell) if isinstance(cell, str) else cell


class Row(BaseModel):
    """What a saved puzzle claims. A sheet may leave out the figures, and have other columns."""

    start: str
    end: str
    solution: Annotated[list[str], BeforeValidator(_words), Field(min_length=1)]
    steps: int | None = None
    count: Annotated[int | None, BeforeValidator(_ungrouped)] = None
    moves: MoveNames | None = None


def write_sheet(made: PuzzleSet) -> bytes:
    """CSV, with a column for the moves unless they are the usual ones."""
    moves = [" ".join(made.moves)] * (made.moves != USUAL)
    rows = (
        [number, it.start, it.end, it.steps, str(it.count), " ".join(it.words), *moves]
        for number, it in enumerate(made.puzzles, start=1)
    )
    header = ["number", "start", "end", "steps", "count", "solution", *["moves"] * len(moves)]
    return write_csv([header, *rows])


def read_sheet(data: bytes) -> list[Row] | None:
    """The puzzles of a sheet, also once a spreadsheet has saved it again; None if it is not one."""
    try:
        text = io.StringIO(decode(data, None)[0].lstrip("\ufeff"), newline="")
    except InputError:
        return None
    for number, line in zip(range(1, _TITLE_LINES + 2), text, strict=False):
        for separator in _SEPARATORS:
            header = [cell.strip(' "\r\n').lower() for cell in line.split(separator)]
            if _NEEDED.issubset(header):
                return list(_rows(text, separator, header, number))
            if _NEEDED.difference(header) == {"solution"} and {"steps", "count"} & set(header):
                raise InputError("the sheet has no column named solution; put it back to check it")
    return None


def _rows(text: io.StringIO, separator: str, header: list[str], above: int) -> Iterator[Row]:
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = zip(header, (from_text(cell.strip()) for cell in row), strict=False)
            if fields := {name: cell for name, cell in cells if cell and name in Row.model_fields}:
                yield Row.model_validate(fields)
    except (ValidationError, csv.Error) as error:
        cause = input_error(error.errors()) if isinstance(error, ValidationError) else error
        raise InputError(f"line {above + reader.line_num:,} of the sheet: {cause}") from error
