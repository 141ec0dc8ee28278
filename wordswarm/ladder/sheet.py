"""A set of puzzles as a sheet, with a row for each."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from wordswarm.base.faults import input_error
from wordswarm.contract import InputError
from wordswarm.ladder.models import MoveNames, PuzzleSet
from wordswarm.ladder.moves import USUAL
from wordswarm.lists.sheets import Table, tables_in, write_csv
from wordswarm.lists.tables.cells import Cells, Notify, content_of
from wordswarm.lists.text import ZIP, unpack

_NEEDED = {"start", "end", "solution"}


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


def read_sheet(data: bytes, notify: Notify = lambda notice: None) -> list[Row] | None:
    """The puzzles of a sheet, also once a spreadsheet has saved it again; None if it is not one."""
    notices: list[str] = []
    try:
        content = content_of(unpack(data), notices.append)
    except InputError:
        if data.startswith(ZIP) or b"solution" in data.lower():
            raise  # a damaged sheet
        return None
    if not (tables := list(tables_in(content, _is_header))):
        return None
    for notice in notices:
        notify(notice)
    return [row for table in tables for row in _rows(table)]


def _is_header(cells: Cells) -> bool:
    names = {cell.strip().lower() for cell in cells}
    if _NEEDED - names == {"solution"} and {"steps", "count"} & names:
        raise InputError("the sheet has no column named solution; put it back to check it")
    return names >= _NEEDED


def _rows(table: Table) -> Iterator[Row]:
    names = [cell.lower() for cell in table.header]
    for name in Row.model_fields:
        if names.count(name) > 1:
            raise InputError(f"{table.place} of the sheet has two columns for {name}; keep one")
    for place, cells in table.rows:
        pairs = zip(names, cells, strict=False)
        if fields := {name: cell for name, cell in pairs if cell and name in Row.model_fields}:
            try:
                yield Row.model_validate(fields)
            except ValidationError as error:
                raise InputError(f"{place} of the sheet: {input_error(error.errors())}") from error
