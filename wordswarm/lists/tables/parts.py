"""Chooses among the several arrays or sheets of one file."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from wordswarm.lists.findings import Column, Findings
from wordswarm.lists.spelling import excerpt
from wordswarm.lists.tables.labels import SURENESS, names_aside, names_list
from wordswarm.lists.tables.layout import EVERY_COLUMN
from wordswarm.lists.tables.rows import read_table
from wordswarm.lists.tables.shape import MAX_COLUMNS, Cells, Shape, trimmed, word_share


class Part(NamedTuple):
    """An array or a sheet."""

    name: str
    items: list[Any]  # entries, rows, records, or an object's (key, value) pairs
    sample: list[Cells]  # its first rows
    claim: int  # what its form knows of its right to be read: more is surer

    def holds_words(self, or_numbers: bool = False) -> bool:
        """Whether some column is words, and not drawings, sentences or the alphabet."""
        columns = Shape(self.sample).columns.values()
        words = any(word_share(cells) >= 0.5 and max(map(len, cells)) > 1 for cells in columns)
        return words or (or_numbers and all(cells[0].isdecimal() for cells in self.sample))


def read_sheets(sheets: dict[str, list[Cells]], findings: Findings) -> str:
    parts = []
    for name, rows in sheets.items():
        if sample := list(islice(filter(any, rows), 50)):
            headed = any(SURENESS.get(cell.lower()) == 0 for cells in sample[:3] for cell in cells)
            parts.append(Part(name, rows, sample, claim=headed))
    for part in choose(parts, "sheet", findings):
        read_table(part.items, findings, trimmed, "\t")
    return "spreadsheet"


def choose(parts: Sequence[Part], kind: str, findings: Findings) -> Sequence[Part]:
    """The part that the user names, or else all those with the best claim to hold the words."""
    for name, _, sample, _ in parts[:MAX_COLUMNS] if len(parts) > 1 else ():
        if name and name == excerpt(name):
            example = excerpt(next(filter(None, sample[0]), ""))
            findings.columns.append(Column(name=name, example=example))
    chosen = (findings.chosen or "").casefold()
    taken = [part for part in parts if chosen and part.name.casefold() == chosen]
    if taken or (chosen == EVERY_COLUMN and len(parts) > 1):
        findings.chosen = None
        return taken or list(filter(Part.holds_words, parts)) or parts
    merits = [
        (p.holds_words(), not names_aside(p.name), p.claim, bool(names_list(p.name))) for p in parts
    ]
    best = max(merits, default=None)
    taken = [part for part, merit in zip(parts, merits, strict=True) if merit == best]
    left = [part for part, merit in zip(parts, merits, strict=True) if merit != best and merit[0]]
    if len(taken) > 1 or left:
        others, plural = f", and not from {names(left)}" if left else "", "s" * (len(taken) > 1)
        findings.notices.append(f"Words were read from the {kind}{plural} {names(taken)}{others}.")
    return taken


def names(parts: Sequence[Part]) -> str:
    first = ", ".join(excerpt(part.name) or "(no name)" for part in parts[:8])
    return first + (f" and {len(parts) - 8:,} more" if len(parts) > 8 else "")
